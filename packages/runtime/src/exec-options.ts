import { describeUnknownOptions, type OptionNames, printable } from '@coppice/core';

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
};
const STDIO = ['pipe', 'inherit', 'foreground'];

/** For what people know from Node and execa. */
const ADVICE = new Map([
  ['timeout', 'Pass signal: AbortSignal.timeout(milliseconds).'],
  ['cancelSignal', 'Pass it as "signal".'],
  ['shell', "Name one: exec('sh', ['-c', line])."],
  ['stdin', 'Pass "input", or "stdio".'],
  ['maxBuffer', 'The limit on output is fixed.'],
]);

/** The options that `exec()` has, with a warning for whatever else a caller gave. */
export function readExecOptions(given: ExecOptions): ExecOptions & { warnings: string[] } {
  const warnings = describeUnknownOptions('exec', given, OPTIONS, (key) => ADVICE.get(key));
  const { cwd, env, input, stdio, stdoutToStderr, reject, onStart, signal } = given;
  if (stdio !== undefined && !STDIO.includes(stdio)) {
    warnings.push(`stdio: "${printable(String(stdio))}" was taken as "inherit". It can be ${STDIO.join(', ')}.`);
  }
  return { cwd, env, input, stdio, stdoutToStderr, reject, onStart, signal, warnings };
}
