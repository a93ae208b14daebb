import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { BIN, BUN, coppice, isAlive, makeRepo, start, startRun } from '../../fixtures/index.ts';

const LIMIT = 100_000_000;
const onLinux = test.runIf(process.platform === 'linux');

test('output up to the limit is returned whole', async () => {
  const run = await startRun(makeRepo());
  const { stdout } = await run.exec('sh', ['-c', `yes | head -c ${LIMIT - 3}; printf END`]);
  expect([stdout.length, stdout.slice(-3)]).toEqual([LIMIT, 'END']);
});

test('past the limit the command is ended and the call fails by name, also with reject: false and under a lock', async () => {
  const run = await startRun(makeRepo());
  let pid: number;
  const options = { reject: false, onStart: (started) => (pid = started) };
  await expect(run.exec('yes', [], options)).rejects.toMatchObject({
    code: 'OUTPUT_LIMIT',
    message: expect.stringContaining('100,000,000 characters to stdout'),
  });
  expect(isAlive(pid)).toBe(false);
  const underLock = new WorktreeProvider().withLock('db', (lock) => lock.exec('sh', ['-c', 'yes >&2'], options));
  await expect(underLock).rejects.toMatchObject({ code: 'OUTPUT_LIMIT', message: expect.stringContaining('stderr') });
});

test('an option that exec() or an ending does not have is named in a warning, and the call goes on', async () => {
  const run = await startRun(makeRepo());
  const warnings = [
    '"cdw" is not an option of exec(), and was ignored. Did you mean "cwd"?',
    '"timeout" is not an option of exec(), and was ignored. Pass signal: AbortSignal.timeout(milliseconds).',
  ];
  const options = { cdw: 'src', timeout: 5 } as never;
  expect(await run.exec('echo', ['hi'], options)).toMatchObject({ stdout: 'hi\n', warnings });
  await expect(run.exec('false', [], options)).rejects.toMatchObject({ code: 'COMMAND_FAILED', warnings });
  expect(await new WorktreeProvider().withLock('db', (lock) => lock.exec('true', [], options))).toMatchObject({
    warnings,
  });
  expect((await run.finalize({ mesage: 'Fix' } as never)).warnings).toEqual([
    ...warnings,
    '"mesage" is not an option of finalize(), and was ignored. Did you mean "message"?',
  ]);
});

onLinux('a real-time signal is a failure of a command, of setup and of teardown', async () => {
  const script = 'kill -35 $$';
  const run = await startRun(makeRepo({ '.coppice.yaml': `teardown: ${script}\n` }));
  expect(await run.exec('sh', ['-c', script], { reject: false })).toMatchObject({ exitCode: 163, signal: 'SIG35' });
  expect((await run.finalize()).warnings).toEqual([expect.stringContaining('status 163')]);
  await expect(startRun(makeRepo({ '.coppice.yaml': `setup: ${script}\n` }))).rejects.toMatchObject({
    code: 'SETUP_FAILED',
    exitCode: 163,
  });
});

onLinux.for(['run', 'lock db'])('`coppice %s` exits with 128 plus a real-time signal', async (command) => {
  const words = [...command.split(' '), '--', 'sh', '-c', 'kill -35 $$'];
  const repo = makeRepo();
  const underBun = start(BUN, [BIN, ...words], { cwd: repo.path }).done;
  expect([(await coppice(repo, ...words)).status, (await underBun).status]).toEqual([163, 163]);
});
