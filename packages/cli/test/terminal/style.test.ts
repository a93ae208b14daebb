import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import { BIN, findProgram, makeRepo, openTerminal } from '../../../../fixtures/index.ts';

const noTmux = !findProgram('tmux');

test.skipIf(noTmux).each([
  ['', true],
  ['1', false],
])("with NO_COLOR=%j a terminal gets colour: %s, and never a file's control characters", async (value, coloured) => {
  const repo = makeRepo();
  await deliver(repo, { x: 'before\x1b[2Jafter\n', y: '\0' });
  const terminal = openTerminal(repo, ['env', `NO_COLOR=${value}`, process.execPath, BIN, 'diff', 'work']);

  await terminal.shows(/\+before\\x1b\[2Jafter.*Binary file/s);

  expect(terminal.styled().includes('\x1b[32m+before')).toBe(coloured);
});
