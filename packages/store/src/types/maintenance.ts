import type { Duration, LongCallOptions, RepoOptions } from './common.ts';
import type { InstallInfo } from './install.ts';

export interface PruneOptions extends RepoOptions, LongCallOptions {
  /** Every clone that has used this home. */
  all?: boolean;
  /** Changes nothing, and returns the same decisions. */
  dryRun?: boolean;
  /** Also removes worktrees and delivered branches whose own work is in their target branch. */
  merged?: boolean;
  /** Also removes worktrees that were not used for this long. Their work is committed to their branch, which stays. */
  olderThan?: Duration;
  /** Deletes the refs under `refs/coppice/` that were saved at least this long ago. */
  expireSaved?: Duration;
  /** Deletes the checkpoints that are at least this old. Default: `expireSaved`. */
  expireCheckpoints?: Duration;
  /** Deletes the clone's files in the trash, however new. With `all`, the whole trash. */
  emptyTrash?: boolean;
  /** Also clears from this remote the published runs that have ended in this clone, and lists the others as kept. */
  remote?: string;
  /** Clears these branches' runs from `remote` too, whoever holds them. Each stays here as a checkpoint. */
  dead?: string[];
}

export interface PruneEntry {
  /** Such as `worktree`, `branch`, `lease`, `trash`, `spare`, `install`, `task`, `saved`, `checkpoint`, `published` or `leftover`. Later releases may add kinds. */
  kind: string;
  /** Null for a branch. */
  path: string | null;
  branch: string | null;
  /** The root of its clone; null for what belongs to none. Every result has it. */
  repo?: string | null;
  reason: string;
  /** The disk space that removing it frees; 0 for what is kept. */
  bytes: number;
}

/** Work that Coppice set aside under `refs/coppice/`. */
export interface SavedRef {
  ref: string;
  commit: string;
  /** The git directory that has the ref: the clone's, or a submodule's. */
  gitDir: string;
  /** The branch that it came from, if that is known. */
  branch: string | null;
  /** An ISO 8601 time. */
  savedAt: string;
}

/** Files that a run left and no commit holds. */
export interface TrashEntry {
  /** The folder that has `files`. */
  path: string;
  files: string[];
  /** This and `repo` are null if the entry was cut off. */
  branch: string | null;
  repo: string | null;
  /** An ISO 8601 time. */
  trashedAt: string;
  bytes: number;
}

export interface Pruned {
  dryRun: boolean;
  removed: PruneEntry[];
  kept: PruneEntry[];
  saved: SavedRef[];
  /** What stays in the trash. */
  trash: TrashEntry[];
  freedBytes: number;
  warnings: string[];
}

export interface DoctorOptions extends RepoOptions {
  /** Every clone that has used this home. */
  all?: boolean;
  /** Makes the repairs that can lose nothing. */
  fix?: boolean;
}

export interface Finding {
  /** Such as `git`, `not-writable`, `moved-clone`, `broken-worktree` or `damaged-record`. Later releases may add more. */
  problem: string;
  message: string;
  /** What `fix` does about it, or else what you can do. */
  hint: string;
  path: string | null;
  branch: string | null;
  fixable: boolean;
  fixed: boolean;
}

export interface Diagnosis {
  /** True if no finding is left unfixed. */
  healthy: boolean;
  /** Null if git is missing or too old. */
  gitVersion: string | null;
  home: string;
  /** The roots of the clones that were examined. */
  repos: string[];
  /** Why `--sandbox` would fail here, and the remedy. Null if it would work. */
  sandboxObstacle: { message: string; hint: string } | null;
  findings: Finding[];
  warnings: string[];
}

export interface WarmOptions extends RepoOptions, LongCallOptions {
  /** How many spares there should be. Default: the pool's size. At most `pool.size`, or `pool.max` if that is set. */
  count?: number;
}

/** A checked-out folder that a later create turns into its worktree. */
export interface SpareInfo {
  path: string;
  /** The root of the clone. */
  repo: string;
  /** False while it is being scrubbed. */
  ready: boolean;
  /** The disk space that it takes. */
  bytes: number;
  /** An ISO 8601 time. */
  since: string;
}

export interface Warmed {
  spares: SpareInfo[];
  installs: InstallInfo[];
  warnings: string[];
}
