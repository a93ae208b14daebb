import { expect, test } from 'vitest';
import { makeRepo, startRun } from '../../../../fixtures/index.ts';

test('exec() warns when a process that the command left behind could still have written output', async () => {
  const run = await startRun(makeRepo());

  const open = await run.exec('sh', ['-c', 'echo early; sleep 600 2>/dev/null &']);
  const closed = await run.exec('sh', ['-c', 'echo early; sleep 600 >/dev/null 2>&1 &']);
  await run.discard();

  expect(open).toMatchObject({ stdout: 'early\n', warnings: [expect.stringContaining('stdout may be incomplete')] });
  expect(closed).toEqual({ exitCode: 0, signal: null, stdout: 'early\n', stderr: '' });
});
