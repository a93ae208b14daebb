// Archon knows one folder for each remote: the first that it ran in, to which it keeps a link in its home.
import { readlinkSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifPresent, nameWithHash, realPath, removeFile, statIfPresent } from '@coppice/core';
import { type Context, readOriginUrl, type Source, withHomeLock } from '@coppice/provider/adapter';
import { archonHome, askArchon, type Place } from './program.ts';
import { isResumable, listRuns } from './runs.ts';

export interface Project {
  /** The folder that Archon takes any worktree of the clone to belong to. */
  checkout: string;
  link: string;
  /** With no `origin`, Archon names a project after its folder. */
  isLocal: boolean;
  context: Context;
}

/** Comes with Archon, and stands in for a workflow that only the worktree has. */
const BUNDLED_WORKFLOW = 'archon-assist';
const STARTUP_MS = 30_000;

/** Undefined for a bare clone. */
export async function findProject(source: Source, { env }: Place): Promise<Project | undefined> {
  const { clone, top } = source;
  const checkout = clone.root === clone.commonDir ? top : clone.root;
  if (!checkout) return undefined;
  const url = (await readOriginUrl(source)) ?? '';
  const parts = url.replace(/\.git$|\/+$/, '').split(/[/:]/);
  const isLocal = !parts.at(-2);
  const name = isLocal ? ['_local', basename(checkout)] : parts.slice(-2);
  const link = join(archonHome(env), 'workspaces', ...name, 'source');
  return { checkout, link, isLocal, context: clone.context };
}

/**
 * Has Archon register the user's checkout, or it would register the worktree and be left with a folder that is gone.
 * It has no command for that, but `--resume` registers before it finds that there is nothing to resume.
 */
export async function registerProject(place: Place, project: Project, workflow: string): Promise<void> {
  const { checkout, link } = project;
  if (readLink(link)) return;
  await withProjectLock(project, async () => {
    for (const name of new Set([workflow, BUNDLED_WORKFLOW])) {
      const list = readLink(link) ? undefined : await listRuns(place, 'project');
      if (typeof list !== 'object' || !list.scopeFallback) return;
      if (list.runs.some((run) => run.working_path === checkout && isResumable(run))) return;
      await askArchon(place, ['workflow', 'run', name, '--resume', '--cwd', checkout]);
    }
  });
}

/**
 * Archon resumes a run only in a project that it can register, and refuses to while the link leads to another clone.
 * So the link is renamed until Archon has made one to the worktree, which shows that it is past that check.
 */
export async function resumeInProject<T>(project: Project, worktree: string, resume: () => Promise<T>): Promise<T> {
  const { checkout, link, isLocal } = project;
  const aside = `${link}.coppice-aside`;
  const { resuming } = await withProjectLock(project, async () => {
    // One that a killed Coppice left.
    ifPresent(() => renameSync(aside, link));
    if ((readLink(link) ?? checkout) === checkout) return { resuming: resume() };
    // With no remote the link is named after the worktree, as that of the same branch in another clone would be.
    const made = isLocal ? join(dirname(link), '..', basename(worktree), 'source') : link;
    if (!isLocal) renameSync(link, aside);
    try {
      const resuming = resume();
      await awaitLink(made, worktree, resuming);
      return { resuming };
    } finally {
      if (!isLocal) renameSync(aside, link);
      else if (readLink(made) === worktree) removeFile(made);
    }
  });
  return resuming;
}

async function awaitLink(link: string, worktree: string, command: Promise<unknown>): Promise<void> {
  const ended = Promise.allSettled([command]);
  for (const start = performance.now(); performance.now() - start < STARTUP_MS; ) {
    const target = readLink(link);
    if (target === worktree) return;
    // Another run that was starting got there first.
    if (target) removeFile(link);
    if (await Promise.race([ended, sleep(10, false)])) return;
  }
}

function readLink(link: string): string | undefined {
  return statIfPresent(link)?.isSymbolicLink() ? ifPresent(() => realPath(readlinkSync(link))) : undefined;
}

function withProjectLock<T>({ context, link }: Project, step: () => Promise<T>): Promise<T> {
  const lock = { name: nameWithHash('archon', link), purpose: 'starting Archon', waitMs: 10 * STARTUP_MS };
  return withHomeLock(context, lock, step);
}
