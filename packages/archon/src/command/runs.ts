// Archon exits with 0 for a run that is paused as for one that is done, so only its list of runs tells them apart.
import * as z from 'zod/mini';
import { askArchon, type Place } from './program.ts';

const runSchema = z.object({
  id: z.string(),
  workflow_name: z.string(),
  status: z.string(),
  working_path: z.nullish(z.string()),
});

const listSchema = z.object({
  runs: z.array(runSchema),
  total: z.optional(z.number()),
  /** True if the folder belongs to no project that Archon knows. The list then has the runs of all projects. */
  scopeFallback: z.optional(z.boolean()),
});

export type ArchonRun = z.infer<typeof runSchema>;
export type RunList = z.infer<typeof listSchema>;

export interface Ended {
  path: string;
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
    // Archon reports a failure of a --json command with exit status 0.
    return answer !== undefined && /"ok":\s*false/.test(answer) ? undefined : answer;
  }
}

export function isResumable({ status }: ArchonRun): boolean {
  return status === 'failed' || !OVER.includes(status);
}

/** Whether Archon may still need the worktree: for one of its runs, or (`true`) because that cannot be ruled out. */
export function findNeed(list: RunList | string | undefined, { path, exitCode, adopted }: Ended): ArchonRun | boolean {
  if (list === undefined) return true;
  if (typeof list === 'string') return exitCode !== 0 || /\bpaused\b/i.test(list);
  const runs = list.runs.filter((run) => run.working_path === path);
  const open = runs.find(({ status }) => !OVER.includes(status));
  if (open) return open;
  if (runs.length === 0 && (list.total ?? 0) > list.runs.length) return true;
  // A run that Archon refused to start must not end what an earlier one left.
  return exitCode !== 0 && (runs.find(({ status }) => status === 'failed') ?? adopted);
}
