import { findBaselines, type Guess, guessBaseline, isAncestorIfPresent, refuseBlockingFifos } from '@coppice/capture';
import { allOf, CoppiceError, printable, shellWord } from '@coppice/core';
import { branchOf, branchRef, describeRefs, findCheckouts, resolveBranchRef, resolveCommit } from '@coppice/git';
import {
  branchInUse,
  type CreateRequest,
  chooseRemote,
  deliveryRecords,
  fetchBranch,
  fetchPullRequest,
  type Hold,
  invalidBranch,
  isSourceUntrusted,
  isUntrusted,
  openRemote,
  STASH_REF,
  trackingRef,
  warnOfIgnoredSettings,
} from '@coppice/store';

/** What earlier runs on a branch have left. */
interface EarlierWork {
  /** Where their work begins; the branch's start if there were none. */
  baseCommit: string;
  baseline: string | null;
  /** The full name of the branch that the work is meant for. */
  target: string | null;
}

/** Where a new worktree's branch begins. */
export interface Plan extends EarlierWork {
  isNewBranch: boolean;
  start: string;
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

  const { start, target, untrusted } = request.start ?? (await resolveStart(request));
  const remote = [...refs].find(([ref, { oid }]) => ref.startsWith('refs/remotes/') && oid !== start)?.[0];
  if (remote && atHead) {
    const name = printable(shellWord(remote.slice('refs/remotes/'.length)));
    hold.warnings.push(
      `This is a new branch at your HEAD, although ${name} exists. To continue that one, pass --from ${name}.`,
    );
  }
  return { isNewBranch: true, guess, start, baseCommit: start, baseline: null, target, replay, hasStashes, untrusted };
}

async function planContinuation(request: CreateRequest, tip: string): Promise<EarlierWork> {
  const { branch, source, head } = request;
  const { clone } = source;
  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (checkout) throw branchInUse(branch, checkout);

  const delivered = deliveryRecords.read(clone, branch);
  if (delivered && (await isAncestorIfPresent(clone.git, delivered.commit, tip))) return delivered;
  const [baseline = null] = await findBaselines(clone.git, [tip, '--not', head]);
  return { baseCommit: baseline ?? tip, baseline, target: delivered?.target ?? defaultTarget(request) };
}

type Start = Pick<Plan, 'start' | 'target' | 'untrusted'>;

/** A new branch begins at the first that is given of `from`, `pr` and `base`, or else at the source's HEAD. */
export async function resolveStart(request: CreateRequest): Promise<Start> {
  const { source, head, options } = request;
  const fetched = await fetchStart(request);
  const inherited = request.untrusted || isSourceUntrusted(source);
  if (options.from === undefined) {
    if (!fetched) return { start: head, target: defaultTarget(request), untrusted: inherited };
    return { ...fetched, untrusted: fetched.untrusted || (inherited && options.replay === true) };
  }
  const { from } = options;
  const [commit, ref] = from.includes('\0')
    ? []
    : await allOf([resolveCommit(source.git, from), resolveBranchRef(source.git, from)]);
  if (!commit) {
    const hint = 'Give a branch, tag or commit. --base fetches a branch from a remote.';
    throw new CoppiceError('INVALID_REF', `"${printable(from)}" names no commit in this repository.`, { hint });
  }
  const branch = ref && branchOf(ref);
  return {
    start: commit,
    target: fetched?.target ?? ref ?? configuredTarget(request),
    untrusted: fetched?.untrusted || inherited || (!!branch && isUntrusted(source.clone, branch)),
  };
}

function defaultTarget(request: CreateRequest): string | null {
  return request.source.branch ? branchRef(request.source.branch) : configuredTarget(request);
}

export function warnOfUnusedStart({ options }: CreateRequest, hold: Hold, kind: 'branch' | 'worktree'): void {
  const start = options.pr === undefined ? options.base : `pull request ${options.pr}`;
  // `from` comes first, and has a warning of its own.
  if (start === undefined || options.from !== undefined) return;
  hold.warnings.push(`${describeContinued(hold, kind)}, so ${printable(start)} was not fetched.`);
}

export function describeContinued({ branch }: Hold, kind: 'branch' | 'worktree'): string {
  return `The ${kind} for ${printable(branch)} exists and is continued as it is`;
}

async function fetchStart(request: CreateRequest): Promise<Start | undefined> {
  const { source, config, gitConfig, options } = request;
  const { pr } = options;
  if (options.base === undefined && pr === undefined) return undefined;
  const remote = openRemote(source.clone, gitConfig, { ...options, remote: options.remote ?? config.remote });
  const name = options.base === 'HEAD' ? (config.baseBranch ?? 'HEAD') : options.base;
  const base = name === undefined ? undefined : await fetchBranch(remote, name);
  if (pr === undefined) return base && { start: base.commit, target: base.ref, untrusted: false };
  return { start: await fetchPullRequest(remote, pr), target: base?.ref ?? configuredTarget(request), untrusted: true };
}

function configuredTarget({ config, gitConfig, options }: CreateRequest): string | null {
  if (config.baseBranch === undefined) return null;
  const remote = chooseRemote(gitConfig, options.remote ?? config.remote);
  return remote === undefined ? branchRef(config.baseBranch) : trackingRef(remote, config.baseBranch);
}
