// What an adapter needs to know when its client starts the run's commands itself.
import { withTemporaryFolder } from '@coppice/core';
import { branchRef, indexHasPath, listIgnoredPaths } from '@coppice/git';
import {
  deliveryRecords,
  type Found,
  findTrustedCheckout,
  gitIn,
  isLockedByUser,
  loadConfig,
  locateWorktree,
  type Source,
  worktreeRecords,
} from '@coppice/store';
import { readEquipment, runFolder } from '../equipment/equipment.ts';
import { readRunVariables } from '../equipment/run-variables.ts';
import { inspectContents } from '../prune/contents.ts';
import { decideByContents } from '../prune/decide.ts';

export interface RunEnvironment {
  /** The variables that Coppice set for the run. */
  variables: Record<string, string>;
  /** A private folder outside the worktree for the adapter's files. It lasts for this run. */
  folder: string;
}

/** For the worktree's latest run. */
export function readRunEnvironment(found: Found): RunEnvironment | undefined {
  const given = readEquipment(found);
  const variables = given && readRunVariables(given);
  return given && variables && { variables, folder: runFolder(given) };
}

/** Whether a run on `branch` would get a sandbox: by the settings, or because its worktree has had one. */
export async function needsSandbox(source: Source, branch: string): Promise<boolean> {
  if (worktreeRecords.read(source.clone, branch)?.sandboxed) return true;
  return (await loadConfig(source.clone.context, await findTrustedCheckout(source))).sandbox.enabled;
}

/** Whether `prune` would drop the worktree, had it been abandoned. */
export async function hasNoWork({ clone, record }: Found): Promise<boolean> {
  const place = locateWorktree(clone, record);
  if (place.kind !== 'present' || record.state === 'preserved' || isLockedByUser(place.gitDir)) return false;
  const contents = await withTemporaryFolder((folder) =>
    inspectContents({ merged: false, scratch: () => folder, signal: undefined }, clone, record, place),
  );
  return decideByContents('abandoned', contents, { merged: false, olderThanMs: null }).action === 'drop';
}

/** Whether another worktree's run was started from this one, or other work, delivered or not, is meant for its branch. */
export function hasDependents({ clone, record }: Found): boolean {
  const isOther = ({ branch }: { branch: string }): boolean => branch !== record.branch;
  const worktrees = worktreeRecords.list(clone).records.filter(isOther);
  const deliveries = deliveryRecords.list(clone).records.filter(isOther);
  return (
    worktrees.some(({ source }) => source === record.path) ||
    [...worktrees, ...deliveries].some(({ target }) => target === branchRef(record.branch))
  );
}

/** How git treats `path` in one of the clone's checkouts. The file need not exist. */
export async function readTracking(
  { clone }: Source,
  checkout: string,
  path: string,
): Promise<'tracked' | 'ignored' | 'untracked'> {
  const git = gitIn(clone, checkout);
  if (await indexHasPath(git, path)) return 'tracked';
  return (await listIgnoredPaths(git, [path])).length > 0 ? 'ignored' : 'untracked';
}
