import { rmSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { expect, test } from 'vitest';
import {
  BIN,
  coppice,
  coppiceJson,
  findProgram,
  freshPath,
  makeRepo,
  openTerminal,
  startRun,
  writeScript,
} from '../../fixtures/index.ts';
import { deliver, listDelivered } from './deliver.ts';

const noTmux = !findProgram('tmux');

function putCoppiceOnPath() {
  const folder = dirname(writeScript(freshPath('coppice'), `exec '${process.execPath}' '${BIN}' "$@"`));
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

test('path prints a folder that is there, and nothing otherwise', async () => {
  const repo = makeRepo();
  const { path } = await startRun(repo);
  await deliver(repo, { x: 'x' }, { branch: 'done' });

  expect(await coppice(repo, 'path', 'work')).toMatchObject({ status: 0, stdout: `${path}\n`, stderr: '' });
  expect((await coppice(repo, 'path', 'done')).stderr).toContain('done was delivered');
  rmSync(path, { recursive: true });
  expect(await coppice(repo, 'path', 'work')).toMatchObject({ status: 1, stdout: '' });
});

test.each([
  [['aply', 'x'], 'apply'],
  [['list', '--deliverd'], '--delivered'],
  [['diff', 'fix/isue-1'], 'fix/issue-1'],
  [['discard', 'issue-1'], 'fix/issue-1'],
])('%j gets a suggestion', async (args, meant) => {
  const repo = makeRepo();
  await deliver(repo, { x: 'x' }, { branch: 'fix/issue-1' });

  expect((await coppiceJson(repo, ...args)).json.error.message).toMatch(new RegExp(`Did you mean "?${meant}"?\\?`));
});

test('completion knows what belongs at each place', async () => {
  const repo = makeRepo();
  await startRun(repo, { branch: 'live' });
  await deliver(repo, { x: 'x' }, { branch: 'done' });
  const cases = {
    ap: 'words apply',
    'run --without': 'words --without-baseline',
    'diff ': 'words done live',
    'path ': 'words live',
    'run --keep --from=m': 'words --from=main',
    'run -b d': 'words done',
    'completion z': 'words zsh',
    'list --cwd ': 'folders',
    'run -b x -- ': 'programs',
    'run make --': 'files',
    '--cwd / diff ': 'words',
  };

  for (const [line, expected] of Object.entries(cases)) {
    const { stdout } = await coppice(repo, '__complete', ...line.split(' '));
    expect(stdout.replace(/\t.*/g, '').trim().replaceAll('\n', ' '), line).toBe(expected);
  }
});

const SHELLS = {
  bash: [['--norc', '--noprofile'], 'eval "$(coppice completion bash)"'],
  zsh: [['-f'], 'autoload -Uz compinit; compinit -u -D; eval "$(coppice completion zsh)"'],
  fish: [['--no-config'], 'coppice completion fish | source'],
};

for (const [shell, [flags, load]] of Object.entries(SHELLS)) {
  test.skipIf(noTmux || !findProgram(shell))(`${shell} completes a command, a flag and an odd branch`, async () => {
    const repo = makeRepo();
    await deliver(repo, { 'made.txt': 'x\n' }, { branch: "fix/$(id)'s" });
    putCoppiceOnPath();
    const terminal = openTerminal(repo, [shell, ...flags]);

    terminal.press(`${load}; echo loaded | tr a-z A-Z`, 'Enter');
    await terminal.shows(/LOADED/);
    terminal.press('coppice dif', 'Tab', '--st', 'Tab', 'fi', 'Tab', 'Enter');

    expect(await terminal.shows(/made.txt \| 1 \+|error/)).not.toContain('error');
  });
}

test.skipIf(noTmux)('run with no command opens a shell, and delivers when that ends', async () => {
  const repo = makeRepo();
  const terminal = openTerminal(repo, ['env', 'SHELL=/bin/sh', process.execPath, BIN, 'run', '-b', 'work']);

  await terminal.shows(/this shell is in the worktree/);
  terminal.press('echo typed > x; exit 4', 'Enter');
  await terminal.shows(/delivered work/);

  expect(repo.show('work', 'x')).toBe('typed\n');
  expect(await listDelivered(repo)).toMatchObject([{ command: '/bin/sh', exitCode: 4 }]);
});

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
