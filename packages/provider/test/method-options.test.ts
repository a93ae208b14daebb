import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { BIN, BUN, coppice, failureOf, makeRepo, start, startRun } from '../../../fixtures/index.ts';

const onLinux = test.runIf(process.platform === 'linux');

test('an option that exec() or an ending does not have is named in a warning, and the call goes on', async () => {
  const run = await startRun(makeRepo());
  const warnings = [
    '"cdw" is not an option of exec(), and was ignored. Did you mean "cwd"?',
    '"cancelSignal" is not an option of exec(), and was ignored. Pass it as "signal".',
  ];
  const options = { cdw: 'src', cancelSignal: 5 } as never;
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

test("the provider's methods warn of an option that they do not have, in their result or to the logger", async () => {
  const logged = [];
  const provider = new WorktreeProvider({ logger: { debug() {}, info() {}, warn: (_, text) => logged.push(text) } });
  const repo = makeRepo().path;
  const warning = '"olderthan" is not an option of prune(), and was ignored. Did you mean "olderThan"?';
  expect((await provider.prune({ repo, olderthan: '7d' } as never)).warnings).toEqual([warning]);
  await provider.list({ repo, detail: true } as never);
  expect(logged).toEqual([warning, expect.stringContaining('Did you mean "details"?')]);
});

test('an argument of the wrong type is INVALID_ARGUMENT', async () => {
  const run = await startRun(makeRepo());

  expect((await failureOf(new WorktreeProvider().create({ repo: 5 }))).code).toBe('INVALID_ARGUMENT');
  expect((await failureOf(run.writeSidecar('brief.md'))).code).toBe('INVALID_ARGUMENT');
});

test.each(['path/to/repo', null])('%s in place of the options is refused, and not read as none', async (options) => {
  const refusal = { code: 'INVALID_ARGUMENT', message: 'The options must be an object.' };

  expect(await failureOf(new WorktreeProvider().list(options))).toMatchObject(refusal);
  expect(() => new WorktreeProvider(options)).toThrow(refusal.message);
});

test('a dry run of a call that has none is refused', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ 'a.txt': 'edited\n' });

  const error = await failureOf(new WorktreeProvider().discard('work', { repo: repo.path, dryRun: true }));

  expect([error.code, run.tree.read('a.txt')]).toEqual(['INVALID_ARGUMENT', 'edited\n']);
});
