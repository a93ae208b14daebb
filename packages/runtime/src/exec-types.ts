export interface ExecOptions {
  /** Relative to the worktree's `cwd`, which is the default. */
  cwd?: string;
  /** On top of the worktree's `env`. */
  env?: Record<string, string | undefined>;
  /** Written to the command's stdin. */
  input?: string | Uint8Array;
  /**
   * `pipe` (the default) collects the output into the result, and fails with OUTPUT_LIMIT past 100 million characters.
   * `inherit` passes it through. `foreground` also hands the
   * command this process's terminal and signals, as `coppice run` does.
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
  /** Present only if an option was not understood. */
  warnings?: string[];
}
