import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ifPresent, messageOf, printable, shellWord } from '@coppice/core';
import type { ExecOptions, ExecResult, Worktree } from '@coppice/provider';
import { createContext, openSource, type RunFacts, readRunFacts } from '@coppice/provider/adapter';
import { hasOption } from './arguments.ts';
import type { Job } from './plan.ts';
import { findProject, registerProject, resumeInProject } from './project.ts';
import { type ArchonRun, findNeed, isOpen, listRuns, predates } from './runs.ts';
import { prepareLaunch } from './variables.ts';

export interface Driven extends ExecResult {
  /** Whether Archon may still need the worktree. */
  keep: boolean;
  /** The run that needs it. */
  archonRun: Pick<ArchonRun, 'id' | 'status'> | null;
  /** What the user is to be told: a headline and its details. */
  remark: [string, string[]] | undefined;
}

type Start = (words: string[], where: Pick<ExecOptions, 'cwd' | 'env'>) => Promise<ExecResult>;

/** Starts Archon in the worktree, and finds out afterwards whether its run is over. */
export async function driveArchon(
  job: Job,
  worktree: Worktree,
  start: Start,
  warn: (text: string) => void,
): Promise<Driven> {
  const { path, branch, adopted, cwd } = worktree;
  const source = await openSource(createContext({}), job.repo);
  const facts = await readRunFacts(source, branch);
  const { folder, withheld, warnings } = prepareLaunch(worktree, facts.folder);
  warnings.forEach(warn);
  const place = { archon: job.archon, cwd, env: { ...worktree.env, ...withheld } };
  const workflowSource = job.resumes ? undefined : findWorkflowSource(facts, path);
  const words = [job.archon, ...buildArguments(job, workflowSource, folder && cwd)];
  const project = await findProject(source, place);
  if (project && !job.resumes) {
    // The workflow runs without it too.
    await registerProject(place, project, job.line.operands[2] ?? '').catch((error: unknown) =>
      project.context.logger.warn({ error: messageOf(error) }, 'could not register the project with Archon'),
    );
  }
  const run = (): Promise<ExecResult> => start(words, { cwd: folder, env: withheld });
  const result = await (project && job.resumes ? resumeInProject(project, path, run) : run());
  const list = await listRuns(place, 'all');
  const ended = { path, createdAt: facts.createdAt, adopted, exitCode: result.exitCode };
  const need = findNeed(list, ended);
  const old = typeof list === 'object' ? list.runs.findLast((one) => isOpen(one) && predates(one, ended)) : undefined;
  const remark = need === false ? explainRefusal(result, old) : explainKept(need, worktree, list === undefined);
  const archonRun = typeof need === 'object' ? { id: need.id, status: need.status } : null;
  return { ...result, keep: need !== false, archonRun, remark };
}

/** The arguments as typed, less Coppice's own, and with what makes them mean the same in the worktree. */
function buildArguments({ line, resumes }: Job, workflowSource: string | undefined, cwd: string | undefined): string[] {
  const added = [
    ...(line.operands[1] === 'run' && !hasOption(line, '--no-worktree') ? ['--no-worktree'] : []),
    ...(workflowSource && !hasOption(line, '--workflow-source') ? ['--workflow-source', workflowSource] : []),
    ...(cwd ? ['--cwd', cwd] : []),
  ];
  const subject = line.theirs.filter(({ option }) => option === undefined)[2];
  return line.theirs.flatMap((argument) => {
    const { words, option, value } = argument;
    if (argument === subject) return [...(resumes?.runId ? [resumes.runId] : words), ...added];
    if (option === '--' && !subject) return [...added, ...words];
    return option === '--workflow-source' && value ? [option, resolve(value)] : words;
  });
}

/** The user's checkout, if the worktree lacks one of its workflows or has a pull request's. */
function findWorkflowSource({ trustedCheckout: checkout, isUntrusted }: RunFacts, path: string): string | undefined {
  if (!checkout) return undefined;
  const [own = [], there = []] = [checkout, path].map((top) =>
    ifPresent(() => readdirSync(join(top, '.archon', 'workflows'), { encoding: 'utf8', recursive: true })),
  );
  return isUntrusted || own.some((name) => !there.includes(name)) ? checkout : undefined;
}

/** `old` is a run that is still open in an earlier worktree of the branch. */
function explainRefusal({ exitCode }: ExecResult, old: ArchonRun | undefined): Driven['remark'] {
  if (exitCode === 0) return undefined;
  const stillOpen = 'Archon still has a run from an earlier worktree of this branch';
  if (old) return [stillOpen, [`End it: ${commandFor(old, 'abandon')}`]];
  return [
    'Archon ran nothing here, and says why above',
    [
      "If it refused --no-worktree, the workflow demands Archon's own worktree, and would leave Coppice's empty.",
      'Take `worktree.enabled: true` out of it, or make Coppice the provider as docs/archon.md shows.',
    ],
  ];
}

function explainKept(need: ArchonRun | true, { branch }: Worktree, unanswered: boolean): Driven['remark'] {
  if (need === true) {
    const why = unanswered ? '`archon workflow runs` failed' : 'Archon may still need it';
    return [`the worktree of ${shellWord(branch)} stays, since ${why}`, []];
  }
  return [
    `Archon's run ${need.status === 'failed' ? 'failed' : `is ${need.status}`}, so its worktree stays`,
    need.status === 'paused'
      ? [`Approve it: ${commandFor(need, 'approve')}`, `Reject it:  ${commandFor(need, 'reject')}`]
      : [`Resume it:  ${commandFor(need, 'resume')}`],
  ];
}

function commandFor({ id }: ArchonRun, action: string): string {
  return `coppice archon workflow ${action} ${printable(shellWord(id))}`;
}
