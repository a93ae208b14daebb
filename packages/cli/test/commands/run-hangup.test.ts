import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  Barrier,
  BIN,
  BUN,
  findProgram,
  freshPath,
  isAlive,
  makeRepo,
  openTerminal,
  PROJECT,
  start,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';
import { COPPICE } from '../../../../fixtures/runtime.ts';
import { readProc } from '../../../processes/src/system.ts';

/** A run that writes a file and waits. The barrier gets Coppice's PID, then the command's. */
function planRun(coppice = COPPICE) {
  const [repo, barrier] = [makeRepo(), new Barrier()];
  const job = writeScript(freshPath('job'), `echo $PPID >> '${barrier.path}.arrived'; : > work.txt; ${barrier.script}`);
  return { repo, barrier, line: `${coppice} run -b work -- '${job}'`, log: freshPath('log') };
}

test.skipIf(!findProgram('tmux')).for([
  ['under nohup goes on', (line, log) => `nohup ${line} > '${log}' 2>&1 & wait`, 'SIGTERM'],
  ['without nohup is ended', (line, log) => `${line} > '${log}' 2>&1; true`, 'SIGHUP'],
] as const)('when its terminal hangs up, a command %s, and its work is delivered', async ([, toScript, endedBy]) => {
  const { repo, barrier, line, log } = planRun();
  openTerminal(repo, ['sh', '-c', `echo $$ >> '${barrier.path}.arrived'; ${toScript(line, log)}`]);
  const [leader, coppice] = await barrier.reached(3);
  process.kill(-leader, 'SIGHUP');
  // A command that outlives the hangup is left for this signal to end.
  if (endedBy === 'SIGTERM') process.kill(coppice, endedBy);
  await until(() => !isAlive(coppice));
  expect(readFileSync(log, 'utf8')).toContain(`the command was ended by ${endedBy}`);
  expect(repo.changed('main', 'work')).toEqual(['work.txt']);
});

test.for([
  ['bash starts nohup', 'bash', (line) => `nohup ${line}; true`, COPPICE],
  ['a script ignores it', 'sh', (line) => `trap '' HUP; ${line}; true`, COPPICE],
  ['Bun is under nohup', 'sh', (line) => `nohup ${line}; true`, `'${BUN}' '${BIN}'`],
] as const)('SIGHUP does not reach the command if %s', async ([, shell, toScript, program], { skip }) => {
  skip(shell === 'sh' && process.platform !== 'linux');
  const { repo, barrier, line } = planRun(program);
  const { done } = start(shell, ['-c', toScript(line)], { cwd: repo.path });
  const [coppice] = await barrier.reached(2);
  process.kill(coppice, 'SIGHUP');
  await until(() => !/^ShdPnd:.*1$/m.test(readProc(`${coppice}/status`)));
  // Signals are handled in order, so a hangup that was passed on would have ended the command first.
  process.kill(coppice, 'SIGTERM');
  expect((await done).stderr).toContain('the command was ended by SIGTERM');
});

test.runIf(process.platform === 'linux')('loading the library does not undo nohup under Bun', async () => {
  const script = `await import('${PROJECT}/dist/index.js');
    const timer = setInterval(() => {}, 1000);
    process.on('SIGUSR2', () => clearInterval(timer));
    process.kill(process.pid, 'SIGHUP');
    process.kill(process.pid, 'SIGUSR2');`;
  expect(await start('nohup', [BUN, '-e', script]).done).toMatchObject({ status: 0, signal: null });
});
