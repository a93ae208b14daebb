import { findBaselines, type Guess, guessBaseline, refuseBlockingFifos } from '@coppice/capture';
import { allOf, hasCode, printable, shellWord } from '@coppice/core';
import { branchOf, branchRef, describeRefs, findCheckouts, isAncestor } from '@coppice/git';
import {
  branchInUse,
  type CreateRequest,
  deliveryRecords,
  type Hold,
  invalidBranch,
  isUntrusted,
  STASH_REF,
  warnOfIgnoredSettings,
} from '@coppice/store';
import { defaultTarget, resolveStart, warnOfUnusedStart } from './start.ts';

/** Where a new worktree's branch begins. */
export interface Plan {
  isNewBranch: boolean;
  start: string;
  /** Where the work of earlier runs on the branch begins; `start` if there were none. */
  baseCommit: string;
  baseline: string | null;
  target: string | null;
  replay: boolean;
  /** The likely baseline, at which the branch and the files are made straight away. */
  guess?: Guess | undefined;
  hasStashes: boolean;
  untrusted: boolean;
}

export async function planBranch(request: CreateRequest, hold: Hold): Promise<Plan> {
  const { branch, source, options } = request;
  const atHead = [options.from, options.base, options.pr].every((option) => option === undefined);
  const replay = options.replay ?? atHead;
  if (replay && source.top) refuseBlockingFifos(source.top);
  const [guess, refs] = await allOf([
    replay && atHead ? guessBaseline(request, request.head) : undefined,
    describeRefs(source.git, [branchRef(branch), `refs/remotes/*/${branch}`, STASH_REF]),
  ]);
  warnOfIgnoredSettings(request, hold);
  const hasStashes = refs.has(STASH_REF);
  const { oid: tip, target: aliasOf } = refs.get(branchRef(branch)) ?? {};
  if (aliasOf) {
    const other = printable(branchOf(aliasOf) ?? aliasOf);
    throw invalidBranch(branch, `it is a symbolic ref, so a commit on it would move ${other}`, 'Pick another name.');
  }
  if (tip) {
    const earlier = await planContinuation(request, tip);
    const untrusted = options.pr !== undefined || isUntrusted(source.clone, branch);
    warnOfUnusedStart(request, hold, 'branch');
    return { ...earlier, isNewBranch: false, start: tip, replay: false, hasStashes, untrusted };
  }

  const { start, target, untrusted } = await resolveStart(request);
  const remote = [...refs].find(([ref, { oid }]) => ref.startsWith('refs/remotes/') && oid !== start)?.[0];
  if (remote && atHead) {
    const name = printable(shellWord(remote.slice('refs/remotes/'.length)));
    hold.warnings.push(
      `This is a new branch at your HEAD, although ${name} exists. To continue that one, pass --from ${name}.`,
    );
  }
  return { isNewBranch: true, guess, start, baseCommit: start, baseline: null, target, replay, hasStashes, untrusted };
}

async function planContinuation(
  request: CreateRequest,
  tip: string,
): Promise<Pick<Plan, 'baseCommit' | 'baseline' | 'target'>> {
  const { branch, source, head } = request;
  const { clone } = source;
  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (checkout) throw branchInUse(branch, checkout);

  const delivered = deliveryRecords.read(clone, branch);
  const ifPruned = (error: unknown): false => {
    if (hasCode(error, 'GIT_FAILED')) return false;
    throw error;
  };
  if (delivered && (await isAncestor(clone.git, delivered.commit, tip).catch(ifPruned))) return delivered;
  const [baseline = null] = await findBaselines(clone.git, [tip, '--not', head]);
  return {
    baseCommit: baseline ?? tip,
    baseline,
    target: delivered?.target ?? defaultTarget(request),
  };
}
