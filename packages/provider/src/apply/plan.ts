import { join } from 'node:path';
import { randomId } from '@coppice/core';
import {
  diffTrees,
  editTree,
  GITLINK_MODE,
  type Git,
  listFiles,
  listIndexPaths,
  mergeTrees,
  readTree,
  stagePaths,
  type TreeChange,
  unstagePaths,
  writeTree,
} from '@coppice/git';
import type { Clone } from '@coppice/store';
import { labelMarkers } from './markers.ts';
import { isChosen } from './paths.ts';
import { parentsOf, WorkingFiles } from './working-files.ts';

export interface ApplyJob {
  clone: Clone;
  branch: string;
  /** In the checkout, whose top is `top`. */
  git: Git;
  top: string;
  scratch: string;
  /** Only the changes in these files and folders, named from the top. */
  paths?: readonly string[] | undefined;
  /** A conflict that markers can show is no refusal. */
  threeWay?: boolean | undefined;
}

export interface Refusal {
  path: string;
  why: 'conflict' | 'in-the-way' | 'sparse';
}

export interface ApplyPlan {
  /** Trees of the checkout as it is and as it is to be. They are true only for the paths that matter. */
  before: string;
  after: string;
  writes: TreeChange[];
  submodules: TreeChange[];
  refusals: Refusal[];
  /** The files that get conflict markers. */
  marked: string[];
  files: WorkingFiles;
}

/** Beyond these, new files are not searched for one that the user has renamed. */
const RENAME_LIMITS = { files: 2000, bytes: 1024 * 1024 };

/** Merges `base..commit` with the files as they are now. Writes objects and nothing else. */
export async function planApply(job: ApplyJob, base: string, commit: string): Promise<ApplyPlan> {
  const { git, paths } = job;
  const files = new WorkingFiles(job.top);
  const chosen = paths && (await diffTrees(git, base, commit)).filter(({ path }) => isChosen(paths, path));
  const theirs = chosen ? await editTree(git, base, chosen, job.scratch) : commit;
  const changes = await diffTrees(git, base, theirs);
  const { before, sparse } = await captureFiles(job, files, base, changes);
  const merged = await mergeTrees(git, { base, ours: before, theirs });
  const { tree, marked } =
    job.threeWay && !merged.clean ? await labelMarkers(job, before, merged) : { ...merged, marked: [] as string[] };
  const conflicts = merged.conflicts.filter((path) => !marked.includes(path));
  const isSettled = merged.clean || (marked.length > 0 && conflicts.length === 0);
  const writes = (await diffTrees(git, before, tree)).flatMap(withoutSubmodule);
  const refusals = [
    ...sparse.map((path): Refusal => ({ path, why: 'sparse' })),
    // Git reports a clash of a file with a folder under the name that it would move the file to.
    ...conflicts.map((path): Refusal => ({ path: path.replace(/~[0-9a-f]{40,}$/, ''), why: 'conflict' })),
    ...(isSettled ? findInTheWay(files, changes, writes).filter(({ path }) => !marked.includes(path)) : []),
  ];
  if (!isSettled && refusals.length === 0)
    refusals.push(...changes.map(({ path }): Refusal => ({ path, why: 'conflict' })));
  const submodules = changes.filter(({ mode, oldMode }) => mode === GITLINK_MODE || oldMode === GITLINK_MODE);
  return { before, after: tree, writes, submodules, refusals, marked, files };
}

/** The base, with the checkout's state at the paths that the run changed. No other file is read. */
async function captureFiles(
  { git: checkout, scratch }: ApplyJob,
  files: WorkingFiles,
  base: string,
  changes: readonly TreeChange[],
): Promise<{ before: string; sparse: string[] }> {
  const git = { ...checkout, indexFile: join(scratch, `index-${randomId()}`) };
  await readTree(git, base);
  const changed = changes.filter(({ oldMode }) => oldMode !== GITLINK_MODE);
  const gone = changed.filter(({ path, status }) => status !== 'added' && !files.hasFile(path));
  const skipped = new Set(gone.length > 0 ? (await listFiles(checkout, { untracked: false })).skipWorktree : []);
  const renamed = gone.some(({ path, status }) => status === 'modified' && !skipped.has(path));

  const paths = changed.map(({ path }) => path);
  // The user's own attributes decide how the merged files are written.
  const attributes = paths.flatMap((path) => ['', ...parentsOf(path)].map((at) => `${at && `${at}/`}.gitattributes`));
  const wanted = new Set([
    ...paths,
    ...[...new Set(attributes)].filter((path) => files.hasFile(path)),
    ...(renamed ? await findRenameCandidates(checkout, await listIndexPaths(git), files) : []),
  ]);
  const present = [...wanted].filter((path) => files.hasFile(path));
  const absent = [...wanted].filter((path) => !files.hasFile(path) && !skipped.has(path));
  await unstagePaths(git, absent);
  await stagePaths(git, present);
  return { before: await writeTree(git), sparse: gone.map(({ path }) => path).filter((path) => skipped.has(path)) };
}

/** What the checkout has lost and gained since the base, so that the run's edit can follow a file that was moved. */
async function findRenameCandidates(git: Git, basePaths: readonly string[], files: WorkingFiles): Promise<string[]> {
  const { untracked, gitlinks } = await listFiles(git, { untracked: true });
  const known = new Set(basePaths);
  const gained = [...(await listIndexPaths(git)), ...untracked]
    .filter((path) => !known.has(path) && !path.endsWith('/'))
    .slice(0, RENAME_LIMITS.files)
    .filter((path) => files.isReadableUpTo(path, RENAME_LIMITS.bytes));
  return [...gained, ...basePaths.filter((path) => !gitlinks.has(path) && !files.has(path))];
}

/** A submodule is a checkout of its own, and is never written to. */
function withoutSubmodule(change: TreeChange): TreeChange[] {
  const wasFile = change.status !== 'added' && change.oldMode !== GITLINK_MODE;
  const isFile = change.status !== 'deleted' && change.mode !== GITLINK_MODE;
  if (wasFile) return [isFile ? change : { ...change, status: 'deleted' }];
  return isFile ? [{ ...change, status: 'added' }] : [];
}

/** What the merge cannot see, or would wrongly accept: it fills an empty file of the user's without a conflict. */
function findInTheWay(files: WorkingFiles, changes: readonly TreeChange[], writes: readonly TreeChange[]): Refusal[] {
  const added = new Set(changes.filter(({ status }) => status === 'added').map(({ path }) => path));
  const deleted = new Set(writes.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  const paths = writes.flatMap(({ path, status }) => {
    if (status === 'modified' && added.has(path)) return [path];
    if (status !== 'added') return [];
    const parents = parentsOf(path).filter((at) => (files.has(at) && !files.hasFolder(at)) || files.has(`${at}/.git`));
    return [...parents, ...files.listAt(path)].filter((other) => !deleted.has(other));
  });
  return [...new Set(paths)].map((path) => ({ path, why: 'in-the-way' }));
}
