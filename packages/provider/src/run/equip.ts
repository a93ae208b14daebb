import { type Environment, identityVariables } from '@coppice/git';
import { RunProcesses } from '@coppice/runtime';
import type { Run } from './hold.ts';

/** What a run has beside its files. */
export interface Equipment {
  /** The variables that Coppice sets. */
  variables: Environment;
  /** The whole environment of the run's processes. */
  env: Environment;
  processes: RunProcesses;
}

export async function equipRun({ clone, runId, branch, record }: Run): Promise<Equipment> {
  const variables = {
    COPPICE_RUN_ID: runId,
    COPPICE_WORKTREE: record.path,
    COPPICE_BRANCH: branch,
    // In the environment an identity is the run's alone. `git config` in a worktree would change the whole clone's.
    ...(record.identity && identityVariables(record.identity)),
  };
  return { variables, env: { ...clone.git.env, ...variables }, processes: new RunProcesses() };
}

/** Comes first in every way of ending a run. `equipment` is missing when it is ended from another process. */
export async function stopRun(_run: Run, equipment: Equipment | undefined): Promise<void> {
  await equipment?.processes.endAll();
}
