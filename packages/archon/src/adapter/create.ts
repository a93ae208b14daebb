import { hasCode, realPath } from '@coppice/core';
import {
  configureWorktree,
  hasWorktree,
  openSource,
  openWorktree,
  type Run,
  type Source,
  type Started,
  startWorktree,
  stopCommands,
  takeOverWorktree,
} from '@coppice/provider/adapter';
import { ARCHON } from '../common/client.ts';
import type { IsolatedEnvironment, IsolationRequest } from '../common/types.ts';
import { toEnvironment } from './environments.ts';
import { otherClone } from './errors.ts';
import { type Adapter, findHeld, inTurn, leaseTerm, release, remember } from './held.ts';
import { canExportVariables, exportVariables, findHost } from './host.ts';
import { branchFor, checkIdentity, formerReviewBranch, loadSettings, planStart } from './requests.ts';
import { holdDuringSteps, NOT_WRAPPED } from './server.ts';

/** It has no equipment if this process held the worktree already. */
type Taken = (Started | { run: Run; adopted: true }) & { imported?: boolean; upstream?: string | undefined };

export async function createEnvironment(adapter: Adapter, request: IsolationRequest): Promise<IsolatedEnvironment> {
  const wanted = branchFor(request);
  checkIdentity(request);
  const overrides = await loadSettings(adapter.loadConfig, request.canonicalRepoPath);
  const source = await openSource({ ...adapter.context, overrides }, request.canonicalRepoPath);
  const isFork = request.workflowType === 'pr' && request.isForkPR;
  const branch = isFork ? await chooseReviewBranch(source, wanted) : wanted;
  return inTurn(source.clone, branch, async () => {
    const taken = (await takeExisting(adapter, source, branch)) ?? (await makeNew(adapter, source, request, branch));
    const { run, adopted, imported, upstream } = taken;
    const pullRequest = request.workflowType === 'pr' && !isFork;
    await holdForTerm(adapter, taken, () =>
      configureWorktree(run, { pullRequest, upstream, identity: request.gitIdentity }),
    );
    if (findHost() === 'server') run.warnings.push(NOT_WRAPPED);
    const metadata = imported ? ({ adopted: true, adoptedFrom: 'branch', request } as const) : { adopted, request };
    return toEnvironment(run.record, metadata, run.warnings.splice(0));
  });
}

export async function adoptEnvironment(adapter: Adapter, path: string): Promise<IsolatedEnvironment | null> {
  const worktree = await openWorktree(adapter.context, path);
  const branch = worktree?.record?.branch ?? worktree?.branch;
  if (!worktree || !branch) return null;
  const { clone, record } = worktree;
  // The branch's record is that of another worktree, which has since left the branch.
  if (!record && (await hasWorktree(clone, branch)) === 'own') return null;
  const source = await openSource(adapter.context, clone.root);
  return inTurn(clone, branch, async () => {
    const taken = await takeExisting(adapter, source, branch);
    if (!taken) return null;
    await holdForTerm(adapter, taken);
    return toEnvironment({ ...taken.run.record, path }, { adopted: true }, taken.run.warnings.splice(0));
  });
}

async function chooseReviewBranch({ clone }: Source, wanted: string): Promise<string> {
  const former = formerReviewBranch(wanted);
  return (await hasWorktree(clone, wanted)) !== 'own' && (await hasWorktree(clone, former)) ? former : wanted;
}

async function takeExisting(adapter: Adapter, source: Source, branch: string): Promise<Taken | undefined> {
  const run = findHeld(adapter, source.clone, branch, 'use');
  return run ? { run, adopted: true } : takeOverWorktree(source, ARCHON, branch);
}

async function makeNew(adapter: Adapter, source: Source, request: IsolationRequest, branch: string): Promise<Taken> {
  const { clone, top } = source;
  const { options, upstream, warnings = [] } = await planStart(source, request, branch);
  const replay = adapter.replay === true && request.workflowType !== 'pr';
  const all = { ...options, repo: top ?? clone.root, branch, replay };
  const started = await startWorktree(clone, ARCHON, all).catch(async (error) => {
    const other = hasCode(error, 'PATH_OCCUPIED') ? await openWorktree(adapter.context, error.path) : undefined;
    throw other && other.commonDir !== source.commonDir ? otherClone(realPath(error.path), other.commonDir) : error;
  });
  started.run.warnings.push(...warnings);
  return { ...started, upstream };
}

/** Runs the last step, and then keeps a lease that is new for as long as the provider's term says. */
async function holdForTerm(adapter: Adapter, taken: Taken, lastStep?: () => Promise<void>): Promise<void> {
  if (!('equipment' in taken)) return lastStep?.();
  const { run, equipment } = taken;
  const term = leaseTerm(adapter);
  const exports = term === 'process' && canExportVariables();
  try {
    // Without its variables, no workflow would get this run's ports and folders.
    if (!exports) await stopCommands(taken);
    await lastStep?.();
  } catch (error) {
    release(run);
    throw error;
  }
  if (exports) exportVariables(equipment.variables);
  if (term === 'process') return remember({ run, exclusiveTo: adapter.exclusive ? adapter : undefined });
  release(run);
  if (term === 'steps') await holdDuringSteps(run);
}
