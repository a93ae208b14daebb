import { expect, test } from 'vitest';
import { BIN, makeRepo, start, startRun } from '../fixtures/index.ts';

test('a shell that is left in a finalized worktree is told to leave it', async () => {
  const { path } = await startRun(makeRepo(), { detach: true });
  const script = '"$@" finalize work && "$@" list';

  const { status, stderr } = await start('sh', ['-c', script, 'sh', process.execPath, BIN], { cwd: path }).done;

  expect(status).toBe(1);
  expect(stderr).toMatch(/current folder has been deleted.*\n.*Change to your checkout/);
});
