import { CoppiceError, printable } from '@coppice/core';
import type { Clone } from '../clone/clone.ts';
import { type Hold, holdBriefly, releaseHold } from '../run/hold.ts';
import type { Finding } from '../types/prune.ts';

/** A finding, with its repair if there is one that can lose nothing. A repair may return warnings. */
export interface Problem extends Pick<Finding, 'problem' | 'message' | 'hint' | 'path'> {
  branch?: string;
  repair?: (() => Promise<string[] | undefined> | undefined) | undefined;
}

/** Runs a repair under the branch's lease, and returns its warnings. */
export async function underLease(clone: Clone, branch: string, repair: (hold: Hold) => unknown): Promise<string[]> {
  const hold = holdBriefly(clone, branch, 'coppice doctor');
  if (!hold) throw stillInUse(branch);
  try {
    await repair(hold);
    return hold.warnings;
  } finally {
    releaseHold(hold);
  }
}

export function stillInUse(name: string): CoppiceError {
  return new CoppiceError('WORKTREE_HELD', `A run may still be using ${printable(name)}.`, {
    hint: 'Try again once it has ended.',
  });
}
