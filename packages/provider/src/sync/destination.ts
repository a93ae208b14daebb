import { CoppiceError, invalidArgument, printable, shellWord } from '@coppice/core';
import { branchRef, resolveBranchRef, resolveCommit } from '@coppice/git';
import type { CreateRequest } from '@coppice/store';
import { openTargets } from '../branches/target.ts';

/** What a branch is moved onto. */
export interface Destination {
  name: string;
  commit: string;
  /** The full name of the branch that becomes the target; undefined if the target stays. */
  newTarget: string | undefined;
}

export async function findDestination(
  { source, branch }: CreateRequest,
  onto: string | undefined,
): Promise<Destination> {
  if (onto === undefined) {
    const target = await (await openTargets(source))(branch);
    if (target) return { name: target.name, commit: target.commit, newTarget: undefined };
    throw new CoppiceError(
      'INVALID_REF',
      `${printable(branch)} has no target, and your checkout is on no other branch.`,
      {
        hint: `Name one: \`coppice sync ${printable(shellWord(branch))} --onto <branch>\`.`,
        branch,
      },
    );
  }
  const commit = onto.includes('\0') ? undefined : await resolveCommit(source.git, onto);
  if (!commit) {
    const hint = 'Give --onto a branch, tag or commit. Fetch first if it is on a remote.';
    throw new CoppiceError('INVALID_REF', `"${printable(onto)}" names no commit in this repository.`, { hint });
  }
  const newTarget = await resolveBranchRef(source.git, onto);
  if (newTarget === branchRef(branch))
    throw invalidArgument(
      `${printable(branch)} cannot be moved onto itself.`,
      'Give --onto another branch, or leave it out.',
    );
  return { name: onto, commit, newTarget };
}
