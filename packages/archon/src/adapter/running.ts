import { messageOf } from '@coppice/core';
import { type Found, resumeWorktree, stopCommands } from '@coppice/provider/adapter';
import { ARCHON } from '../common/client.ts';
import { type Held, inTurn, readHeld, release, remember, type Workflows } from './held.ts';

/** One workflow's part in a run. */
export interface RunShare {
  variables: Readonly<Record<string, string>>;
  /** Never throws, since the workflow's own result is what counts. */
  leave(): Promise<void>;
}

/** Begins a run in the worktree. A workflow that finds one of this process there, as a sub-workflow does, shares it. */
export function enterRun({ clone, record }: Found): Promise<RunShare> {
  return inTurn(clone, record.branch, async () => {
    const before = readHeld(clone, record.branch);
    const workflows = before?.workflows ?? (await beginRun({ clone, record }, before));
    workflows.count += 1;
    const leave = (): Promise<void> =>
      inTurn(clone, record.branch, async () => {
        workflows.count -= 1;
        if (workflows.count === 0) await endRun(workflows);
      }).catch((error: unknown) => clone.context.logger.warn({ error: messageOf(error) }, 'could not end the run'));
    return { variables: workflows.equipment.variables, leave };
  });
}

/** `before` is the lease of a provider that was told to keep its own. The run's lease replaces it, and is kept too. */
async function beginRun(worktree: Found, before: Held | undefined): Promise<Workflows> {
  if (before) release(before.run);
  const workflows = { ...(await resumeWorktree(worktree, ARCHON)), count: 0, keepsLease: before !== undefined };
  remember({ run: workflows.run, exclusiveTo: before?.exclusiveTo, workflows });
  return workflows;
}

async function endRun(workflows: Workflows): Promise<void> {
  const { run, keepsLease } = workflows;
  try {
    await stopCommands(workflows);
    for (const warning of run.warnings.splice(0)) run.clone.context.logger.warn({ branch: run.branch }, warning);
  } finally {
    const entry = keepsLease ? readHeld(run.clone, run.branch) : undefined;
    if (entry?.run === run) remember({ run, exclusiveTo: entry.exclusiveTo });
    else release(run);
  }
}
