// Links that must not be committed for the run. One that names the source or the worktree means nothing anywhere else.
// One that stands where git ignores a folder would replace that folder, and all in it, when the branch is merged.
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, fsPath, isInside, listNames, randomId, realPath, statIfPresent, staysInside } from '@coppice/core';
import {
  diffTrees,
  listIgnoredPaths,
  revertOf,
  type Status,
  setEntries,
  type TreeChange,
  unstagePaths,
  writeTree,
} from '@coppice/git';
import type { Run, WorktreeRecord } from '@coppice/store';
import { foldersAbove } from '../sidecars/folders.ts';
import { withoutLinkedFolders } from './linked-folders.ts';
import { followLink, readTarget } from './links.ts';
import type { Checkout, PrivateGit } from './private-index.ts';
import type { ScanJob } from './scan.ts';

/** The worktree, the source and the clone's main checkout. */
export function listLocalFolders({ path, source, commonDir }: WorktreeRecord): string[] {
  return [path, source ?? commonDir, basename(commonDir) === '.git' ? dirname(commonDir) : commonDir];
}

/** Finds such links among a checkout's changes, and takes those that are staged out of the private index. */
export async function leaveOutLocalLinks(
  { git, gitDir, prefix }: Checkout & { git: PrivateGit },
  { head, untracked, modified, staged }: Status,
  job: ScanJob,
): Promise<Set<string>> {
  const changed = new Set([...untracked.filter((path) => !job.isSidecar(prefix + path)), ...modified, ...staged]);
  const links = withoutLinkedFolders(
    git.cwd,
    [...changed].filter((path) => !path.endsWith('/') && statIfPresent(join(git.cwd, path))?.isSymbolicLink()),
  );
  const found = new Set(links.filter((path) => namesLocalFolder(join(git.cwd, path), prefix + path, job.localFolders)));
  const others = links.filter((path) => !found.has(path) && (untracked.includes(path) || staged.includes(path)));
  for (const path of await listIgnoredAsFolders({ git, gitDir, prefix }, others, job.scratch)) found.add(path);

  const inIndex = staged.filter((path) => found.has(path));
  if (!head) await unstagePaths(git, inIndex);
  else if (inIndex.length > 0 && job.conflicts.length === 0) {
    const changes = await diffTrees(git, head, await writeTree(git));
    await setEntries(git, changes.filter(({ path }) => found.has(path)).map(revertOf));
  }
  return found;
}

/** The run's own commits are delivered as they are, so such a link in one is only named. */
export function warnOfCommittedLinks({ record, warnings }: Run, changes: readonly TreeChange[]): void {
  const links = changes
    .filter(({ mode }) => mode === '120000')
    .map(({ path }) => path)
    .filter((path) => namesLocalFolder(join(record.path, path), path, listLocalFolders(record)));
  if (links.length > 0)
    warnings.push(
      `The run committed links into your checkout or its worktree. Take them out before you merge: ${listNames(links)}.`,
    );
}

function namesLocalFolder(link: string, path: string, folders: readonly string[]): boolean {
  const target = attempt(() => readTarget(link));
  if (target === undefined || staysInside(path, target)) return false;
  const named = resolve(dirname(link), target);
  // What it names in the source may itself be a link to somewhere else.
  const places = [
    named,
    attempt(() => join(realPath(dirname(named)), basename(named))),
    attempt(() => followLink(link)),
  ];
  return folders.some((folder) =>
    places.some((place) => place && (isInside(folder, place) || isInside(realPath(folder), place))),
  );
}

/** Git looks at what a path is, so it is asked about a copy of the ignore files in which each path is a folder. */
async function listIgnoredAsFolders(
  { git, gitDir }: Checkout,
  paths: readonly string[],
  scratch: string,
): Promise<string[]> {
  if (paths.length === 0) return [];
  const model = join(scratch, `ignored-${randomId()}`);
  for (const path of paths) mkdirSync(fsPath(join(model, path)), { recursive: true });
  for (const folder of new Set(['', ...paths.flatMap(foldersAbove)])) {
    const rules = `${folder}.gitignore`;
    if (statIfPresent(join(git.cwd, rules))?.isFile())
      copyFileSync(fsPath(join(git.cwd, rules)), fsPath(join(model, rules)));
  }
  const env = { ...git.env, GIT_WORK_TREE: model };
  return listIgnoredPaths({ ...git, cwd: model, gitDir, env, indexFile: join(scratch, 'no-index') }, paths);
}
