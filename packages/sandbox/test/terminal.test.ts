import { describe, expect, test } from 'vitest';
import { BIN, findProgram, makeRepo, openTerminal, startRun } from '../../../fixtures/index.ts';
import { COPPICE } from '../../../fixtures/runtime.ts';
import { HAS_SANDBOX } from '../../../fixtures/sandbox.ts';

const AGENT = `let presses = 0;
process.on('SIGINT', () => console.log('press', ++presses));
process.on('SIGCONT', () => console.log('continued'));
process.stdout.on('resize', () => console.log('columns', process.stdout.columns));
process.stdin.on('data', (line) => (/quit/.test(line) ? process.exit(presses + 40) : console.log('heard')));
console.log('on', require('child_process').execSync('tty', { stdio: ['inherit', 'pipe'] }).toString());`;

describe.skipIf(!HAS_SANDBOX || !findProgram('tmux'))('on a terminal', () => {
  test('a sandboxed agent reads it, and gets resizes, each Ctrl-C once, Ctrl-Z and fg', async () => {
    const repo = makeRepo({ 'agent.cjs': AGENT });
    const terminal = openTerminal(repo, ['env', 'PS1=outer>', 'bash', '--norc']);
    terminal.press(`${COPPICE} run --sandbox -- '${process.execPath}' agent.cjs`, 'Enter');
    await terminal.shows(/on \/dev\/pts\/\d+/);

    terminal.press('C-c');
    await terminal.shows(/press 1/);
    terminal.resize(100);
    await terminal.shows(/columns 100/);
    terminal.press('C-z');
    await terminal.shows(/Stopped[\s\S]*outer>/);
    terminal.press('fg; echo "status $?"', 'Enter');
    await terminal.shows(/continued/);
    terminal.press('quit', 'Enter');

    expect((await terminal.shows(/status (\d+)/))[1]).toBe('41');
  });

  test.each(['sh', 'bash'])('exec opens %s with job control, and hands the terminal back', async (shell) => {
    const repo = makeRepo();
    await startRun(repo, { sandbox: true });
    const script = '"$@"; echo "status $?"; read -r line; echo "read $line"';
    const command = ['env', `SHELL=${findProgram(shell)}`, process.execPath, BIN, 'exec', 'work'];
    const terminal = openTerminal(repo, ['sh', '-c', script, 'sh', ...command]);
    await terminal.shows(/this shell is in the run/);

    terminal.press(`sh -c 'echo in $COPPICE_BRANCH; exec sleep 600'`, 'Enter');
    await terminal.shows(/in work/);
    terminal.press('C-z');
    await terminal.shows(/Stopped/);
    terminal.press('kill -9 %1; wait; sleep 0.1; jobs', 'Enter', 'exit 5', 'Enter');
    expect((await terminal.shows(/status (\d+)/))[1]).toBe('5');
    terminal.press('back', 'Enter');
    await terminal.shows(/read back/);
  });
});
