import { dirname, resolve } from 'node:path';
import { CoppiceError, printable, readIfPresent, realPath, shellWord } from '@coppice/core';
import { readGitLink, resolveCommit } from '@coppice/git';
import {
  type Context,
  cloneAt,
  type Found,
  findWorktree,
  gitIn,
  type ListOptions,
  locateWorktree,
  type RunInfo,
  readMark,
  requireWorktree,
  type WorktreeInfo,
  worktreeBroken,
  worktreeRecords,
} from '@coppice/store';
import { readEquipment, stateFolder } from '../equipment/equipment.ts';
import { describeWorktree } from './list.ts';

export async function getWorktree(context: Context, name: string, given: ListOptions): Promise<WorktreeInfo | null> {
  const found = await findWorktree(context, name, given.repo);
  return found ? describeWorktree(found.clone, found.record, given.details ?? false) : null;
}

/** Only a folder that is there will do: `cd "$(coppice path x)"` must not go anywhere else. */
export async function findPath(context: Context, name: string, repo: string | undefined): Promise<string> {
  const { clone, record } = await requireWorktree(context, name, repo);
  const place = locateWorktree(clone, record);
  if (place.kind === 'broken') throw worktreeBroken(record, place);
  if (place.kind === 'present') return place.path;
  const { branch, path } = record;
  throw new CoppiceError('WORKTREE_MISSING', `The worktree for ${printable(branch)} is no longer at ${path}.`, {
    hint: `\`coppice run --branch ${printable(shellWord(branch))}\` makes it anew.`,
    branch,
    path,
  });
}

export async function checkHealth(context: Context, name: string, repo: string | undefined): Promise<boolean> {
  const found = await findWorktree(context, name, repo);
  if (found?.record.phase !== 'ready') return false;
  const place = locateWorktree(found.clone, found.record);
  return place.kind === 'present' && (await resolveCommit(gitIn(found.clone, place.path), 'HEAD')) !== undefined;
}

/**
 * Without a folder, it is the current directory, or else the worktree that the environment names. The answer comes
 * from the clone's git directory, which the run's `git clean` cannot reach. It needs no variable and no git on the PATH.
 */
export async function identifyRun(context: Context, folder: string | undefined): Promise<RunInfo> {
  const start = realPath(folder ?? '.');
  const named = folder === undefined ? process.env.COPPICE_WORKTREE : undefined;
  const found = findAbove(context, start) ?? (named ? findAbove(context, realPath(named)) : undefined);
  const given = found && readEquipment(found);
  if (!found || !given) {
    throw new CoppiceError('NOT_A_WORKTREE', `${start} is not in the worktree of any run.`, {
      hint: 'Ask from inside one, or name it with --cwd. `coppice list` shows them.',
      path: start,
    });
  }
  const { runId, branch, metadata = {} } = found.record;
  const { path, repo, state, holder, pane, sandboxed, published } = await describeWorktree(
    found.clone,
    found.record,
    false,
  );
  const { task, taskDir, tmpDir } = given;
  const ports = holder?.runId === given.runId ? given.ports : null;
  return {
    runId,
    branch,
    path,
    repo,
    state,
    holder,
    task,
    metadata,
    stateDir: stateFolder(given),
    taskDir,
    tmpDir,
    ports,
    pane,
    sandboxed,
    published,
  };
}

/** Goes on upwards through submodules and nested repositories. */
function findAbove(context: Context, folder: string): Found | undefined {
  const gitDir = readGitLink(folder);
  const id = gitDir && readMark(gitDir);
  const commonDir = id && readIfPresent(`${gitDir}/commondir`)?.trim();
  if (gitDir && commonDir) {
    const clone = cloneAt(context, realPath(resolve(gitDir, commonDir)));
    const record = worktreeRecords.list(clone).records.find((other) => other.id === id);
    if (record) return { clone, record };
  }
  return dirname(folder) === folder ? undefined : findAbove(context, dirname(folder));
}
