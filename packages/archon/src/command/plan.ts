import { invalidArgument, isPresent, printable, shellWord } from '@coppice/core';
import {
  createContext,
  type Found,
  findWorktree,
  isFromClient,
  openSource,
  scrubEnvironment,
} from '@coppice/provider/adapter';
import { ARCHON } from '../common/client.ts';
import { type CommandLine, hasOption } from './arguments.ts';
import { type ArchonRun, isResumable, listRuns, predates, withParents } from './runs.ts';

/** A command of Archon's that runs a workflow in one of Coppice's worktrees. */
export interface Job {
  archon: string;
  line: CommandLine;
  /** A folder of the clone. */
  repo: string;
  /** Set if it goes on with an earlier run. `runId` is in full, and only for a command that names a run. */
  resumes?: { branch: string; runId?: string };
}

const CONTINUING = ['resume', 'approve', 'reject', 'respond'];

/** Undefined for a command that needs nothing of Coppice. `branch` and `json` are the options of those names. */
export async function planJob(job: Job, branch: string | undefined, json: boolean): Promise<Job | undefined> {
  const { line } = job;
  const [command, action = '', subject] = line.operands;
  if (command !== 'workflow' || subject === undefined || hasOption(line, '--dry-run', '--version', '-V'))
    return undefined;
  let planned: Job | undefined;
  if (action === 'run' && !hasOption(line, '--resume')) planned = job;
  else if (action === 'run')
    planned = branch === undefined ? await planResume(job, subject) : { ...job, resumes: { branch } };
  // With --json, Archon notes the decision and runs nothing.
  else if (CONTINUING.includes(action) && (!json || hasOption(line, '--detach')))
    planned = await planContinuation(job, subject);
  if (planned) refuseUnsupported(line);
  return planned;
}

/** The latest run of the workflow that can be resumed in this clone. */
async function planResume(job: Job, workflow: string): Promise<Job | undefined> {
  const { commonDir, top } = await openSource(createContext({}), job.repo);
  const runs = (await readRuns(job)).filter(isResumable);
  const exact = runs.filter((run) => run.workflow_name === workflow);
  // Archon also takes a part of a workflow's name.
  const named = exact.length > 0 ? exact : runs.filter((run) => run.workflow_name.includes(workflow.toLowerCase()));
  const here = named.filter((run) => run.working_path === top);
  for (const run of here.length > 0 ? here : named) {
    const found = await findOwnWorktree(job, run);
    if (found?.clone.commonDir !== commonDir) continue;
    refuseEarlierWorktree(run, found);
    return { ...job, resumes: { branch: found.record.branch } };
  }
  return undefined;
}

async function planContinuation(job: Job, prefix: string): Promise<Job | undefined> {
  const runs = await readRuns(job);
  const [named, ...others] = runs.filter(({ id }) => id.startsWith(prefix));
  if (!named || others.length > 0) return undefined;
  // A sub-workflow may have a worktree of Archon's, and its parent goes on as soon as it is done.
  for (const run of withParents(named, runs)) {
    const found = await findOwnWorktree(job, run);
    if (!found) continue;
    refuseEarlierWorktree(run, found);
    const { source, branch } = found.record;
    const repo = source && isPresent(source) ? source : found.clone.root;
    return { ...job, repo, resumes: { branch, runId: named.id } };
  }
  return undefined;
}

async function readRuns({ archon, repo }: Job): Promise<ArchonRun[]> {
  const list = isPresent(repo)
    ? await listRuns({ archon, cwd: repo, env: scrubEnvironment(process.env) }, 'all')
    : undefined;
  return typeof list === 'object' ? list.runs : [];
}

/** Archon ends the adapter's worktrees itself, and a command that is typed inside a run shares that run's lease. */
async function findOwnWorktree({ repo }: Job, { working_path: path }: ArchonRun): Promise<Found | undefined> {
  if (!path || !isPresent(path) || path === process.env.COPPICE_WORKTREE) return undefined;
  const found = await findWorktree(createContext({}), path, repo);
  return found && isFromClient(found.record, ARCHON) ? undefined : found;
}

function refuseEarlierWorktree(run: ArchonRun, { record }: Found): void {
  if (!predates(run, record)) return;
  const [id, branch] = [run.id, record.branch].map((word) => printable(shellWord(word)));
  throw invalidArgument(
    `Archon's run ${id} was in an earlier worktree of ${branch}, and would skip steps whose work this one may lack.`,
    `Run the workflow anew. \`coppice archon workflow abandon ${id}\` ends the old run.`,
  );
}

function refuseUnsupported(line: CommandLine): void {
  if (hasOption(line, '--detach')) {
    throw invalidArgument(
      'With --detach, Archon would return at once, and the worktree would be finalized under the running workflow.',
      'Leave it out and put Coppice in the background: nohup coppice archon workflow … &',
    );
  }
  if (hasOption(line, '--folder', '--container')) {
    throw invalidArgument(
      '--folder and --container are for projects that are not git repositories, and so have no worktrees.',
      'Leave the option out, or call archon without Coppice.',
    );
  }
}
