import { type ChildProcess, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { canOpenTerminal, ignoresHangup } from './hangup.ts';

const SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32' ? ['SIGINT', 'SIGTERM'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'];
const WITNESS_MS = 100;

/** Whether there is a terminal to share with a command. Under nohup there is none: its hangup must not reach the command. */
export function hasTerminal(): boolean {
  return canOpenTerminal() && !ignoresHangup();
}

/**
 * Passes this process's signals on to a command, each exactly once, until the returned function is called.
 *
 * A command in this process's group gets Ctrl-C from the terminal, and many agents quit on a second one. Node does
 * not tell who sent a signal, so an idle `cat`, the witness, runs in the group. If it dies too, the whole group got it.
 */
export function passSignals(send: (signal: NodeJS.Signals) => void, sharesGroup: boolean): () => void {
  let witness = sharesGroup ? startWitness() : undefined;
  const underNohup = ignoresHangup();
  const pass = async (signal: NodeJS.Signals): Promise<void> => {
    if (signal === 'SIGHUP' && underNohup) return;
    const asked = witness;
    if (!asked) return send(signal);
    witness = startWitness();
    await sleep(WITNESS_MS);
    // Without a `cat` to ask, only Ctrl-C is taken to come from the terminal.
    const groupHadIt = asked.pid === undefined ? signal === 'SIGINT' : asked.signalCode !== null;
    asked.kill();
    if (!groupHadIt) send(signal);
  };
  for (const signal of SIGNALS) process.on(signal, pass);
  return () => {
    for (const signal of SIGNALS) process.off(signal, pass);
    witness?.kill();
  };
}

function startWitness(): ChildProcess {
  return spawn('cat', { cwd: '/', stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
}
