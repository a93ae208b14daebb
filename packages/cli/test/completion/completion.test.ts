import { delimiter, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import {
  BIN,
  coppice,
  findProgram,
  freshPath,
  makeRepo,
  openTerminal,
  startRun,
  writeScript,
} from '../../../../fixtures/index.ts';

const noTmux = !findProgram('tmux');

function putCoppiceOnPath() {
  const folder = dirname(writeScript(freshPath('coppice'), `exec '${process.execPath}' '${BIN}' "$@"`));
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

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
