// The answer comes from the clone's git directory, which the run's `git clean` cannot reach. It needs no variable and
// no git on the PATH.
import { dirname, resolve } from 'node:path';
import { CoppiceError, readIfPresent, realPath } from '@coppice/core';
import { readGitLink } from '@coppice/git';
import { type Context, cloneAt, type Found, type RunInfo, readMark, worktreeRecords } from '@coppice/store';
import { readEquipment, stateFolder } from '../run/equipment.ts';
import { describeWorktree } from './list.ts';

/** Without a folder, it is the current directory, or else the worktree that the environment names. */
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
  const { runId, branch } = found.record;
  const { path, repo, state, holder, pane } = await describeWorktree(found.clone, found.record, false);
  const { task, taskDir, tmpDir } = given;
  const ports = holder?.runId === given.runId ? given.ports : null;
  return { runId, branch, path, repo, state, holder, task, stateDir: stateFolder(given), taskDir, tmpDir, ports, pane };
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
