// `run --background` is two processes of this program. The first starts the second with the same arguments, in a session
// of its own, and prints what that says until the run's command has started. The second is then an ordinary `coppice run`
// whose output goes to a log.
import { spawn } from 'node:child_process';
import { CoppiceError, errorFromJson } from '@coppice/core';
import { clearProgress, showProgress } from '../terminal/progress.ts';
import { redirectStderr, writeStderr } from '../terminal/stderr.ts';
import { cancelOnInterrupt } from './interrupts.ts';

/** The first argument of the second process. */
export const BACKGROUND_WORD = '__background';

export interface StartedRun {
  branch: string;
  pid: number;
}

type Message = { text: string } | { started: StartedRun } | { error: ReturnType<CoppiceError['toJSON']> };

let isSecond = false;

export function isBackgroundProcess(): boolean {
  return isSecond;
}

export function becomeBackgroundProcess(): void {
  isSecond = true;
  redirectStderr((text) => tellStarter({ text }));
}

/** The starter may have been killed, and the run then goes on without it. */
export function tellStarter(message: Message): void {
  if (process.connected) process.send?.(message, undefined, undefined, () => {});
}

/** Resolves once the run's command is running. An interrupt before that cancels the run. */
export function startBackgroundProcess(): Promise<StartedRun> {
  const [program = '', ...args] = process.argv.slice(1);
  const interrupt = cancelOnInterrupt();
  const child = spawn(process.execPath, [...process.execArgv, program, BACKGROUND_WORD, ...args], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  const cancel = (): void => void child.kill('SIGTERM');
  interrupt.addEventListener('abort', cancel);
  const showStarting = (): void => showProgress({ step: 'start', message: 'Starting the run' });
  showStarting();
  return new Promise<StartedRun>((resolve, reject) => {
    child.on('message', (message: Message) => {
      clearProgress();
      if ('started' in message) resolve(message.started);
      else if ('error' in message) reject(errorFromJson(message.error));
      else {
        writeStderr(message.text);
        showStarting();
      }
    });
    child.on('error', reject).on('disconnect', () => reject(endedEarly(interrupt.aborted)));
  }).finally(() => {
    interrupt.removeEventListener('abort', cancel);
    if (child.connected) child.disconnect();
    child.unref();
  });
}

function endedEarly(wasInterrupted: boolean): CoppiceError {
  if (wasInterrupted) return new CoppiceError('CANCELLED', 'The run was cancelled.', { hint: 'Start it again.' });
  return new CoppiceError('RUN_KILLED', "The run's process was killed while it was starting.", {
    hint: '`coppice status` shows whether it left a worktree. Start the run again.',
  });
}
