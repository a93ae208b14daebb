// Archon exits with 0 for a run that is paused as for one that is done, so only its list of runs tells them apart.
import * as z from 'zod/mini';
import { askArchon, type Place } from './program.ts';

const runSchema = z.object({
  id: z.string(),
  workflow_name: z.string(),
  status: z.string(),
  working_path: z.nullish(z.string()),
  /** Set for the run of a `workflow:` node. */
  parent_run_id: z.nullish(z.string()),
  /** Renewed when the run is resumed. */
  started_at: z.nullish(z.string()),
});

const listSchema = z.object({
  runs: z.array(runSchema),
  total: z.optional(z.number()),
  /** True if the folder belongs to no project that Archon knows. The list then has the runs of all projects. */
  scopeFallback: z.optional(z.boolean()),
});

export type ArchonRun = z.infer<typeof runSchema>;
export type RunList = z.infer<typeof listSchema>;

/** A worktree. Those of one branch all have the same path. */
export interface Folder {
  path: string;
  createdAt: string;
}

export interface Ended extends Folder {
  exitCode: number;
  /** Whether the worktree was there before this run. */
  adopted: boolean;
}

const MOST_RUNS = 1000;
const OVER = ['completed', 'cancelled', 'failed'];

/** Newest first. Text if Archon answered with something else than a list, and undefined if it failed. */
export async function listRuns(place: Place, scope: 'all' | 'project'): Promise<RunList | string | undefined> {
  const args = ['workflow', 'runs', '--json', '--limit', String(MOST_RUNS), ...(scope === 'all' ? ['--all'] : [])];
  const answer = await askArchon(place, args);
  try {
    return listSchema.parse(JSON.parse(answer?.slice(answer.search(/^\{/m)) ?? ''));
  } catch {
    // The answer is no list. Archon reports a failure of a --json command with exit status 0.
    return answer !== undefined && /"ok":\s*false/.test(answer) ? undefined : answer;
  }
}

export function isOpen({ status }: ArchonRun): boolean {
  return !OVER.includes(status);
}

export function isResumable(run: ArchonRun): boolean {
  return run.status === 'failed' || isOpen(run);
}

/** Whether the run was in an earlier worktree at the same path. Only SQLite's times are from this machine's clock. */
export function predates({ working_path, started_at }: ArchonRun, { path, createdAt }: Folder): boolean {
  if (working_path !== path || !/^[\d-]{10} [\d:]{8}$/.test(started_at ?? '')) return false;
  return Date.parse(`${started_at}Z`) + 1000 <= Date.parse(createdAt);
}

/** The run, and then those that it is a part of. */
export function withParents(run: ArchonRun, runs: readonly ArchonRun[]): ArchonRun[] {
  const others = runs.filter((other) => other !== run);
  const parent = others.find(({ id }) => id === run.parent_run_id);
  return [run, ...(parent ? withParents(parent, others) : [])];
}

/** Whether Archon may still need the worktree: for one of its runs, or (`true`) because that cannot be ruled out. */
export function findNeed(list: RunList | string | undefined, ended: Ended): ArchonRun | boolean {
  const { path, exitCode, adopted } = ended;
  if (list === undefined) return true;
  if (typeof list === 'string') return exitCode !== 0 || /\bpaused\b/i.test(list);
  const runs = list.runs.filter((run) => run.working_path === path && !predates(run, ended));
  const open = runs.find(isOpen);
  if (open) return findAwaited(open, list.runs);
  if (runs.length === 0 && (list.total ?? 0) > list.runs.length) return true;
  const failed = runs.find(({ status, parent_run_id }) => status === 'failed' && !parent_run_id);
  // A run that Archon refused to start must not end what an earlier one left.
  return exitCode !== 0 && (failed ?? adopted);
}

/** A run that waits for a sub-workflow goes on when that one is approved. */
function findAwaited(run: ArchonRun, runs: readonly ArchonRun[]): ArchonRun {
  const others = runs.filter((other) => other !== run);
  const child = others.find((other) => other.parent_run_id === run.id && other.status === 'paused');
  return child ? findAwaited(child, others) : run;
}
