import { CoppiceError, invalidArgument, printable } from '@coppice/core';
import { branchRef, describeRefs, findBranchNameFault } from '@coppice/git';
import { suggestBranch } from '@coppice/store';
import { localName, openTargets, type Target } from '../branches/target.ts';
import type { LandJob } from './job.ts';

type LocalTarget = { branch: string; upstream: string | undefined };

/** Returns the function that says which local branch each of `branches` lands on. */
export async function chooseTargets(
  job: LandJob,
  branches: readonly string[],
): Promise<(branch: string) => Promise<LocalTarget | undefined>> {
  const { onto } = job.options;
  if (onto !== undefined) {
    const named = await readNamedTarget(job, onto);
    if (!branches.includes(named.branch)) return async () => named;
    throw invalidArgument(`${printable(named.branch)} cannot land on itself.`, 'Name another branch with --onto.');
  }
  const targetOf = await openTargets(job.source);
  return async (branch) => {
    let target = await targetOf(branch);
    // A branch that began on another of these follows that one to its target.
    for (let hops = 0; target && branches.includes(target.local); hops++) {
      target = hops < branches.length ? await targetOf(target.local) : undefined;
    }
    return target && toLocal(target);
  };
}

function toLocal({ ref, local, commit }: Target): LocalTarget {
  return { branch: local, upstream: ref === branchRef(local) ? undefined : commit };
}

async function readNamedTarget({ clone, git }: LandJob, name: string): Promise<LocalTarget> {
  const [local, remote] = [branchRef(name), `refs/remotes/${name}`];
  const refs = findBranchNameFault(name) ? undefined : await describeRefs(git, [local, remote]);
  // Moving a symbolic ref would replace it with a plain one.
  const [ref, listed] =
    [local, remote].flatMap((one) =>
      refs?.has(one) ? [[refs.get(one)?.target || one, refs.get(one)] as const] : [],
    )[0] ?? [];
  if (ref && listed) return toLocal({ ref, name, commit: listed.oid, local: localName(ref) });
  const suggestion = await suggestBranch(clone, name, ['local', 'remote', 'delivered']);
  throw new CoppiceError('INVALID_REF', `This clone has no branch "${printable(name)}" to land on.${suggestion}`, {
    hint: 'Give --onto the name of a branch. `git branch --all` lists them.',
  });
}
