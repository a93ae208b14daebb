import { constants } from 'node:os';
import { basename } from 'node:path';
import {
  CoppiceError,
  count,
  invalidArgument,
  printable,
  shellWord,
  statIfPresent,
  throwIfAborted,
} from '@coppice/core';
import type { Lease } from '@coppice/lease';
import { RunProcesses } from '@coppice/processes';
import type { Options } from 'execa';
import { type Command, type Confinement, type Launch, signalOfStatus } from './confinement.ts';
import type { ExecResult } from './exec-options.ts';
import { hasTerminal, passSignals } from './foreground.ts';
import { collectOutput, MOST_CHARACTERS, type Output } from './output.ts';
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
  return { processes, confinement: owner.confinement, exec: (command) => execute(owner, processes, command) };
}

async function execute(owner: CommandOwner, processes: RunProcesses, command: Command): Promise<ExecResult> {
  const { mark, lease, confinement } = owner;
  const { execa } = await import('execa');
  const { file, cwd, signal } = command;
  checkCommand(command);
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

  const stop = (): void => void handle.end();
  const output = collectOutput(child, stop);
  const onLeaseLost = (): void => void (owner.mayOutliveLease?.() || handle.end());
  signal?.addEventListener('abort', stop);
  lease?.signal.addEventListener('abort', onLeaseLost);
  const stopPassing = command.stdio === 'foreground' ? passSignals(handle.kill, !ownGroup) : undefined;
  if (child.pid !== undefined) command.onStart?.(child.pid);
  const ended = await child;
  stopPassing?.();
  signal?.removeEventListener('abort', stop);
  lease?.signal.removeEventListener('abort', onLeaseLost);

  if (child.pid === undefined) throw cannotStart(file, ended);
  if (!lease?.signal.aborted) await confinement?.afterCommand();
  throwIfAborted(signal);
  throwIfAborted(lease?.signal);
  if (output.overflowed) throw tooMuchOutput(command, output);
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

/** By default, this process's own program and script. */
export function describeCommand(
  words: readonly string[] = process.argv.slice(0, 2).map((word) => basename(word)),
): string {
  return words.map(shellWord).join(' ');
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
  if (logFile !== undefined) return ['ignore', logFile as 9, logFile as 9];
  if (stdio === 'pipe') return [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'];
  return [input === undefined ? 'inherit' : 'pipe', stdoutToStderr ? 2 : 'inherit', 'inherit'];
}

function tooMuchOutput({ file, args }: Command, { overflowed }: Output): CoppiceError {
  const what = `wrote more than the limit of ${count(MOST_CHARACTERS, 'character')} to ${overflowed}`;
  return new CoppiceError('OUTPUT_LIMIT', `${printable(describeCommand([file, ...args]))} ${what}, and was ended.`, {
    hint: "Have it write its output to a file, or pass stdio: 'inherit'.",
  });
}

export function cannotStart(file: string, cause: { code?: string | undefined }, hint?: string): CoppiceError {
  const missing = cause.code === 'ENOENT';
  const why = missing ? 'no such program was found' : `it cannot be executed (${cause.code})`;
  return new CoppiceError('COMMAND_NOT_FOUND', `Could not start ${printable(shellWord(file))}: ${why}.`, {
    hint: hint ?? "Check its name, its mode and PATH. No shell is used; for pipes or && give one: sh -c '…'.",
    exitCode: missing ? 127 : 126,
    cause,
  });
}

function commandFailed({ file, args }: Command, { signal, ...fields }: ExecResult): CoppiceError {
  const how = signal ? `was ended by ${signal}` : `exited with status ${fields.exitCode}`;
  return new CoppiceError('COMMAND_FAILED', `${printable(describeCommand([file, ...args]))} ${how}.`, {
    hint: 'Its output is in the stdout and stderr fields. Pass reject: false to get a result in place of this error.',
    ...fields,
  });
}
