import type { ExecResult, HeldLock } from '@coppice/runtime';
import {
  type AdoptOptions,
  type Applied,
  type ApplyOptions,
  type AttachOptions,
  type BranchInfo,
  type ByNameOptions,
  type Checkpointed,
  type CheckpointOptions,
  type Context,
  type CreateOptions,
  createContext,
  type DeliveredBranch,
  type DestroyOptions,
  type Diagnosis,
  type Diff,
  type DiffOptions,
  type DiffStat,
  type Discarded,
  type DoctorOptions,
  type EndingOptions,
  type ExecInRunOptions,
  type FinalizeOptions,
  type Initialized,
  type InstallInfo,
  type Landing,
  type LandOptions,
  type ListedCheckpoint,
  type ListOptions,
  type ListPublishedOptions,
  type LockOptions,
  type Logs,
  type LogsOptions,
  type LongCallOptions,
  listBranches,
  type Outcome,
  type ProviderOptions,
  type Pruned,
  type PruneOptions,
  type PublishedRun,
  type Released,
  type Removed,
  type Renewed,
  type RenewOptions,
  type RepoOptions,
  type RestoreByNameOptions,
  type Restored,
  type RunInfo,
  type SpareInfo,
  type Status,
  type StatusOptions,
  type Stopped,
  type Synced,
  type SyncOptions,
  type Waited,
  type WaitOptions,
  type Warmed,
  type WarmOptions,
  type Worktree,
  type WorktreeInfo,
} from '@coppice/store';
import { applyBranch } from './apply/apply.ts';
import { readLogs } from './background/logs.ts';
import { stopByName } from './background/stop.ts';
import { waitForRuns } from './background/wait.ts';
import { checkAhead } from './branches/publish.ts';
import { call, callMethod, checkOptions } from './calls.ts';
import { checkpointByName, listCheckpointsByName, pushTimedCheckpoint } from './checkpoints/checkpoint.ts';
import { listPublished } from './checkpoints/published.ts';
import { restoreByName } from './checkpoints/restore-by-name.ts';
import { adoptByName } from './create/by-name.ts';
import { warmPool } from './create/warm.ts';
import { diagnose } from './doctor/doctor.ts';
import { discardByName, finalizeByName, releaseByName } from './end/by-name.ts';
import { discardOneOrMany } from './end/discard-many.ts';
import { attachByName } from './engines/attach.ts';
import { createRun } from './engines/create.ts';
import { renewByName } from './engines/renew.ts';
import { execInRun } from './equipment/join.ts';
import { withSharedLock } from './equipment/shared-lock.ts';
import { initialize } from './init/init.ts';
import { afterKilledLanding } from './land/finish.ts';
import { landBranches } from './land/land.ts';
import { type Method, warnOfUnknownOptions } from './method-options.ts';
import { describeInstalls } from './pool/installs/cache.ts';
import { describeSpares } from './pool/spare-folders.ts';
import { prune } from './prune/prune.ts';
import { diffBranch, measureDiff } from './query/diff.ts';
import { checkHealth, findPath, getWorktree, identifyRun } from './query/inspect.ts';
import { chooseClones, describeWorktrees } from './query/list.ts';
import { listDelivered } from './query/list-delivered.ts';
import { readStatusOfRuns } from './status/status.ts';
import { syncBranch } from './sync/sync.ts';
import { openHandle } from './worktree.ts';

/** Holds no state of its own: any number of providers, in any number of processes, may serve one clone. */
export class WorktreeProvider {
  readonly #context: Context;

  constructor(options: ProviderOptions = {}) {
    checkOptions(options);
    this.#context = createContext(options);
    warnOfUnknownOptions(this.#context, 'WorktreeProvider', options);
  }

  /** Gives a run its worktree, new or adopted, and holds it until the run is ended. */
  create(options: CreateOptions = {}): Promise<Worktree> {
    const create = async (): Promise<Worktree> => openHandle(await createRun(this.#context, options));
    return call(options, () => afterKilledLanding(this.#context, 'create', options, create));
  }

  /** As `create()`, for a worktree that must exist. Here and below, `target` is its branch or its path. */
  adopt(target: string, options: AdoptOptions = {}): Promise<Worktree> {
    return call(options, async () => openHandle(await adoptByName(this.#context, target, options)));
  }

  /** Another handle on a run that has not been ended, from any process. Its processes and its other handles go on. */
  attach(target: string, options: AttachOptions): Promise<Worktree> {
    const given = options ?? {};
    return this.#call('attach', given, async () => openHandle(await attachByName(this.#context, target, given)));
  }

  /** Starts a run's `ttl` again. */
  renew(target: string, options: RenewOptions = {}): Promise<Renewed> {
    return this.#call('renew', options, () => renewByName(this.#context, target, options));
  }

  finalize(target: string, options: ByNameOptions & FinalizeOptions = {}): Promise<Outcome> {
    return this.#call('finalize', options, () => finalizeByName(this.#context, target, options));
  }

  /** Fails as a later `finalize()` with these options would at its start, so that a mistake need not cost a run. */
  checkFinalize(options: FinalizeOptions & Pick<CreateOptions, 'repo' | 'branch'>): Promise<void> {
    return this.#call('checkFinalize', options, () => checkAhead(this.#context, options));
  }

  release(target: string, options: ByNameOptions = {}): Promise<Released> {
    return this.#call('release', options, () => releaseByName(this.#context, target, options));
  }

  discard(targets: readonly string[], options?: ByNameOptions & EndingOptions): Promise<Discarded>;
  discard(target: string, options?: ByNameOptions & EndingOptions): Promise<Removed>;
  discard(target: string | readonly string[], options: ByNameOptions & EndingOptions = {}): Promise<unknown> {
    return this.#call('discard', options, () => discardOneOrMany(this.#context, target, options));
  }

  /** Removes a worktree and leaves its commits on the branch. Uncommitted work is refused, or saved with `force`. */
  destroy(target: string, options: DestroyOptions = {}): Promise<Removed> {
    return this.#call('destroy', options, () =>
      discardByName(this.#context, target, { ...options, keepBranch: true, onlyIfClean: !options.force }),
    );
  }

  list(options: ListOptions = {}): Promise<WorktreeInfo[]> {
    return this.#call('list', options, () => describeWorktrees(this.#context, options));
  }

  /** Live and finished runs, and which would conflict with their target or each other. Changes nothing. */
  status(options: StatusOptions = {}): Promise<Status> {
    return this.#call('status', options, () => readStatusOfRuns(this.#context, options));
  }

  /** Null if Coppice has no such worktree. */
  get(target: string, options: Omit<ListOptions, 'all'> = {}): Promise<WorktreeInfo | null> {
    return this.#call('get', options, () => getWorktree(this.#context, target, options));
  }

  /** Whether the worktree is whole, belongs to its clone and works with git. */
  healthCheck(target: string, options: RepoOptions = {}): Promise<boolean> {
    return this.#call('healthCheck', options, () => checkHealth(this.#context, target, options.repo));
  }

  /** Removes what is no longer needed and holds no work, and gives a reason for all that it removes or keeps. */
  prune(options: PruneOptions = {}): Promise<Pruned> {
    return this.#call('prune', options, () => prune(this.#context, options));
  }

  /** Explains what is wrong with git, the home or the clone. With `fix` it repairs what is safe to. */
  doctor(options: DoctorOptions = {}): Promise<Diagnosis> {
    return this.#call('doctor', options, () => diagnose(this.#context, options));
  }

  /** The folder of a worktree. Fails if there is none. */
  path(target: string, options: RepoOptions = {}): Promise<string> {
    return this.#call('path', options, () => findPath(this.#context, target, options.repo));
  }

  /** The branches that finished runs left. `discard()` takes them too. */
  listDelivered(options: ListOptions = {}): Promise<DeliveredBranch[]> {
    return this.#call('listDelivered', options, () => listDelivered(this.#context, options));
  }

  /** Every branch that the clone knows, by name, as for completion. */
  listBranches(options: RepoOptions = {}): Promise<BranchInfo[]> {
    return this.#call('listBranches', options, () => listBranches(this.#context, options.repo));
  }

  /** The work on a branch without its baseline, and with what is uncommitted in its worktree if it has one. */
  diff(target: string, options: DiffOptions = {}): Promise<Diff> {
    return this.#call('diff', options, () => diffBranch(this.#context, target, options));
  }

  /** Merges that work into the files of the checkout at `repo`, wholly or not at all. Its index and HEAD stay. */
  apply(target: string, options: ApplyOptions = {}): Promise<Applied> {
    return this.#call('apply', options, () => applyBranch(this.#context, target, options));
  }

  /** Moves a run's own commits onto today's target and baseline. On a conflict it changes nothing, unless `resolve` settles it. */
  sync(target: string, options: SyncOptions = {}): Promise<Synced> {
    return this.#call('sync', options, () => syncBranch(this.#context, target, options, openHandle));
  }

  /** Puts each branch's own commits on its target, if they pass the check there, and removes the branch. */
  land(branches: string | readonly string[], options: LandOptions = {}): Promise<Landing> {
    return this.#call('land', options, () => landBranches(this.#context, branches, options));
  }

  /** The output of a run that was started with `--background`, also after it has ended. */
  logs(target: string, options: LogsOptions = {}): Promise<Logs> {
    return this.#call('logs', options, () => readLogs(this.#context, target, options));
  }

  /** Waits until each of these background runs has ended. One that failed is in the result, and is no failure here. */
  wait(targets: string | readonly string[], options: WaitOptions = {}): Promise<Waited> {
    return this.#call('wait', options, () => waitForRuns(this.#context, targets, options));
  }

  /** Ends a background run's command, so that the run delivers its work. Any other run is finalized. */
  stop(target: string, options: ByNameOptions & LongCallOptions = {}): Promise<Stopped> {
    return this.#call('stop', options, () => stopByName(this.#context, target, options));
  }

  /** Records a worktree's commits and files as they are now. It takes no lease, and a run may go on working there. */
  checkpoint(target: string, options: CheckpointOptions & RepoOptions = {}): Promise<Checkpointed> {
    return this.#call('checkpoint', options, () => checkpointByName(this.#context, target, options));
  }

  /** A branch's checkpoints, oldest first, also after its run has ended. */
  listCheckpoints(target: string, options: RepoOptions = {}): Promise<ListedCheckpoint[]> {
    return this.#call('listCheckpoints', options, () => listCheckpointsByName(this.#context, target, options.repo));
  }

  /** The runs that a remote has for `takeOver`. It fetches them. */
  listPublished(options: ListPublishedOptions = {}): Promise<PublishedRun[]> {
    return this.#call('listPublished', options, () => listPublished(this.#context, options));
  }

  /** Takes a worktree back to a checkpoint, after making one of what is there. Refuses one that a process holds. */
  restore(target: string, options: RestoreByNameOptions = {}): Promise<Restored> {
    return this.#call('restore', options, () => restoreByName(this.#context, target, options));
  }

  /** The run whose worktree holds `repo`, or else the current directory. */
  whoami(options: RepoOptions = {}): Promise<RunInfo> {
    return this.#call('whoami', options, () => identifyRun(this.#context, options.repo));
  }

  /** Runs a program in a worktree's latest run, with its environment and in its sandbox. It takes no lease. */
  exec(
    target: string,
    file: string,
    args: readonly string[] = [],
    options: ExecInRunOptions = {},
  ): Promise<ExecResult> {
    return call(options, () => execInRun(this.#context, [target, file, args], options, pushTimedCheckpoint));
  }

  /** Runs `step` while no one else on this machine holds the lock `name`. It may take the same lock again. */
  async withLock<T>(name: string, step: (lock: HeldLock) => T | Promise<T>, options: LockOptions = {}): Promise<T> {
    checkOptions(options);
    warnOfUnknownOptions(this.#context, 'withLock', options);
    return withSharedLock(this.#context, name, step, options);
  }

  /** Writes a `.coppice.yaml` that fits the checkout. It never overwrites one. */
  init(options: RepoOptions = {}): Promise<Initialized> {
    return this.#call('init', options, () => initialize(this.#context, options));
  }

  /** Checks out spares ahead of time. A create turns one into its worktree by changing only what differs. */
  warm(options: WarmOptions = {}): Promise<Warmed> {
    return this.#call('warm', options, () => warmPool(this.#context, options));
  }

  listInstalls(options: Omit<ListOptions, 'details'> = {}): Promise<InstallInfo[]> {
    return this.#call('listInstalls', options, async () =>
      (await chooseClones(this.#context, options)).flatMap(describeInstalls),
    );
  }

  listSpares(options: Omit<ListOptions, 'details'> = {}): Promise<SpareInfo[]> {
    return this.#call('listSpares', options, async () =>
      (await chooseClones(this.#context, options)).flatMap(describeSpares),
    );
  }

  /** The size of the change between two commits, such as an outcome's `baseCommit` and `commit`. */
  diffStat(from: string, to: string, options: RepoOptions = {}): Promise<DiffStat> {
    return this.#call('diffStat', options, () => measureDiff(this.#context, from, to, options.repo));
  }

  #call<Result>(method: Method, options: object, step: () => Promise<Result>): Promise<Result> {
    return callMethod(this.#context, method, options, step);
  }
}
