import type { ChangedFile, Duration, LongCallOptions, RepoOptions } from './common.ts';

/** A run's commits and files at one moment. */
export interface Checkpoint {
  /** `BRANCH:NUMBER`, which `restore`, `diff` and `fork` take. */
  id: string;
  branch: string;
  /** Counts up for each branch. */
  number: number;
  ref: string;
  /** Its tree has the files, and its first parent is `head`. */
  commit: string;
  head: string;
  label: string | null;
  /** `request`, `adoption`, `interval`, `fork`, `restore` or `recovery`. Later releases may add reasons. */
  reason: string;
  /** The git command that had stopped halfway, such as `rebase`. */
  operation: string | null;
  runId: string;
  /** An ISO 8601 time. */
  createdAt: string;
}

export interface CheckpointOptions extends LongCallOptions {
  /** A name for it: one line, and not a number. */
  label?: string;
  /** Publishes it for `takeOver`: on the remote of this name, or with true on the run's own or the one that the user pushes to. */
  push?: boolean | string;
  /** Lets `push` publish a baseline, which it otherwise refuses. */
  pushBaseline?: boolean;
  /** How long a push and its hook may print nothing. Default: 2 minutes; 0 is no limit. */
  pushTimeout?: Duration;
}

export interface Checkpointed extends Checkpoint {
  /** False if nothing has changed since the latest checkpoint, which this then is. */
  created: boolean;
  /** The remote that it was published on. */
  pushedTo: string | null;
  warnings: string[];
}

export interface ListedCheckpoint extends Checkpoint {
  /** How it differs from the checkpoint before it, or the first from the run's base. */
  files: ChangedFile[];
}

export interface RestoreOptions extends LongCallOptions {
  /** A checkpoint's number, label, id, ref or commit. Default: the latest that differs from the worktree. */
  to?: string | number;
}

export interface RestoreByNameOptions extends RestoreOptions, RepoOptions {
  /** Needed if the worktree was created with `ownerPid`. */
  runId?: string;
}

export interface Restored {
  branch: string;
  path: string;
  restored: Checkpoint;
  /** What the worktree had before. Restoring that undoes this. */
  saved: Checkpoint;
  /** What the restore changed. */
  files: ChangedFile[];
  warnings: string[];
}

/** The part of a `Worktree` that deals with its checkpoints. */
export interface CheckpointMethods {
  /** Records the commits and files as they are now. Commands may go on running. */
  checkpoint(options?: CheckpointOptions): Promise<Checkpointed>;
  /** Oldest first. */
  listCheckpoints(): Promise<ListedCheckpoint[]>;
  /** Takes the worktree back to a checkpoint, after making one of what is there. */
  restore(options?: RestoreOptions): Promise<Restored>;
}
