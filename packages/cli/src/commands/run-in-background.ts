// Both sides of `run --background`; ../invocation/background.ts says how they meet.
import { hasCode, shellWord, toCoppiceError } from '@coppice/core';
import type { EndedRun, ExecOptions, ExecResult, Progress, Worktree } from '@coppice/provider';
import type { Recorder } from '@coppice/provider/background';
import { startBackgroundProcess, tellStarter } from '../invocation/background.ts';
import { exitStatusOf } from '../invocation/exit-status.ts';
import type { Invocation, Report } from '../invocation/invocation.ts';
import { note, printError } from '../terminal/print.ts';
import { redirectStderr } from '../terminal/stderr.ts';

/** How long a command may take to end by itself after `stop`. */
const STOP_GRACE_MS = 10_000;
const KILLED: ExecResult = { exitCode: 137, signal: 'SIGKILL', stdout: '', stderr: '' };

export type Exec = (file: string, args: string[], options: ExecOptions) => Promise<ExecResult>;

export type RunEnding = Report & Pick<EndedRun, 'outcome' | 'released'>;

export async function startInBackground(): Promise<Report> {
  const started = await startBackgroundProcess();
  const name = shellWord(started.branch);
  const ways = [
    `Watch it:    coppice logs --follow ${name}`,
    `Wait for it: coppice wait ${name}`,
    `End it:      coppice stop ${name}`,
  ];
  const outer = process.env.COPPICE_RUN_ID;
  const until = outer ? `, but no longer than run ${outer}, which started it` : '';
  return { document: started, print: () => note(`it goes on in the background${until}`, ways) };
}

/**
 * Runs `steps` to the run's ending, and records how that went. The record begins once the run holds its branch, so that
 * it can be followed and stopped during its setup. The steps start each command through what `getExec` returns.
 */
export async function recordRun(
  invocation: Invocation,
  steps: (recorded: Invocation, getExec: (worktree: Worktree) => Exec) => Promise<RunEnding>,
): Promise<Report> {
  const { startRecorder } = await import('@coppice/provider/background');
  const { repo, logger } = invocation;
  let recording: Promise<Recorder> | undefined;
  let recorder: Recorder | undefined;
  let hasStarted = false;
  const record = async ({ branch, runId }: { branch: string; runId: string }): Promise<Recorder> => {
    recorder = await startRecorder({ repo, branch, runId }, logger);
    recorder.stopRequest.addEventListener('abort', () => hasStarted || process.emit('SIGTERM', 'SIGTERM'));
    return recorder;
  };
  const say = (text: string): void => {
    recorder?.remark(text);
    if (!hasStarted) tellStarter({ text });
  };
  const onProgress = (progress: Progress): void => {
    if (progress.run) recording ??= record(progress.run);
    // A failure is thrown when the command is to start.
    recording?.catch(() => {});
    invocation.onProgress(progress);
  };
  const getExec =
    (worktree: Worktree): Exec =>
    async (file, args, options) => {
      const onStart = (pid: number): void => {
        options.onStart?.(pid);
        if (!hasStarted) tellStarter({ started: { ...worktree.toJSON(), pid: process.pid } });
        hasStarted = true;
      };
      recording ??= record(worktree);
      return execUntilStopped(await recording, worktree, [file, args, { ...options, onStart }]);
    };
  redirectStderr(say);
  try {
    const ended = await steps({ ...invocation, onProgress }, getExec);
    const { status: exitCode = 0, outcome, released, document } = ended;
    await ended.print();
    recorder?.end({ exitCode, outcome, released, error: null });
    return { document, print: () => {}, status: exitCode };
  } catch (thrown) {
    const error = toCoppiceError(thrown);
    await recording?.catch(() => {});
    // The starter prints the error itself.
    redirectStderr((text) => recorder?.remark(text));
    printError(error, { json: false, verbose: false });
    recorder?.end({ exitCode: exitStatusOf(error), outcome: null, released: null, error: error.toJSON() });
    throw error;
  }
}

/** After `stop` the command gets SIGTERM, as if this process had got it. If it does not end by itself, it is ended. */
async function execUntilStopped(
  { outputFile, stopRequest }: Recorder,
  worktree: Worktree,
  [file, args, options]: Parameters<Exec>,
): Promise<ExecResult> {
  const overdue = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    note('the run was asked to stop');
    process.emit('SIGTERM', 'SIGTERM');
    timer = setTimeout(() => overdue.abort(), STOP_GRACE_MS);
  };
  const onStart = (pid: number): void => {
    options.onStart?.(pid);
    if (stopRequest.aborted) stop();
    else stopRequest.addEventListener('abort', stop);
  };
  const signal = AbortSignal.any([overdue.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    return await worktree.exec(file, args, { ...options, outputFile, onStart, signal });
  } catch (error) {
    if (overdue.signal.aborted && hasCode(error, 'CANCELLED')) return KILLED;
    throw error;
  } finally {
    clearTimeout(timer);
    stopRequest.removeEventListener('abort', stop);
  }
}
