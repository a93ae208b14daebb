import { isPresent, messageOf } from '@coppice/core';
import {
  type Clone,
  createWorktree,
  type Started,
  saveRecord,
  stopRun,
  type WorktreeRecord,
} from '@coppice/provider/adapter';
import { ADAPTER_COMMAND } from './command.ts';
import { type Held, inTurn, letGo, readHeld, remember, type Workflows } from './leases.ts';

/** One workflow's part in a run. */
export interface Stay {
  variables: Readonly<Record<string, string>>;
  /** Never throws, since the workflow's own result is what counts. */
  leave(): Promise<void>;
}

/** Begins a run in the worktree. A workflow that finds one of this process there, as a sub-workflow does, shares it. */
export function enterRun(clone: Clone, record: WorktreeRecord): Promise<Stay> {
  return inTurn(clone, record.branch, async () => {
    const before = readHeld(clone, record.branch);
    const workflows = before?.workflows ?? (await beginRun(clone, record, before));
    workflows.count += 1;
    const leave = (): Promise<void> =>
      inTurn(clone, record.branch, async () => {
        workflows.count -= 1;
        if (workflows.count === 0) await endRun(workflows);
      }).catch((error: unknown) => clone.context.logger.warn({ error: messageOf(error) }, 'could not end the run'));
    return { variables: workflows.equipment.variables, leave };
  });
}

/** Adopts the worktree for a new run, with the settings of the checkout that it was made from. */
export async function adoptForRun(clone: Clone, { branch, source }: WorktreeRecord): Promise<Started> {
  const repo = source && isPresent(source) ? source : clone.root;
  const options = { repo, branch, replay: false, command: ADAPTER_COMMAND };
  const started = await createWorktree(clone.context, options, { onlyAdopt: true });
  try {
    // If Archon is killed it can resume the workflow, so the worktree must not then count as abandoned.
    saveRecord(started.run, { state: 'released' });
  } catch (error) {
    letGo(started.run);
    throw error;
  }
  return started;
}

/** `before` is the lease of a provider that was told to keep its own. The run's takes its place, for good. */
async function beginRun(clone: Clone, record: WorktreeRecord, before: Held | undefined): Promise<Workflows> {
  if (before) letGo(before.run);
  const { run, equipment } = await adoptForRun(clone, record);
  const workflows = { run, equipment, count: 0, keepsLease: before !== undefined };
  remember({ run, exclusiveTo: before?.exclusiveTo, workflows });
  return workflows;
}

async function endRun({ run, equipment, keepsLease }: Workflows): Promise<void> {
  try {
    await stopRun(run, equipment);
    for (const warning of run.warnings.splice(0)) run.clone.context.logger.warn({ branch: run.branch }, warning);
    if (run.lease.isHeld()) saveRecord(run, { usedAt: new Date().toISOString() });
  } finally {
    const entry = keepsLease ? readHeld(run.clone, run.branch) : undefined;
    if (entry?.run === run) remember({ run, exclusiveTo: entry.exclusiveTo });
    else letGo(run);
  }
}
