// A server without `holdDuringWorkflows` never says that a workflow is over. The nearest sign is that no process works
// in the worktree any more.
import { messageOf, randomId } from '@coppice/core';
import { readLease } from '@coppice/lease';
import type { Clone } from '@coppice/provider/clone/clone';
import { leaseSlot } from '@coppice/provider/clone/layout';
import type { WorktreeRecord } from '@coppice/provider/records/worktree-record';
import { isInUse } from '@coppice/provider/removal/in-use';
import { holdBranch, type Run } from '@coppice/provider/run/hold';
import { inTurn, letGo, remember } from './leases.ts';

export const NOT_WRAPPED =
  "Workflows in this worktree get no ports, TMPDIR or run id from Coppice, since Archon's executeWorkflow is not " +
  "wrapped in holdDuringWorkflows(). Coppice's docs/archon.md shows the edit.";

const SERVER_COMMAND = "Archon's server";
const LOOK_EVERY_MS = 500;
/** Longer than Archon takes from one step to the next. */
const QUIET_MS = 3000;

/** Sets no lock of git's: Archon deletes a project with a plain `git worktree remove`, maybe before the lease ends. */
export async function holdWhileInUse({ clone, branch, record }: Run): Promise<void> {
  const run = { ...(await holdBranch(clone, branch, { runId: randomId(), command: SERVER_COMMAND })), record };
  remember({ run, exclusiveTo: undefined });
  let lastUse = performance.now();
  const look = async (): Promise<void> => {
    if (run.lease.isHeld() && isInUse(record.path)) lastUse = performance.now();
    if (performance.now() - lastUse < QUIET_MS) lookLater();
    else await inTurn(clone, branch, async () => letGo(run));
  };
  const warn = (error: unknown): void => clone.context.logger.warn({ error: messageOf(error) }, 'could not let go');
  const lookLater = (): unknown => setTimeout(() => look().catch(warn), LOOK_EVERY_MS).unref();
  lookLater();
}

/** In seconds: how long to wait for a server whose workflow has just ended. Zero for any other holder. */
export function timeToLetGo(clone: Clone, { branch, path }: WorktreeRecord): number {
  const isServers = readLease(leaseSlot(clone, branch))?.holder.command === SERVER_COMMAND;
  return isServers && !isInUse(path) ? (2 * QUIET_MS) / 1000 : 0;
}
