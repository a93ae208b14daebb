// Agents make worktrees for their helpers: inside their own, in their TMPDIR or in their state folder. Those are
// registered in the clone, and their folders go with the run's.

import { basename, dirname, join, relative } from 'node:path';
import { commitCapture, findLeftBehind, findRepositories, readWorktree } from '@coppice/capture';
import { CoppiceError, isInside, isPresent, listTree, printable, realPath, removeFile, shellWord } from '@coppice/core';
import {
  committerFor,
  type Git,
  listRegistrations,
  readConfig,
  readGitLink,
  readOperationCommits,
  readRegistration,
  resolveCommit,
} from '@coppice/git';
import { gitIn, makeScratch, type Run, readMark, saveCommit, saveUnreachable } from '@coppice/store';
import { readEquipment } from '../equipment/equipment.ts';
import { listRunFolders } from '../equipment/kept-folders.ts';
import { removeRegistration } from './folders.ts';
import { findUndelivered, moveToTrash } from './trash.ts';

export interface NestedWorktree {
  /** It may have been deleted. */
  path: string;
  gitDir: string;
  /** Its paths that no commit holds: ignored files, and repositories that were made in it. */
  leftOut: string[];
}

/** Puts the work of each nested worktree on a ref, and returns them, to be unregistered. */
export async function saveNestedWorktrees(run: Run): Promise<NestedWorktree[]> {
  const { clone, branch, warnings } = run;
  const nested = findNested(run);
  for (const worktree of nested) {
    const { path, gitDir } = worktree;
    const git = { ...clone.git, cwd: gitDir, gitDir };
    const loose = isPresent(path) && (await commitUncommitted(run, worktree));
    const refs = loose ? [await saveCommit(clone.git, branch, 'nested', loose)] : [];
    refs.push(...(await saveUnreachable(clone.git, branch, 'nested', await listOwnCommits(git, gitDir))));
    const saved = refs.length > 0 ? ` What was on no branch there is saved as ${refs.join(' and ')}.` : '';
    warnings.push(`The worktree that the run made in ${printable(nameOf(run, path))} goes with it.${saved}`);
  }
  return nested;
}

/** Moves to the trash what no commit holds, unless the whole folder goes there with the run's own `toTrash`. */
export async function unregisterNested(run: Run, nested: readonly NestedWorktree[], toTrash: string[]): Promise<void> {
  for (const { path, gitDir, leftOut } of nested) {
    const own = { ...run, record: { ...run.record, path, sidecars: [], blocks: [] } };
    const goesWhole = toTrash.some((file) => isInside(join(realPath(run.record.path), file), path));
    // First, since a retry after a crash finds the folder only by its registration.
    if (!goesWhole) await moveToTrash(own, findUndelivered(own.record, leftOut));
    await removeRegistration(run, gitDir);
    removeFile(join(path, '.git'));
  }
}

/** The commits that a registration may be alone in reaching: its HEAD, those in its log and those of a stopped rebase. */
export async function listOwnCommits(git: Git, gitDir: string): Promise<string[]> {
  const head = await resolveCommit(git, 'HEAD');
  return [...(head ? [head] : []), ...(await findLeftBehind(git)), ...(await readOperationCommits(git, gitDir))];
}

/** The repositories of the run's submodules go with the registration at `gitDir`, and may have worktrees elsewhere. */
export function warnOfSubmoduleWorktrees({ record, warnings }: Run, gitDir: string): void {
  for (const { path, gitDir: own } of findRepositories(join(gitDir, 'modules')).flatMap(listRegistrations)) {
    if (!path || readGitLink(path) !== realPath(own) || isInside(realPath(record.path), path)) continue;
    warnings.push(`${printable(path)} was a worktree of one of the run's submodules, and git no longer works in it.`);
  }
}

/** Coppice changes no other repository, so it only names its worktrees among the `files` that go to the trash. */
export function warnOfOtherRepositories(run: Run, files: readonly string[]): void {
  const links = files.flatMap((file) => listTree(join(run.record.path, file))).filter((at) => basename(at) === '.git');
  for (const path of links.map(dirname)) {
    const gitDir = readGitLink(path);
    if (!gitDir || isInside(run.clone.commonDir, gitDir) || isInside(realPath(run.record.path), gitDir)) continue;
    if (readRegistration(gitDir).path !== realPath(path)) continue;
    run.warnings.push(
      `${printable(nameOf(run, path))} was a worktree of another repository. Its branch is free again after ` +
        `\`git -C ${printable(shellWord(dirname(dirname(gitDir))))} worktree prune\`.`,
    );
  }
}

/** Adds to `leftOut` what the commit does not hold. */
async function commitUncommitted(run: Run, { path, gitDir, leftOut }: NestedWorktree): Promise<string | null> {
  const git = gitIn(run.clone, path);
  const message = `Uncommitted work in ${nameOf(run, path)}\n`;
  const committer = { ...committerFor(git, await readConfig(git)), sign: false };
  const options = { message, committer: () => committer };
  const capture = await readWorktree({ git, gitDir, record: run.record, scratch: makeScratch(run) }, options);
  for (const file of [...capture.leftOut, ...capture.nestedRepositories]) leftOut.push(file);
  return capture.dirty ? commitCapture(git, capture, options) : null;
}

function findNested(run: Run): NestedWorktree[] {
  const { clone, record } = run;
  // In a copy of a clone, the record's folders are those of the original.
  if (record.commonDir !== clone.commonDir) return [];
  const equipment = readEquipment(run);
  const folders = [record.path, ...(equipment ? listRunFolders(equipment) : [])].map(realPath);
  return listRegistrations(clone.commonDir).flatMap(({ gitDir, path, lockReason }) => {
    if (!path || path === folders[0] || !folders.some((folder) => isInside(folder, path))) return [];
    const isWanted = lockReason !== undefined || readMark(gitDir) !== undefined;
    const mayGo = !isWanted && !isPresent(join(gitDir, 'modules'));
    if (!isPresent(path)) return mayGo ? { path, gitDir, leftOut: [] } : [];
    if (readGitLink(path) !== realPath(gitDir)) return [];
    if (mayGo) return { path, gitDir, leftOut: [] };
    const why = isWanted ? "is locked or another run's" : 'has submodules';
    throw new CoppiceError('WORKTREE_DIRTY', `The worktree at ${printable(path)} lies inside this one and ${why}.`, {
      hint: 'End it, or move it out with `git worktree move`.',
      files: [nameOf(run, path)],
    });
  });
}

function nameOf({ record }: Run, path: string): string {
  const [top, real] = [realPath(record.path), realPath(path)];
  return isInside(top, real) ? relative(top, real) : path;
}
