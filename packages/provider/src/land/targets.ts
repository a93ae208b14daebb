import { CoppiceError, invalidArgument, printable } from '@coppice/core';
import { branchOf, branchRef, describeRefs, findBranchNameFault, readLocalName } from '@coppice/git';
import { deliveryRecords, suggestBranch, worktreeRecords } from '@coppice/store';
import { openTargets, type Target } from '../branches/target.ts';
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
    const target = await targetOf(listParents(job, branch, branches).at(-1) ?? branch);
    return target && toLocal(target);
  };
}

/** The runs among `branches` that `branch` began on, nearest first. It follows them to their target. */
export function listParents({ clone }: LandJob, branch: string, branches: readonly string[]): string[] {
  const recordOf = (name: string) => worktreeRecords.read(clone, name) ?? deliveryRecords.read(clone, name);
  const chain = [branch];
  for (let record = recordOf(branch); record?.target; ) {
    const parent = branchOf(record.target);
    record = parent && branches.includes(parent) && !chain.includes(parent) ? recordOf(parent) : undefined;
    if (record) chain.push(record.branch);
  }
  return chain.slice(1);
}

/** Keeps the order that was given, except that a branch comes after those that it began on. */
export function putParentsFirst<T extends { branch: string; parents: string[] }>(works: readonly T[]): T[] {
  const named = (branch: string): T[] => works.filter((work) => work.branch === branch);
  return [...new Set(works.flatMap((work) => [...work.parents.toReversed().flatMap(named), work]))];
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
  if (ref && listed) return toLocal({ ref, name, commit: listed.oid, local: await readLocalName(git, ref) });
  const suggestion = await suggestBranch(clone, name, ['local', 'remote', 'delivered']);
  throw new CoppiceError('INVALID_REF', `This clone has no branch "${printable(name)}" to land on.${suggestion}`, {
    hint: 'Give --onto the name of a branch. `git branch --all` lists them.',
  });
}
