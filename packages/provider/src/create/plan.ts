import { allOf, CoppiceError, printable, shellWord } from '@coppice/core';
import { branchRef, findCheckouts, isAncestor, listRefs, resolveBranchRef, resolveCommit } from '@coppice/git';
import { deliveryRecords } from '../records/delivery-record.ts';
import type { Hold } from '../run/hold.ts';
import { STASH_REF } from '../run/stashes.ts';
import { findBaselines } from '../snapshot/baseline.ts';
import type { Request } from './request.ts';

/** Where a new worktree's branch begins. */
export interface Plan {
  isNewBranch: boolean;
  start: string;
  /** Where the work of earlier runs on the branch begins; `start` if there were none. */
  baseCommit: string;
  baseline: string | null;
  target: string | null;
  replay: boolean;
  hasStashes: boolean;
}

export async function planBranch(request: Request, hold: Hold): Promise<Plan> {
  const { branch, source, options } = request;
  const refs = await listRefs(source.git, [branchRef(branch), `refs/remotes/*/${branch}`, STASH_REF]);
  const hasStashes = refs.has(STASH_REF);
  const tip = refs.get(branchRef(branch));
  if (tip)
    return { ...(await planContinuation(request, tip)), isNewBranch: false, start: tip, replay: false, hasStashes };

  const { start, target } = await resolveStart(request);
  const remote = [...refs].find(([ref, commit]) => ref.startsWith('refs/remotes/') && commit !== start)?.[0];
  if (remote && options.from === undefined) {
    const name = printable(shellWord(remote.slice('refs/remotes/'.length)));
    hold.warnings.push(
      `This is a new branch at your HEAD, although ${name} exists. To continue that one, pass --from ${name}.`,
    );
  }
  const replay = options.replay ?? options.from === undefined;
  return { isNewBranch: true, start, baseCommit: start, baseline: null, target, replay, hasStashes };
}

export function branchInUse(branch: string, path: string): CoppiceError {
  return new CoppiceError('BRANCH_IN_USE', `${printable(branch)} is checked out in ${path}.`, {
    hint: `Use another branch (--from ${printable(shellWord(branch))} starts it at this one), or switch that checkout away from it.`,
    branch,
    path,
  });
}

async function resolveStart({ source, head, options: { from } }: Request): Promise<Pick<Plan, 'start' | 'target'>> {
  if (from === undefined) return { start: head, target: source.branch && branchRef(source.branch) };
  const [start, target] = from.includes('\0')
    ? []
    : await allOf([resolveCommit(source.git, from), resolveBranchRef(source.git, from)]);
  if (start) return { start, target: target ?? null };
  throw new CoppiceError('INVALID_REF', `"${printable(from)}" names no commit in this repository.`, {
    hint: 'Give a branch, tag or commit. If it is on a remote, fetch it first.',
  });
}

async function planContinuation(
  request: Request,
  tip: string,
): Promise<Pick<Plan, 'baseCommit' | 'baseline' | 'target'>> {
  const { branch, source, head } = request;
  const { clone } = source;
  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (checkout) throw branchInUse(branch, checkout);

  const delivered = deliveryRecords.read(clone, branch);
  if (delivered && (await isAncestor(clone.git, delivered.commit, tip).catch(() => false))) return delivered;
  const [baseline = null] = await findBaselines(clone.git, [tip, '--not', head]);
  return {
    baseCommit: baseline ?? tip,
    baseline,
    target: delivered?.target ?? (source.branch && branchRef(source.branch)),
  };
}
