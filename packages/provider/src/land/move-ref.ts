import { join } from 'node:path';
import { hasCode, isPresent, messageOf, printable } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import { moveRefDurably, proveWork } from '@coppice/store';
import { checkoutBusy, lockedBy } from './checkout.ts';
import type { Advance, Mover, TargetMove } from './job.ts';

/** Moves the target if it is still at `from`. */
export async function moveRef({ clone }: Mover, { branch, from, to }: TargetMove): Promise<Advance> {
  const { git, commonDir } = clone;
  const ref = branchRef(branch);
  if (from === to) return (await readRef(git, ref)) === to ? 'done' : 'again';
  const known = from ? [from] : ['--remotes'];
  try {
    await moveRefDurably(git, { ref, from, to }, 'land', known);
    return 'done';
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED')) throw error;
    const now = (await readRef(git, ref)) ?? null;
    if (now === to) await proveWork(git, { ref, commit: to }, known);
    if (now !== from) return now === to ? 'done' : 'again';
    const lock = join(commonDir, `${ref}.lock`);
    if (isPresent(lock)) return lockedBy(lock);
    return checkoutBusy(`${printable(branch)} could not be moved: ${printable(messageOf(error))}`, 'Mend that.');
  }
}
