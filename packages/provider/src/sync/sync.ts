import { CoppiceError, invalidArgument, isPresent, printable, shellWord } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import {
  type Context,
  type CreateRequest,
  deliveryRecords,
  findOwnRecord,
  findWorktree,
  type Hold,
  holdBranch,
  isUntrusted,
  openSource,
  type Synced,
  type SyncOptions,
  suggestBranch,
} from '@coppice/store';
import { prepareRequest } from '../create/request.ts';
import { endByDiscard } from '../end/endings.ts';
import { withHold } from '../equipment/with-hold.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { carryOut } from './carry-out.ts';
import { findDestination } from './destination.ts';
import { syncConflict } from './explain.ts';
import { planSync, type Stop, type SyncJob, warnOfPlan } from './plan.ts';
import { findResolution, forgetResolutions } from './resolutions.ts';
import { type OpenHandle, resolveConflicts, SYNC_CLIENT } from './resolve.ts';
import { readDelivered, readReleased } from './subject.ts';

/** The target or the user's work may change while a conflict is being settled, and bring another. */
const MOST_ROUNDS = 5;

/** Moves a run's own commits onto today's target and baseline, wholly or not at all. */
export async function syncBranch(
  context: Context,
  name: string,
  options: SyncOptions,
  openHandle: OpenHandle,
): Promise<Synced> {
  checkOptions(options);
  const warnings: string[] = [];
  for (let round = 1; ; round++) {
    const request = await prepareSync(context, name, options);
    const hold = await holdToSync(request);
    const result = await withHold(hold, () => trySync(request, hold, options));
    if (!result) continue;
    if (!('stop' in result)) return { ...result, warnings: [...new Set([...warnings, ...result.warnings])] };
    if (!options.resolve || round > MOST_ROUNDS) throw await syncConflict(result.job, result.stop, options);
    warnings.push(...(await resolveConflicts(result.job, options, openHandle)));
  }
}

/** Undefined if it had first to remove the worktree of a sync that was killed. */
async function trySync(
  request: CreateRequest,
  hold: Hold,
  options: SyncOptions,
): Promise<Synced | { job: SyncJob; stop: Stop } | undefined> {
  const { clone, branch, warnings } = hold;
  const worktree = await recoverWorktree(hold);
  const tip = await readRef(clone.git, branchRef(branch));
  if (worktree?.run.record.client === SYNC_CLIENT && tip === worktree.run.record.initialCommit)
    return endByDiscard(worktree, {}).then(() => undefined);
  const subject = worktree
    ? await readReleased(worktree, options.signal)
    : tip && (await readDelivered(hold, request, tip));
  if (!subject) throw await notARun(request);

  const destination = await findDestination(request, options.onto);
  const replay = options.replay ?? (subject.madeBranch && !isUntrusted(clone, branch));
  const job = { request, hold, subject, destination, replay };
  const plan = await planSync(job, (stop) => findResolution(hold, 'resolved', stop));
  if ('stop' in plan) return { job, stop: plan.stop };
  const savedRef = await carryOut(job, plan);
  await forgetResolutions(hold);
  if (savedRef) await warnOfPlan(job, plan, savedRef);
  const baseline = plan.baseline?.commit ?? null;
  const where = { onto: destination.name, savedRef, path: worktree?.run.record.path ?? null };
  return { branch, baseCommit: baseline ?? plan.start, commit: plan.commit, baseline, ...where, warnings };
}

/** The uncommitted work is that of the checkout at `repo`, unless that is the branch's own worktree. */
async function prepareSync(
  context: Context,
  name: string,
  { repo, signal, onProgress }: SyncOptions,
): Promise<CreateRequest> {
  const found = await findWorktree(context, name, repo);
  const here = await openSource(context, repo);
  const branch = found?.record.branch ?? name;
  const isElsewhere =
    found && (found.clone.commonDir !== here.commonDir || findOwnRecord(here)?.id === found.record.id);
  const origin = found && [found.record.source].find((top) => top && top !== found.record.path && isPresent(top));
  const checkout = isElsewhere ? (origin ?? found.clone.root) : repo;
  const request = await prepareRequest(context, {
    repo: checkout,
    branch,
    command: 'coppice sync',
    signal,
    onProgress,
  });
  if (!found && !deliveryRecords.read(here.clone, branch)) throw await notARun(request);
  return request;
}

async function holdToSync({ source, branch, runId, command }: CreateRequest): Promise<Hold> {
  try {
    return await holdBranch(source.clone, branch, { runId, command });
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code !== 'WORKTREE_HELD') throw error;
    const hint = `Sync it once that run has ended. If it is over, \`coppice release ${printable(shellWord(branch))}\` frees it.`;
    throw new CoppiceError('WORKTREE_HELD', error.message, { hint, branch, holder: error.holder });
  }
}

async function notARun({ source, branch }: CreateRequest): Promise<CoppiceError> {
  const suggestion = await suggestBranch(source.clone, branch, ['worktree', 'delivered']);
  return new CoppiceError(
    'INVALID_REF',
    `No run has a worktree or a delivered branch "${printable(branch)}".${suggestion}`,
    {
      hint: '`coppice status` shows the runs. Use `git rebase` for a branch of your own.',
      branch,
    },
  );
}

function checkOptions({ onto, resolve }: SyncOptions): void {
  if (onto !== undefined && (typeof onto !== 'string' || onto === ''))
    throw invalidArgument('onto must name a branch, tag or commit.', 'Leave it out to use the target.');
  const isCommand = Array.isArray(resolve) && Boolean(resolve[0]) && resolve.every((word) => typeof word === 'string');
  if (resolve !== undefined && !isCommand && typeof resolve !== 'function')
    throw invalidArgument(
      'resolve must be a program with its arguments, or a function.',
      "Give it as in ['my-agent', 'Settle the conflicts'].",
    );
}
