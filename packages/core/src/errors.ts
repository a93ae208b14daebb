/** Stable across releases. docs/errors.md explains each. */
export type ErrorCode =
  | 'ALREADY_PUBLISHED'
  | 'APPLY_CONFLICT'
  | 'APPLY_FAILED'
  | 'BRANCH_DIVERGED'
  | 'BRANCH_EXISTS'
  | 'BRANCH_IN_USE'
  | 'CANCELLED'
  | 'COMMAND_FAILED'
  | 'COMMAND_NOT_FOUND'
  | 'COMMAND_TIMEOUT'
  | 'DISK_FULL'
  | 'FETCH_FAILED'
  | 'FILE_SYSTEM_ERROR'
  | 'FINALIZE_FAILED'
  | 'GIT_FAILED'
  | 'GIT_NOT_FOUND'
  | 'GIT_TOO_OLD'
  | 'INTERNAL_ERROR'
  | 'INVALID_ARGUMENT'
  | 'INVALID_BRANCH'
  | 'INVALID_CONFIG'
  | 'INVALID_REF'
  | 'INVALID_SIDECAR'
  | 'LEASE_LOST'
  | 'LOCK_HELD'
  | 'NO_BACKGROUND_RUN'
  | 'NO_CHECKPOINT'
  | 'NO_COMMITS'
  | 'NO_FREE_PORTS'
  | 'NO_REMOTE'
  | 'NOT_A_REPOSITORY'
  | 'NOT_A_WORKTREE'
  | 'NOT_PUBLISHED'
  | 'NOT_WRITABLE'
  | 'OBJECTS_MISSING'
  | 'OUTPUT_LIMIT'
  | 'PATH_OCCUPIED'
  | 'PUSH_FAILED'
  | 'RECORD_TOO_NEW'
  | 'RECORD_UNREADABLE'
  | 'REPLAY_FAILED'
  | 'RUN_KILLED'
  | 'RESTORE_FAILED'
  | 'SANDBOX_UNAVAILABLE'
  | 'SETUP_FAILED'
  | 'SUBMODULE_FAILED'
  | 'SYNC_CONFLICT'
  | 'SYNC_FAILED'
  | 'WORKTREE_BROKEN'
  | 'WORKTREE_DIRTY'
  | 'WORKTREE_ENDED'
  | 'WORKTREE_HELD'
  | 'WORKTREE_MISSING';

/** Who holds a worktree or a lock. */
export interface Holder {
  runId: string;
  /** Null when no process holds it, as after a bare `coppice create`. */
  pid: number | null;
  host: string;
  /** An ISO 8601 time. */
  since: string;
  command: string;
}

export interface ErrorFields {
  holder?: Holder;
  /** The worktree that was kept, with all its work in it. */
  preservedPath?: string;
  branch?: string;
  /** The run that has ended. */
  runId?: string;
  path?: string;
  files?: string[];
  /** What was given to `abort()`. */
  reason?: string;
  exitCode?: number;
  stdout?: string;
  stderr?: string;
  /** These five are the outcome of a delivery whose push failed. */
  commit?: string;
  baseCommit?: string;
  baseline?: string | null;
  remote?: string;
  warnings?: string[];
  /** With PUSH_FAILED: true if the push was turned down, so that the same one would fail again. */
  refused?: boolean;
}

export interface ErrorDetails extends ErrorFields {
  /** The way out. */
  hint: string;
  cause?: unknown;
}

export class CoppiceError extends Error implements ErrorFields {
  override readonly name = 'CoppiceError';
  readonly code: ErrorCode;
  readonly hint: string;
  declare readonly holder?: Holder;
  declare readonly preservedPath?: string;
  declare readonly branch?: string;
  declare readonly runId?: string;
  declare readonly path?: string;
  declare readonly files?: string[];
  declare readonly reason?: string;
  declare readonly exitCode?: number;
  declare readonly stdout?: string;
  declare readonly stderr?: string;
  declare readonly commit?: string;
  declare readonly baseCommit?: string;
  declare readonly baseline?: string | null;
  declare readonly remote?: string;
  declare readonly warnings?: string[];
  declare readonly refused?: boolean;

  constructor(code: ErrorCode, message: string, { hint, cause, ...fields }: ErrorDetails) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.hint = hint;
    Object.assign(this, fields);
  }

  toJSON(): ErrorFields & { code: ErrorCode; message: string; hint: string } {
    const { name: _name, code, hint, message: _message, ...fields } = this;
    return { code, message: this.message, hint, ...fields };
  }
}

/** The error that `toJSON()` described, as when it comes from another process. */
export function errorFromJson({ code, message, ...details }: ReturnType<CoppiceError['toJSON']>): CoppiceError {
  return new CoppiceError(code, message, details);
}
