import { relative } from 'node:path';
import { type Replay, recordPreparedFiles } from '@coppice/capture';
import { allOf, CoppiceError, type OnFailure, printable, throwIfAborted, withRollback } from '@coppice/core';
import type { LeaseStatus } from '@coppice/lease';
import { describeEndedProcesses } from '@coppice/processes';
import {
  type Context,
  type CreateOptions,
  type CreateRequest,
  clearScratch,
  dependsOnCheckout,
  type HandleFacts,
  type Hold,
  holdBranch,
  type Installed,
  type PresentWorktree,
  pinStashes,
  type Run,
  releaseHold,
  rememberClone,
  saveRecord,
} from '@coppice/store';
import { checkpointAdopted } from '../checkpoints/checkpoint.ts';
import { type Fork, finishFork, inheritBase, readFork } from '../checkpoints/fork.ts';
import { equipRun } from '../equipment/equip.ts';
import { type Equipment, listLiveRuns } from '../equipment/equipment.ts';
import { saveHandleFacts } from '../equipment/handle-facts.ts';
import { withRedirectedVariables } from '../equipment/redirect.ts';
import { leaveSandboxGit, saveSandboxGit } from '../equipment/sandbox-git.ts';
import { stopRun } from '../equipment/stop.ts';
import { hintAtInit } from '../init/hint.ts';
import { reportNotices } from '../notices/notices.ts';
import { noteStart } from '../notices/start.ts';
import { noteDemand } from '../pool/demand.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { clearStaleWorktrees, mayRevoke } from '../recovery/stale-worktrees.ts';
import { adoptWorktree } from './adopt.ts';
import { type Attempt, withAttempts } from './attempts.ts';
import { warnIfBehind } from './behind.ts';
import { copyIgnoredFiles } from './copy/copy.ts';
import { startEarly } from './early-checkout.ts';
import { type Discard, meetExisting } from './existing.ts';
import { enterSubfolder } from './folder.ts';
import { runCheckoutHook, runSetup, warnOfAbsentHooks } from './hooks.ts';
import { installDependencies } from './install/install.ts';
import { warnOfOutwardLinks } from './outward-links.ts';
import { planBranchOrFork, settleForkRequest, warnOfUnusedFork } from './plan-fork.ts';
import { populateWorktree } from './populate.ts';
import { beginRecord, carrySettings, registerWorktree } from './register.ts';
import { replaySource, skipReplay } from './replay.ts';
import { prepareRequest } from './request.ts';
import { linkSiblings } from './siblings.ts';
import { isFencedHolder, meetTakeOver, prepareTakeOver, settleClaim } from './take-over.ts';

/** A run that is ready to start. */
export interface Started {
  run: Run;
  equipment: Equipment;
  replay: Replay;
  adopted: boolean;
  installed: Installed;
  cwd: string;
  facts: HandleFacts;
}

export type Prepared = Omit<Started, 'installed' | 'cwd' | 'facts'> & {
  request: CreateRequest;
  fork?: Fork & { gitDir: string };
};

interface Mode extends Pick<CreateRequest, 'client' | 'untrusted'> {
  onlyAdopt?: boolean;
  /** The id that all tries with one key share. The caller has made sure that no earlier try is still at work. */
  sharedId?: string | undefined;
  /** Needed for `ifExists: 'fresh'`. */
  discard?: Discard;
}

export async function createWorktree(
  context: Context,
  options: CreateOptions,
  { onlyAdopt = false, sharedId, discard, ...caller }: Mode = {},
): Promise<Started> {
  const asked = { ...(await prepareRequest(context, options, sharedId)), ...caller };
  const { source, branch, runId, command } = asked;
  const takeOver = await prepareTakeOver(asked);
  const mayReplace = (status: LeaseStatus): boolean =>
    status.holder.runId === sharedId || isFencedHolder(takeOver, status) || mayRevoke(source.clone, branch, status);
  const hold = await holdBranch(source.clone, branch, { runId, command, mayReplace }, options);
  return withRollback(context.logger, async (onFailure) => {
    onFailure(() => releaseHold(hold));
    options.onProgress?.({ step: 'start', message: 'Starting the run', run: { branch, runId } });
    rememberClone(source.clone);
    await clearStaleWorktrees(hold);
    const meeting = { request: await settleForkRequest(asked), hold, existing: await recoverWorktree(hold), onFailure };
    const taken = takeOver && (await meetTakeOver(meeting, takeOver, discard));
    const { request: settled, existing } = taken ?? (await meetExisting(meeting, discard));
    if (onlyAdopt && !existing) {
      const hint = 'Create it anew.';
      throw new CoppiceError('WORKTREE_MISSING', `The worktree for ${printable(branch)} is gone.`, { hint, branch });
    }
    const prepared = existing
      ? await continueWorktree(settled, existing, onFailure)
      : await makeWorktree(settled, hold, onFailure);
    prepared.run.warnings.push(
      ...linkSiblings(source.clone, prepared.request.config, source.top, prepared.run.record.path),
    );
    await prepared.equipment.runner.confinement?.open(asked.handOver && { ownerPid: asked.handOver.owner?.pid });
    noteDemand(source.clone, prepared.request.config.pool, () => listLiveRuns(source.clone).length);
    const installed = await withRedirectedVariables(prepared, async () => {
      const how = await installDependencies(prepared);
      await runSetup(prepared, onFailure);
      return how;
    });
    const { request, fork, ...started } = prepared;
    warnOfOutwardLinks(request, started.run, started.adopted);
    if (fork) await finishFork(started.run, fork);
    const cwd = enterSubfolder(started.run, source.subfolder);
    warnOfAbsentHooks(request, started.run);
    if (started.adopted || !started.run.record.madeBranch) await warnIfBehind(request, started.run);
    if (!started.adopted && caller.client === undefined) hintAtInit(request, started.run);
    throwIfAborted(options.signal);
    await settleClaim(request, started.run, { claim: taken?.claim, forkOf: fork?.state.note.branch }, onFailure);
    const facts = { ...describeStart(prepared, installed, cwd), takenOver: taken?.claim.takenOver };
    saveHandleFacts(started.equipment.given, facts);
    markReady(request, started.run);
    return { ...started, installed, cwd, facts };
  });
}

export async function makeWorktree(asked: CreateRequest, hold: Hold, onFailure: OnFailure): Promise<Prepared> {
  const prepared = await withAttempts(asked, hold, onFailure, (attempt, undo) => makeCheckout(attempt, hold, undo));
  const { request, run, equipment, replay } = prepared;
  await noteStart(request, run, equipment.given, replay);
  await copyIgnoredFiles(request, run);
  if (await runCheckoutHook(prepared)) await recordPreparedFiles(run);
  return prepared;
}

async function makeCheckout(attempt: Attempt, hold: Hold, onFailure: OnFailure): Promise<Prepared> {
  const { request } = attempt;
  const plan = await planBranchOrFork(request, hold);
  if (plan.guess) attempt.usesSnapshot = true;
  const run = beginRecord(request, hold, plan, onFailure);
  if (plan.parent?.sandboxed) saveRecord(run, { sandboxed: true });
  const registered = registerWorktree(request, run);
  const equip = (): Promise<Equipment> => equipRun(request, run, onFailure);
  const carried =
    dependsOnCheckout(request.gitConfig) && registered.then((gitDir) => carrySettings(request, run, gitDir));
  const [fork, replay, gitDir, earlyStart, equipment] = await allOf([
    plan.parent && readFork(request, run, plan.parent),
    replaySource(request, run, plan),
    registered,
    startEarly({ request, run, plan, registered }, onFailure),
    carried ? carried.then(equip) : equip(),
  ]);
  if (replay.baseline) attempt.usesSnapshot = true;
  // A fork's files do not come from the source's HEAD, so none of the source's may stand in for them.
  const filling = fork ? { ...request, head: fork.state.commit } : request;
  await populateWorktree(filling, run, { gitDir, replay: fork?.replay ?? replay, ...earlyStart });
  if (fork) await inheritBase(run, fork);
  if (plan.hasStashes) await pinStashes(run);
  return { request, run, equipment, replay, adopted: false, fork: fork && { ...fork, gitDir } };
}

async function continueWorktree(
  request: CreateRequest,
  existing: PresentWorktree,
  onFailure: OnFailure,
): Promise<Prepared> {
  const { run } = existing;
  warnOfUnusedFork(request, run, 'worktree');
  run.warnings.push(...describeEndedProcesses((await stopRun(run, undefined)).endedProcesses));
  await (request.options.sandbox === false ? leaveSandboxGit : saveSandboxGit)(run);
  if (run.record.state === 'active') await reportNotices(run);
  await checkpointAdopted(existing, request.options.signal);
  adoptWorktree(request, existing, onFailure);
  const [replay] = await allOf([
    skipReplay(request, run, 'worktree'),
    pinStashes(run),
    carrySettings(request, run, existing.gitDir),
  ]);
  const equipment = await equipRun(request, run, onFailure);
  await noteStart(request, run, equipment.given, replay);
  return { request, run, equipment, replay, adopted: true };
}

function describeStart({ run, replay, adopted }: Prepared, installed: Installed, cwd: string): HandleFacts {
  const { sourceDirty, untrackedCount } = replay;
  const replayed = replay.changes.map(({ path, status }) => ({ path, status }));
  const { runId, warnings, record } = run;
  return {
    runId,
    subfolder: relative(record.path, cwd),
    adopted,
    installed,
    sourceDirty,
    replayed,
    untrackedCount,
    warnings,
  };
}

function markReady({ handOver }: CreateRequest, run: Run): void {
  clearScratch(run);
  saveRecord(run, { phase: 'ready', starting: undefined, dropBranchAt: null });
  // After `ready`: a half-made worktree is only cleared once its holder has died, and a new holder might never.
  if (handOver) run.lease.handOver(handOver);
  run.clone.context.logger.info({ runId: run.runId, branch: run.branch, path: run.record.path }, 'worktree ready');
}
