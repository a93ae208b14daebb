// Every workflow that Archon starts or resumes, from its command or its server, goes through one function. Wrapping it
// makes each of them a run of Coppice's: held from its first step to its last, and with an environment of its own.

import { invalidArgument, messageOf } from '@coppice/core';
import {
  type Context,
  createContext,
  type Found,
  isFromClient,
  openWorktree,
  readHolder,
  reportNotices,
  resumeWorktree,
  stopCommands,
} from '@coppice/provider/adapter';
import { ARCHON } from '../common/client.ts';
import type { AdapterOptions } from '../common/types.ts';
import { withArchonErrors } from './errors.ts';
import { type Held, inTurn, readHeld, release, remember, type Workflows } from './held.ts';
import { noteWrapped } from './host.ts';

interface Dependencies {
  loadConfig(folder: string): Promise<{ envVars?: Record<string, string> }>;
  store: { failWorkflowRun(id: string, why: string): Promise<void> };
}

/** The arguments of Archon's `executeWorkflow`, as far as they matter here. */
type Call = [
  dependencies: Dependencies,
  platform: unknown,
  conversation: unknown,
  folder: string,
  workflow: unknown,
  message: unknown,
  conversationRow: unknown,
  options?: { preCreatedRun?: { id: string } },
];

/** Wraps Archon's `executeWorkflow`. A workflow in a folder that is not the adapter's runs as it would without it. */
export function holdDuringWorkflows<Execute extends (...call: never[]) => Promise<unknown>>(
  execute: Execute,
  options: Pick<AdapterOptions, 'home' | 'logger'> = {},
): Execute {
  if (typeof execute !== 'function') throw notExecuteWorkflow();
  noteWrapped();
  const wrapped = async (...call: Call): Promise<unknown> => {
    const [dependencies, ...rest] = call;
    const folder = call[3];
    if (typeof dependencies?.loadConfig !== 'function' || typeof folder !== 'string') throw notExecuteWorkflow();
    const context = createContext(options);
    const share = await withArchonErrors('adopt', () => enter(context, folder)).catch(async (error: unknown) => {
      await failRun(context, call, error);
      throw error;
    });
    try {
      const given = share ? withVariables(dependencies, folder, share.variables) : dependencies;
      return await execute(...([given, ...rest] as never[]));
    } finally {
      await share?.leave();
    }
  };
  return wrapped as unknown as Execute;
}

async function enter(context: Context, folder: string): Promise<RunShare | undefined> {
  const { clone, record } = (await openWorktree(context, folder)) ?? {};
  if (!clone || !record) return undefined;
  // An Archon that a run has started, as `coppice archon` does, is covered by that run's lease.
  const outer = process.env.COPPICE_RUN_ID;
  if (outer && readHolder(clone, record.branch)?.runId === outer) return undefined;
  // After a `coppice run` on one of Archon's branches, the record no longer names Archon.
  return isFromClient(record, ARCHON) || record.branch.startsWith('archon/') ? enterRun({ clone, record }) : undefined;
}

/** Archon gives its config's `envVars` to every step. It hands `dependencies` on to workflows in other folders. */
function withVariables(dependencies: Dependencies, folder: string, variables: RunShare['variables']): Dependencies {
  return {
    ...dependencies,
    async loadConfig(asked) {
      const config = await dependencies.loadConfig(asked);
      return asked === folder ? { ...config, envVars: { ...config.envVars, ...variables } } : config;
    },
  };
}

/** Archon has marked a resumed run as running by now, and could never resume it again if it stayed so. */
async function failRun({ logger }: Context, call: Call, cause: unknown): Promise<void> {
  const id = call[7]?.preCreatedRun?.id;
  if (id === undefined) return;
  await call[0].store
    .failWorkflowRun(id, messageOf(cause))
    .catch((error: unknown) => logger.warn({ id, error: messageOf(error) }, "could not mark Archon's run as failed"));
}

function notExecuteWorkflow(): Error {
  return invalidArgument(
    "holdDuringWorkflows() wraps Archon's executeWorkflow(deps, platform, conversationId, cwd, …), and met another.",
    'docs/archon.md shows the edit, and names the version of Archon that it fits.',
  );
}

/** One workflow's part in a run. */
export interface RunShare {
  variables: Readonly<Record<string, string>>;
  /** Never throws, since the workflow's own result is what counts. */
  leave(): Promise<void>;
}

/** Begins a run in the worktree. A workflow that finds one of this process there, as a sub-workflow does, shares it. */
function enterRun({ clone, record }: Found): Promise<RunShare> {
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
    const changes = await reportNotices(run);
    if (changes.sourceChanges.length + changes.sharedChanges.length > 0)
      run.clone.context.logger.info({ branch: run.branch, ...changes }, 'changed outside the worktree meanwhile');
    for (const warning of run.warnings.splice(0)) run.clone.context.logger.warn({ branch: run.branch }, warning);
  } finally {
    const entry = keepsLease ? readHeld(run.clone, run.branch) : undefined;
    if (entry?.run === run) remember({ run, exclusiveTo: entry.exclusiveTo });
    else release(run);
  }
}
