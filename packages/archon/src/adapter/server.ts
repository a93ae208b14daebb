// A server without `holdDuringWorkflows` never says when a workflow runs. So the adapter watches for its steps: child
// processes of the server that work in the worktree.
import { isInside, isPresent, listFolder, messageOf } from '@coppice/core';
import { askSystem, readProc, readProcLink } from '@coppice/processes';
import {
  type Clone,
  type Found,
  holdIdleWorktree,
  isFromClient,
  type Run,
  readHolder,
} from '@coppice/provider/adapter';
import { ARCHON_SERVER } from '../common/client.ts';
import { inTurn, readHeld, release, remember } from './held.ts';

export const NOT_WRAPPED =
  "Workflows in this worktree get no ports, TMPDIR or run id from Coppice, since Archon's executeWorkflow is not " +
  "wrapped in holdDuringWorkflows(). Coppice's docs/archon.md shows the edit.";

const LOOK_EVERY_MS = 500;
/** The lease is kept this long after a step, so that it lasts until the next. */
const QUIET_MS = 3000;

interface Watched extends Found {
  lastStepAt: number;
  /** Set while the lease is held. */
  run?: Run | undefined;
}

/** By path. */
const watched = new Map<string, Watched>();
let isLooking = false;

/** Holds the worktree now, and again whenever a step works in it, until it is gone. */
export async function holdDuringSteps({ clone, record }: Run): Promise<void> {
  const worktree = { clone, record, lastStepAt: performance.now() };
  watched.set(record.path, worktree);
  if (!isLooking) lookLater();
  await updateLease(worktree);
}

/** A server whose workflow has just ended still holds the worktree for a moment. No other holder is waited for. */
export function secondsToWaitForServer(clone: Clone, branch: string): number {
  const holder = readHolder(clone, branch);
  return holder && isFromClient(holder, ARCHON_SERVER) ? (2 * QUIET_MS) / 1000 : 0;
}

function lookLater(): void {
  isLooking = watched.size > 0;
  if (isLooking) setTimeout(look, LOOK_EVERY_MS).unref();
}

async function look(): Promise<void> {
  const folders = listChildFolders();
  for (const [path, worktree] of watched) {
    const { clone, record } = worktree;
    if (folders.some((folder) => isInside(path, folder))) worktree.lastStepAt = performance.now();
    await inTurn(clone, record.branch, () => updateLease(worktree)).catch((error: unknown) =>
      clone.context.logger.warn({ path, error: messageOf(error) }, 'could not follow the steps in a worktree'),
    );
  }
  lookLater();
}

/** Sets no lock of git's: Archon deletes a project with a plain `git worktree remove`, maybe before the lease ends. */
async function updateLease(worktree: Watched): Promise<void> {
  const { clone, record, run } = worktree;
  const { branch, path } = record;
  const isGone = !isPresent(path);
  if (isGone && watched.get(path) === worktree) watched.delete(path);
  if (isGone || performance.now() - worktree.lastStepAt >= QUIET_MS) {
    worktree.run = undefined;
    if (run) release(run);
    return;
  }
  if (readHeld(clone, branch)) return;
  worktree.run = await holdIdleWorktree(clone, ARCHON_SERVER, branch, { inUse: false });
  if (worktree.run) remember({ run: worktree.run });
}

/** The current directories of this process's children. What a finished step left running is no longer among them. */
function listChildFolders(): string[] {
  if (process.platform === 'linux') {
    const pids = listFolder('/proc/self/task').flatMap(
      (id) => readProc(`self/task/${id}/children`).match(/\d+/g) ?? [],
    );
    return pids.flatMap((pid) => readProcLink(`${pid}/cwd`) || []);
  }
  const pids = askSystem('/usr/bin/pgrep', ['-P', String(process.pid)]).match(/\d+/g);
  const fields = pids ? askSystem('/usr/sbin/lsof', ['-a', '-d', 'cwd', '-Fn', '-p', pids.join(',')]) : '';
  return fields.split('\n').flatMap((line) => (line.startsWith('n') ? [line.slice(1)] : []));
}
