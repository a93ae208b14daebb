import { closeSync, constants as fileConstants, openSync } from 'node:fs';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import {
  allowSharing,
  hasCode,
  invalidArgument,
  LONGEST_TIMER_MS,
  parseDuration,
  printable,
  statIfPresent,
  throwIfAborted,
  toCoppiceError,
} from '@coppice/core';
import type { Lease } from '@coppice/lease';
import { RunProcesses } from '@coppice/processes';
import type { Options } from 'execa';
import { cannotStart, commandFailed, readerFailed, timedOut, tooMuchOutput, withOutput } from './command-errors.ts';
import { type Command, type Confinement, type Launch, signalOfStatus } from './confinement.ts';
import type { ExecResult } from './exec-options.ts';
import { hasTerminal, passSignals } from './foreground.ts';
import { collectOutput } from './output.ts';
import { watchForSignal } from './unnamed-signal.ts';

/** Starts everything that runs for a run or under a shared lock: commands, setup and teardown. */
export interface CommandRunner {
  exec(command: Command): Promise<ExecResult>;
  /** What it has started. */
  readonly processes: RunProcesses;
  readonly confinement: Confinement | undefined;
}

/** The run or the lock that the commands belong to. */
export interface CommandOwner {
  /** A `NAME=value` pair that is in each command's environment. */
  mark: string;
  /** Missing in a process that joins a run which it does not hold. */
  lease?: Lease | undefined;
  confinement?: Confinement | undefined;
  /** Asked when the lease is lost. Unless it returns true, the commands are ended. */
  mayOutliveLease?: () => boolean;
}

export type { Command };

type Stream = 'ignore' | 'pipe' | 'inherit';

export function createRunner(owner: CommandOwner): CommandRunner {
  const processes = new RunProcesses();
  allowSharing(owner.lease?.signal);
  const exec = async (command: Command): Promise<ExecResult> => {
    checkCommand(command);
    if (command.outputFile === undefined) return execute(owner, processes, command);
    const logFile = openOutputFile(resolve(command.cwd, command.outputFile));
    return execute(owner, processes, { ...command, logFile }).finally(() => closeSync(logFile));
  };
  return { processes, confinement: owner.confinement, exec };
}

async function execute(owner: CommandOwner, processes: RunProcesses, command: Command): Promise<ExecResult> {
  const { mark, lease, confinement } = owner;
  const { execa } = await import('execa');
  const { file, cwd, signal } = command;
  const timeoutMs = parseDuration(command.timeout ?? 0, 'timeout');
  allowSharing(signal);
  const launch: Launch = (await confinement?.prepare(command)) ?? command;
  throwIfAborted(signal);
  // Only the terminal's foreground group may read from it, and Node cannot hand the terminal to another group.
  const ownGroup = process.platform !== 'win32' && !(command.stdio === 'foreground' && hasTerminal());
  const options: Options = {
    cwd,
    // Only a shell corrects PWD by itself. In make, $(PWD) would name the folder that Coppice was called in.
    env: { ...launch.env, PWD: cwd },
    extendEnv: false,
    detached: ownGroup,
    cleanup: false,
    reject: false,
    buffer: false,
    ...(command.input !== undefined && { input: command.input }),
  };
  const { child, readSignal } = watchForSignal((descriptors) => {
    const start = () =>
      execa(launch.file, launch.args, { ...options, stdio: [...streamsFor(command), ...descriptors] });
    return lease ? lease.startCommand(mark, start) : start();
  });
  const handle = processes.add(child, ownGroup, launch.waitsForCommand);

  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  stopper.signal.addEventListener('abort', () => void handle.end());
  const output = collectOutput(child, command, stopper);
  const onLeaseLost = (): void => void (owner.mayOutliveLease?.() || stop());
  const onTimeout = (): void => stopper.abort(timedOut(command, timeoutMs));
  const timer = timeoutMs > 0 ? setTimeout(onTimeout, Math.min(timeoutMs, LONGEST_TIMER_MS)).unref() : undefined;
  signal?.addEventListener('abort', stop);
  lease?.signal.addEventListener('abort', onLeaseLost);
  const stopPassing = command.stdio === 'foreground' ? passSignals(handle.kill, !ownGroup) : undefined;
  if (child.pid !== undefined) command.onStart?.(child.pid);
  const ended = await child;
  stopPassing?.();
  // A reader that never returns may leave nothing else to keep this process alive.
  timer?.ref();
  await output.finish();
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  lease?.signal.removeEventListener('abort', onLeaseLost);

  if (child.pid === undefined) throw cannotStart(file, ended);
  try {
    if (!lease?.signal.aborted) await confinement?.afterCommand();
    throwIfAborted(signal);
    throwIfAborted(lease?.signal);
    if (output.overflowed) throw tooMuchOutput(command, output);
    if (hasCode(stopper.signal.reason, 'COMMAND_TIMEOUT')) throw stopper.signal.reason;
    if (output.failure) throw readerFailed(command, output.failure.cause);
  } catch (error) {
    throw withOutput(toCoppiceError(error), output);
  }
  const signalName = child.signalCode ?? (launch.waitsForCommand ? signalOfStatus(child.exitCode) : null);
  const signalNumber = signalName ? constants.signals[signalName] : readSignal();
  const warnings = [...(command.warnings ?? []), ...output.warnings];
  const result = {
    exitCode: signalNumber ? 128 + signalNumber : (child.exitCode ?? 1),
    signal: signalName ?? (signalNumber ? `SIG${signalNumber}` : null),
    stdout: output.stdout,
    stderr: output.stderr,
    ...(warnings.length > 0 && { warnings }),
  };
  if (result.exitCode !== 0 && command.reject !== false) throw commandFailed(command, result);
  return result;
}

function checkCommand({ file, args, cwd }: Command): void {
  const isWord = (word: unknown): boolean => typeof word === 'string' && !word.includes('\0');
  if (!file || !Array.isArray(args) || ![file, ...args].every(isWord)) {
    throw invalidArgument('A command is a program and an array of strings.', "For example: exec('npm', ['test']).");
  }
  if (!statIfPresent(`${cwd}/.`)?.isDirectory()) {
    throw invalidArgument(`${cwd} is not a folder.`, 'Give the command a folder that exists in the worktree.');
  }
}

function streamsFor({ stdio = 'pipe', input, stdoutToStderr, logFile }: Command): [Stream, Stream | 2 | 9, Stream | 9] {
  // The library passes any descriptor on, though its types stop at 9.
  if (logFile !== undefined) return [input === undefined ? 'ignore' : 'pipe', logFile as 9, logFile as 9];
  if (stdio === 'pipe') return [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'];
  return [input === undefined ? 'inherit' : 'pipe', stdoutToStderr ? 2 : 'inherit', 'inherit'];
}

/** A link is refused, since a sandboxed run could point it at a file that only this process may write. */
function openOutputFile(path: string): number {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = fileConstants;
  try {
    const flags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW;
    // The first opening fails on a FIFO that nobody reads, where the second would wait for good.
    const trial = openSync(path, flags | O_NONBLOCK, 0o600);
    try {
      return openSync(path, flags);
    } finally {
      closeSync(trial);
    }
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP', 'ENXIO')) throw error;
    const hint = 'Name a file, not a link, in a folder that exists.';
    throw invalidArgument(`The output cannot be written to ${printable(path)}.`, hint);
  }
}
