import { describeUnknownOptions, invalidArgument, type OptionNames, printable } from '@coppice/core';

export interface ExecOptions {
  /** Relative to the worktree's `cwd`, which is the default. */
  cwd?: string;
  /** On top of the worktree's `env`. */
  env?: Record<string, string | undefined>;
  /** Written to the command's stdin. */
  input?: string | Uint8Array;
  /**
   * `pipe` (the default) collects the output into the result, and fails with OUTPUT_LIMIT past 100 million characters.
   * `inherit` passes it through. `foreground` also gives it this process's terminal and signals, as `coppice run` does.
   */
  stdio?: 'pipe' | 'inherit' | 'foreground';
  /** Sends stdout that is passed through to stderr. */
  stdoutToStderr?: boolean;
  /** False returns the result of a command that failed, in place of COMMAND_FAILED. */
  reject?: boolean;
  /** Called once the command is running. */
  onStart?: (pid: number) => void;
  /**
   * Gets each line of output as it comes, without its end. The command waits while a promise that it returns is pending.
   * The result then has only the last 65,536 characters of each stream.
   */
  onLine?: (line: string, stream: 'stdout' | 'stderr') => unknown;
  /** As `onLine`, for the bytes. */
  onChunk?: (chunk: Uint8Array, stream: 'stdout' | 'stderr') => unknown;
  /** Appends stdout and stderr to this file. Unlike a pipe, it still takes output once this process has died. */
  outputFile?: string;
  /** Ends the command after this many seconds, or a time such as `500ms` or `10m`, and rejects with COMMAND_TIMEOUT. 0 is no limit. */
  timeout?: number | string;
  /** Ends the command, and rejects with CANCELLED. */
  signal?: AbortSignal;
}

export interface ExecResult {
  /** 128 plus the signal's number if one ended it, as a shell reports it. */
  exitCode: number;
  signal: string | null;
  /** Empty unless `stdio` is `pipe`. */
  stdout: string;
  stderr: string;
  /** Present only if an option was not understood, or the output may be incomplete. */
  warnings?: string[];
}

// biome-ignore format: a list of names
const OPTIONS: OptionNames<ExecOptions> = {
  cwd: 0, env: 0, input: 0, stdio: 0, stdoutToStderr: 0, reject: 0, onStart: 0, signal: 0,
  onLine: 0, onChunk: 0, outputFile: 0, timeout: 0,
};
const STDIO = ['pipe', 'inherit', 'foreground'];

/** For what people know from Node and execa. */
const ADVICE = new Map([
  ['cancelSignal', 'Pass it as "signal".'],
  ['shell', "Name one: exec('sh', ['-c', line])."],
  ['stdin', 'Pass "input", or "stdio".'],
  ['maxBuffer', 'The limit on output is fixed. "onLine" and "onChunk" have none.'],
]);

/** The options that `exec()` has, with a warning for whatever else a caller gave. */
export function readExecOptions(given: ExecOptions): ExecOptions & { warnings: string[] } {
  const warnings = describeUnknownOptions('exec', given, OPTIONS, (key) => ADVICE.get(key));
  const { cwd, env, input, stdio, stdoutToStderr, reject, onStart, signal, onLine, onChunk, outputFile, timeout } =
    given;
  if (stdio !== undefined && !STDIO.includes(stdio)) {
    warnings.push(`stdio: "${printable(String(stdio))}" was taken as "inherit". It can be ${STDIO.join(', ')}.`);
  }
  checkOutputOptions(given);
  const output = { stdio, stdoutToStderr, onLine, onChunk, outputFile };
  return { cwd, env, input, reject, onStart, signal, timeout, ...output, warnings };
}

function checkOutputOptions({ stdio = 'pipe', onLine, onChunk, outputFile }: ExecOptions): void {
  const readers = [onLine, onChunk].filter((reader) => reader !== undefined);
  if (readers.some((reader) => typeof reader !== 'function')) {
    throw invalidArgument('onLine and onChunk must be functions.', 'For example: onLine: (line) => log.info(line).');
  }
  if (outputFile !== undefined && (typeof outputFile !== 'string' || outputFile === '')) {
    throw invalidArgument('outputFile must be a path.', 'Name a file, such as one in COPPICE_STATE_DIR.');
  }
  if (readers.length > 0 && (outputFile !== undefined || stdio !== 'pipe')) {
    const hint = 'With onLine or onChunk, leave out outputFile and stdio.';
    throw invalidArgument("A command's output can go to only one place.", hint);
  }
}
