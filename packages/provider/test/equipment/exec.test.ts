import { CoppiceError, WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { Barrier, failureOf, isAlive, makeRepo, startRun } from '../../../../fixtures/index.ts';

const LIMIT = 100_000_000;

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

test('exec passes words, input and variables as they are, and reports a failure with its output', async () => {
  const run = await startRun(makeRepo());

  const echo = await run.exec('sh', ['-c', 'cat; echo "$1 $EXTRA $COPPICE_BRANCH"', 'sh', '$(id) *'], {
    input: 'in ',
    env: { EXTRA: 'x' },
  });
  const error = await failureOf(run.exec('sh', ['-c', 'echo out; echo err >&2; exit 3']));

  expect(echo).toEqual({ exitCode: 0, signal: null, stdout: 'in $(id) * x work\n', stderr: '' });
  expect(error).toBeInstanceOf(CoppiceError);
  expect(error).toMatchObject({ code: 'COMMAND_FAILED', exitCode: 3, stdout: 'out\n', stderr: 'err\n' });
  expect(await run.exec('sh', ['-c', 'kill -9 $$'], { reject: false })).toMatchObject({
    exitCode: 137,
    signal: 'SIGKILL',
  });
  expect((await failureOf(run.exec('no-such-program'))).code).toBe('COMMAND_NOT_FOUND');
});

test('a command is ended when its call is cancelled, and before its run is finalized', async () => {
  const run = await startRun(makeRepo());
  const [barrier, cancel] = [new Barrier(), new AbortController()];
  const cancelled = failureOf(run.exec('sh', ['-c', barrier.script], { signal: cancel.signal }));
  const outlasting = run.exec('sh', ['-c', barrier.script], { reject: false });
  const pids = await barrier.reached(2);

  cancel.abort();
  expect((await cancelled).code).toBe('CANCELLED');
  await run.finalize();

  expect((await outlasting).signal).toBe('SIGTERM');
  expect(pids.filter(isAlive)).toEqual([]);
});
