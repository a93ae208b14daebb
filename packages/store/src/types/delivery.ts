import type { CoppiceError } from '@coppice/core';
import type { Removed } from './worktree.ts';

/** What became of several worktrees or branches. One that fails does not stop the others. */
export interface Discarded {
  discarded: Removed[];
  /** `target` is the name as it was given. */
  failed: { target: string; error: CoppiceError }[];
  /** About the call itself. Each of `discarded` has its own. */
  warnings: string[];
}
