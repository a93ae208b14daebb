import { resolve } from 'node:path';
import { findBaselines } from '@coppice/capture';
import {
  CoppiceError,
  hasCode,
  invalidArgument,
  isPresent,
  listNames,
  messageOf,
  parseDuration,
  printable,
  shellWord,
} from '@coppice/core';
import {
  type Connection,
  type Git,
  type GitConfig,
  listCommits,
  listRemotes,
  type PushFailure,
  pushBranch,
  readConfig,
} from '@coppice/git';
import {
  type Clone,
  chooseRemote,
  type DeliveryRecord,
  deliveryRecords,
  type FinalizeOptions,
  findTrustedCheckout,
  gitIn,
  type Outcome,
  openClone,
  openSource,
  type PublishedRecord,
  publishedRecords,
  type RepoOptions,
  readMark,
  worktreeRecords,
} from '@coppice/store';
import { addressOf, listClaimRemotes } from './claim-remote.ts';
import type { HeldDelivery } from './delivered.ts';
import { type FenceFailure, fencedOff, removeFences, withFenceLock } from './fence.ts';

/** Longer than for a fetch: a pre-push hook may run tests and print nothing. */
const DEFAULT_TIMEOUT = '2m';

export interface PushRemote extends Connection {
  /** `remote` without a password or token, for messages and results. */
  label: string;
  /** The name under which the clone tracks its branches. A URL may have none. */
  trackedAs: string | undefined;
  /** Whether `--push` can name it. A URL can only come from the config. */
  hasName: boolean;
  /** The same for all names of one URL. */
  address: string;
}

/** `repo` is the folder that the push was asked for in. Without it, the checkout that the run was started from. */
export type PushOptions = FinalizeOptions & RepoOptions;

/** Finds the remote that `push` means, as `git push` would on that branch. Asks nothing of it. */
export async function openPushRemote(
  clone: Clone,
  branch: string | undefined,
  { push, pushTimeout = DEFAULT_TIMEOUT, signal, repo }: PushOptions,
): Promise<PushRemote> {
  const silenceMs = parseDuration(pushTimeout, 'pushTimeout') || Number.POSITIVE_INFINITY;
  const git = await choosePushingCheckout(clone, branch, repo);
  const config = await readConfig(git);
  const configured = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`]
    .map((key) => config.get(key))
    .find((name) => name && name !== '.');
  const claim = branch === undefined ? undefined : publishedRecords.read(clone, branch);
  const names = claim ? listClaimRemotes(config, claim) : [];
  const [publishedOn] = names;
  if (claim && publishedOn === undefined) throw remoteIsGone(claim);
  const named = push === true ? (publishedOn ?? configured) : String(push);
  const known = chooseRemote(config, named);
  const remote = known ?? (push === true && named && isDestination(git, config, named) ? named : undefined);
  if (remote === undefined) throw noRemote(listRemotes(config), named);
  if (claim && publishedOn !== undefined && !names.includes(remote))
    throw publishedElsewhere(claim.branch, publishedOn);
  const label = remote.replace(/^(https?:\/\/)[^/]*@/i, '$1');
  const trackedAs = known ?? listRemotes(config).find((name) => config.get(`remote.${name}.url`) === remote);
  return {
    git: { ...git, signal },
    remote,
    silenceMs,
    label,
    trackedAs,
    hasName: known !== undefined,
    address: addressOf(config, remote),
  };
}

/**
 * Each checkout can have its own remote to push to and its own hooks. The branch's own worktree is gone by the time of
 * the push, and the hooks in a pull request's are not to be run.
 */
async function choosePushingCheckout(clone: Clone, branch: string | undefined, repo: string | undefined): Promise<Git> {
  const record = branch === undefined ? undefined : worktreeRecords.read(clone, branch);
  for (const folder of [repo, record?.source]) {
    if (!folder || !(await openClone(clone.context, folder))) continue;
    const source = await openSource(clone.context, folder);
    const isLeaving = record !== undefined && readMark(source.gitDir) === record.id;
    const checkout = source.commonDir === clone.commonDir && !isLeaving && (await findTrustedCheckout(source));
    if (checkout) return gitIn(clone, checkout);
  }
  return clone.root === clone.commonDir ? clone.git : gitIn(clone, clone.root);
}

/** A URL, a path, or a remote that has only a `pushurl`. Any other word is the name of a remote that is gone. */
function isDestination({ cwd }: Git, config: GitConfig, value: string): boolean {
  return /[:/\\]/.test(value) || config.has(`remote.${value}.pushurl`) || isPresent(resolve(cwd, value));
}

/** Returns the remote's name. Whatever fails, the local branch stays, and the error has the outcome. */
export async function pushDelivered(
  held: HeldDelivery,
  connection: PushRemote,
  outcome: Outcome,
  options: FinalizeOptions,
): Promise<string> {
  const { label: remote, trackedAs, hasName } = connection;
  const [name, where] = [held.branch, remote].map((word) => printable(shellWord(word)));
  const pushFlag = hasName ? `--push ${where}` : '--push';
  const again = `coppice finalize ${name} ${pushFlag}`;
  const { commit, baseCommit, baseline, warnings } = outcome;
  const facts = { branch: held.branch, commit, baseCommit, baseline, remote, warnings };
  const failed = (why: string, hint: string, refused = true, cause?: unknown): CoppiceError => {
    const message = `The work is delivered on ${name}, but was not pushed to ${where}: ${why}`;
    const details = { hint, cause, refused, ...facts };
    return new CoppiceError(hasCode(cause, 'CANCELLED') ? 'CANCELLED' : 'PUSH_FAILED', message, details);
  };

  const risk = options.pushBaseline
    ? undefined
    : await findBaselineRisk(held.clone, { ...held.delivered, tip: held.tip }, trackedAs);
  if (risk === 'possible') {
    const unpublished = trackedAs ? ` --not --remotes=${printable(shellWord(trackedAs))}` : '';
    throw failed(
      'its history was rewritten, so its commits may hold uncommitted work of yours that began as a baseline.',
      `Look through \`git log -p ${name}${unpublished}\`. If all of that may be published, \`${again} --push-baseline\` pushes it.`,
    );
  }
  if (risk === 'certain') {
    const without = options.withoutBaseline ? '' : `\`${again} --without-baseline\` pushes the run's work alone. `;
    throw failed(
      'that would publish uncommitted work of yours, which the branch holds as a baseline.',
      `${without}\`${again} --push-baseline\` publishes all of it.`,
    );
  }
  const failure = await pushPastFence(held, connection).catch((cause: unknown) => {
    throw failed(messageOf(cause), `\`${again}\` tries again.`, false, cause);
  });
  if (!failure) return remote;
  if (failure.kind === 'lost') throw fencedOff(held.branch, remote, facts);
  const hints: Partial<Record<PushFailure['kind'], string>> = {
    behind:
      `${where} has other commits on that branch, and Coppice never forces. Take them in with ` +
      `\`coppice run --branch ${name} ${pushFlag} -- git pull --no-rebase --no-edit ${where} ${name}\`.`,
    silent: `Check the network, or raise --push-timeout for a slow hook. Then \`${again}\` tries again.`,
  };
  const otherwise = `Mend that; Coppice shows no prompt for a password. Then \`${again}\` tries again.`;
  throw failed(failure.said, hints[failure.kind] ?? otherwise, failure.isRefusal ?? false);
}

/** The branch of a published run moves only together with the deletion of its fence. */
function pushPastFence({ clone, branch, tip }: HeldDelivery, remote: PushRemote): Promise<FenceFailure | undefined> {
  if (!publishedRecords.read(clone, branch)) return pushBranch(remote, branch);
  return withFenceLock(clone, branch, remote.git.signal, () =>
    removeFences(clone, remote, [branch], { branch, commit: tip }),
  );
}

/** `published` is a commit whose history the remote has, although no branch of it shows that. */
type Outgoing = Pick<DeliveryRecord, 'baseline' | 'baselineMixedIn'> & { tip: string; published?: string | undefined };

/** Whether the push would publish a baseline that the remote lacks: this run's, an earlier run's or a parent run's. */
export async function findBaselineRisk(
  clone: Clone,
  { tip, baseline, baselineMixedIn, published }: Outgoing,
  remote?: string,
): Promise<'certain' | 'possible' | undefined> {
  const { git } = clone;
  const lacking = ['--not', ...(remote ? [`--remotes=${remote}/*`] : []), ...(published ? [published] : [])];
  if ((await findBaselines(git, ['--ignore-missing', tip, ...lacking])).length > 0) return 'certain';
  // Rewording or squashing the recorded one takes its trailer away and leaves its content.
  const unpublished = baseline ? await listCommits(git, ['--ignore-missing', '-1', baseline, ...lacking]) : [];
  if (baselineMixedIn || unpublished.length > 0) return 'possible';
  // The branch may have been started from one to which that happened.
  const others = deliveryRecords.list(clone).records;
  const tainted = new Set(others.map((other) => (other.baselineMixedIn ? other.commit : other.baseline)));
  const outgoing = await listCommits(git, ['--ignore-missing', tip, ...lacking]);
  return outgoing.some(({ commit }) => tainted.has(commit)) ? 'possible' : undefined;
}

function publishedElsewhere(branch: string, remote: string): CoppiceError {
  const where = printable(shellWord(remote));
  const message = `The run on ${printable(branch)} is published on ${where}, and a push elsewhere could not check that it still holds it.`;
  return invalidArgument(message, `Give --push ${where}, or finalize it without --push first.`);
}

function remoteIsGone({ branch, remote }: PublishedRecord): CoppiceError {
  const [name, where] = [branch, remote].map((word) => printable(shellWord(word)));
  return new CoppiceError('NO_REMOTE', `The run on ${name} is published on ${where}, which this clone no longer has.`, {
    hint: `Add it again with \`git remote add ${where} URL\`, or go on in a new run with --fork ${name}.`,
  });
}

function noRemote(remotes: readonly string[], named: string | undefined): CoppiceError {
  const fault = named === undefined ? 'no remote that it pushes to' : `no remote "${printable(named)}"`;
  const wayOut =
    remotes.length > 0 ? `Name one after --push: ${listNames(remotes)}.` : 'Add one with `git remote add origin URL`.';
  return new CoppiceError('NO_REMOTE', `This clone has ${fault}.`, {
    hint: named === undefined ? wayOut : `${wayOut} A command to run goes after --.`,
  });
}
