import type { Duration, LongCallOptions, RepoOptions } from './common.ts';
import type { ScriptCommand } from './settings.ts';

export interface LandOptions extends RepoOptions, LongCallOptions {
  /** The branch to land on. Default: the one that each run started from. */
  onto?: string;
  /** Must pass on the tree that would land. False runs none. Default: the setting `land.check`. */
  check?: string | ScriptCommand[] | false;
  /** Fails a check that takes longer, with its install and setup. 0 is no limit. Default: the setting `land.checkTimeout`. */
  checkTimeout?: Duration;
  /** Makes one commit of each branch. */
  squash?: boolean;
  /** The message of that commit, and of any commit that Coppice made for the run. Default: the task or the branch. */
  message?: string;
  /** Checks the branches together, and halves a group that fails. */
  batch?: boolean;
  /** Pushes the target, never by force: to the remote of this name, or with true to the one that the user pushes to. */
  push?: boolean | string;
  /** How long a push and its hook may print nothing. Default: 2 minutes; 0 is no limit. */
  pushTimeout?: Duration;
  /** Lands a branch even if it undoes commits that its run did not make. */
  allowUndo?: boolean;
  /** Says what would land. It changes nothing, and runs no check. */
  dryRun?: boolean;
}

/** docs/landing.md explains each. Later releases may add reasons. */
export type SkipReason =
  | 'check-failed'
  | 'checkout-busy'
  | 'checkout-conflict'
  | 'conflict'
  | 'empty'
  | 'held'
  | 'needs-baseline'
  | 'no-target'
  | 'not-found'
  | 'not-ready'
  | 'push-failed'
  | 'taken-over'
  | 'target-moving'
  | 'undoes-commits';

export interface LandedBranch {
  branch: string;
  /** The target's commit that ends the branch's work. In a dry run no such commit is kept. */
  commit: string;
  /** The target. */
  onto: string;
  /** How many commits the target gained: 0 if it had the work already. */
  commits: number;
  /** Whether the branch is gone. A warning says why one stays. */
  removed: boolean;
  /** That warning, as the landing's `warnings` has it. */
  warning?: string;
}

export interface SkippedBranch {
  branch: string;
  reason: SkipReason;
  files: string[];
  message: string;
  /** What to do next. */
  hint: string;
  /** The file that has the output of a failed check, for seven days. */
  log: string | null;
  /** The last lines of that output. */
  output: string[];
}

export interface Landing {
  landed: LandedBranch[];
  skipped: SkippedBranch[];
  /** How many times the check ran. */
  checks: number;
  /** The remote that a target was pushed to. */
  pushedTo: string | null;
  dryRun: boolean;
  warnings: string[];
}
