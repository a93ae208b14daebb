import { hasCode, realPath } from '@coppice/core';
import type { CreateOptions } from '@coppice/provider';
import {
  createWorktree,
  type Equipment,
  findOwnRecord,
  openSource,
  type Run,
  type Source,
  saveRecord,
  stopRun,
  worktreeRecords,
} from '@coppice/provider/adapter';
import type { IsolatedEnvironment, IsolationRequest } from '../common/types.ts';
import { ADAPTER_COMMAND } from './command.ts';
import { openWorktree, toEnvironment } from './environments.ts';
import { otherClone } from './errors.ts';
import { findForeign, importWorktree } from './foreign.ts';
import { applyIdentity, trackUpstream } from './git-config.ts';
import { canExportVariables, exportVariables, findHost } from './host.ts';
import { type Adapter, findHeld, inTurn, keepHeld, leaseTerm, letGo } from './leases.ts';
import { branchFor, checkIdentity, formerReviewBranch, loadSettings } from './requests.ts';
import { holdDuringSteps, NOT_WRAPPED } from './server.ts';
import { planStart } from './start.ts';

interface Taken {
  run: Run;
  adopted: boolean;
  /** Missing if this process held the worktree already. */
  equipment?: Equipment;
  /** Whether another tool made the worktree. */
  imported?: boolean;
  upstream?: string | undefined;
}

export async function createEnvironment(adapter: Adapter, request: IsolationRequest): Promise<IsolatedEnvironment> {
  const wanted = branchFor(request);
  checkIdentity(request);
  const overrides = await loadSettings(adapter.loadConfig, request.canonicalRepoPath);
  const source = await openSource({ ...adapter.context, overrides }, request.canonicalRepoPath);
  const isFork = request.workflowType === 'pr' && request.isForkPR;
  const branch = await chooseBranch(source, wanted, isFork);
  return inTurn(source.clone, branch, async () => {
    const taken = (await takeExisting(adapter, source, branch)) ?? (await makeNew(adapter, source, request, branch));
    const { run, adopted, imported, upstream } = taken;
    await settle(adapter, taken, async () => {
      if (request.workflowType === 'pr' && !isFork) saveRecord(run, { pullRequest: true });
      if (upstream) await trackUpstream(run, upstream);
      await applyIdentity(run, request);
    });
    if (findHost() === 'server') run.warnings.push(NOT_WRAPPED);
    const metadata = imported ? ({ adopted: true, adoptedFrom: 'branch', request } as const) : { adopted, request };
    return toEnvironment(run.record, metadata, run.warnings.splice(0));
  });
}

export async function adoptEnvironment(adapter: Adapter, path: string): Promise<IsolatedEnvironment | null> {
  const worktree = await openWorktree(adapter.context, path);
  const branch = worktree && (findOwnRecord(worktree)?.branch ?? worktree.branch);
  if (!worktree || !branch) return null;
  const { clone } = worktree;
  const recorded = worktreeRecords.read(clone, branch);
  // The branch's record is that of another worktree, which has since left the branch.
  if (recorded && !findOwnRecord(worktree)) return null;
  const source = await openSource(adapter.context, clone.root);
  return inTurn(clone, branch, async () => {
    const taken = await takeExisting(adapter, source, branch);
    if (!taken) return null;
    await settle(adapter, taken, async () => {});
    return toEnvironment({ ...taken.run.record, path }, { adopted: true }, taken.run.warnings.splice(0));
  });
}

async function chooseBranch({ clone }: Source, wanted: string, isFork: boolean): Promise<string> {
  if (!isFork || worktreeRecords.read(clone, wanted)) return wanted;
  const old = formerReviewBranch(wanted);
  return worktreeRecords.read(clone, old) || (await findForeign(clone, old)) ? old : wanted;
}

async function takeExisting(adapter: Adapter, source: Source, branch: string): Promise<Taken | undefined> {
  const { clone } = source;
  const run = findHeld(adapter, clone, branch, 'use');
  if (run) return { run, adopted: true };
  const foreign = worktreeRecords.read(clone, branch) ? undefined : await findForeign(clone, branch);
  if (foreign) await importWorktree(source, foreign, branch);
  if (!worktreeRecords.read(clone, branch)) return undefined;
  try {
    return { ...(await take(source, { branch, replay: false }, true)), imported: foreign !== undefined };
  } catch (error) {
    if (hasCode(error, 'WORKTREE_MISSING')) return undefined;
    throw error;
  }
}

async function makeNew(adapter: Adapter, source: Source, request: IsolationRequest, branch: string): Promise<Taken> {
  const { options, upstream, warnings = [] } = await planStart(source, request, branch);
  const replay = adapter.replay === true && request.workflowType !== 'pr';
  const taken = await take(source, { ...options, branch, replay }, false).catch(async (error) => {
    const other = hasCode(error, 'PATH_OCCUPIED') ? await openWorktree(adapter.context, error.path) : undefined;
    throw other && other.commonDir !== source.commonDir ? otherClone(realPath(error.path), other.commonDir) : error;
  });
  taken.run.warnings.push(...warnings);
  return { ...taken, upstream };
}

function take({ clone, top }: Source, options: CreateOptions, onlyAdopt: boolean): Promise<Taken> {
  const all = { ...options, repo: top ?? clone.root, command: ADAPTER_COMMAND };
  return createWorktree(clone.context, all, { onlyAdopt });
}

/** Runs the last steps, and then keeps a lease that is new for as long as the provider's term says. */
async function settle(adapter: Adapter, { run, equipment }: Taken, steps: () => Promise<void>): Promise<void> {
  if (!equipment) return steps();
  const term = leaseTerm(adapter);
  const exports = term === 'process' && canExportVariables();
  try {
    // Otherwise no workflow would get this run's ports and folders.
    if (!exports) await stopRun(run, equipment);
    // Archon comes back to a worktree without a word.
    saveRecord(run, { state: 'released' });
    await steps();
  } catch (error) {
    letGo(run);
    throw error;
  }
  if (exports) exportVariables(equipment.variables);
  if (term === 'process') return keepHeld(adapter, run);
  letGo(run);
  if (term === 'steps') await holdDuringSteps(run);
}
