import { expect, test } from 'vitest';
import { listDelivered } from '../../../../fixtures/delivery.ts';
import { BIN, findProgram, makeRepo, openTerminal } from '../../../../fixtures/index.ts';

const noTmux = !findProgram('tmux');

test.skipIf(noTmux)('run with no command opens a shell, and delivers when that ends', async () => {
  const repo = makeRepo();
  const terminal = openTerminal(repo, ['env', 'SHELL=/bin/sh', process.execPath, BIN, 'run', '-b', 'work']);

  await terminal.shows(/this shell is in the worktree/);
  terminal.press('echo typed > x; exit 4', 'Enter');
  await terminal.shows(/delivered work/);

  expect(repo.show('work', 'x')).toBe('typed\n');
  expect(await listDelivered(repo)).toMatchObject([{ command: '/bin/sh', exitCode: 4 }]);
});
