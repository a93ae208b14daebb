// Links that must not be committed for the run. One into the source or the run's folders means nothing anywhere else.
// One that stands where git ignores a folder would replace that folder, and all in it, when the branch is merged.

import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath, ignoreCodes, listNames, randomId, statIfPresent } from '@coppice/core';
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
import { equipmentRecords, rootOf, storeOf, type WorktreeRecord } from '@coppice/store';
import { foldersAbove, UNREADABLE } from '../sidecars/folders.ts';
import { leadsInto, withoutLinkedFolders } from './links.ts';
import type { Checkout } from './private-index.ts';
import type { ScanJob } from './scan.ts';
import type { Survey } from './survey.ts';

const LINK_MODE = '120000';
export const WHY_LOCAL =
  "lead into your checkout, the worktree by its path or the run's own folders, or stand where git ignores a folder";

/** Finds such links among a checkout's changes, and takes those that are staged out of its index, which must be a private one. */
export async function leaveOutLocalLinks(checkout: Checkout, status: Status, job: ScanJob): Promise<Set<string>> {
  const { git, prefix } = checkout;
  const { head, untracked, modified, staged } = status;
  const changed = new Set([...untracked.filter((path) => !job.isSidecar(prefix + path)), ...modified, ...staged]);
  const links = withoutLinkedFolders(
    git.cwd,
    [...changed].filter((path) => !path.endsWith('/') && statIfPresent(join(git.cwd, path))?.isSymbolicLink()),
  );
  const isNew = (path: string): boolean => untracked.includes(path) || staged.includes(path);
  const found = new Set(await pickLocalLinks(checkout, job, links, isNew));

  const inIndex = staged.filter((path) => found.has(path));
  if (!head) await unstagePaths(git, inIndex);
  else if (inIndex.length > 0 && job.conflicts.length === 0) {
    const changes = await diffTrees(git, head, await writeTree(git));
    await setEntries(git, changes.filter(({ path }) => found.has(path)).map(revertOf));
  }
  return found;
}

/** The run's own commits are delivered as they are, so such a link in one is only named. Returns warnings. */
export async function describeCommittedLinks(
  record: WorktreeRecord,
  { git, gitDir, scratch }: Pick<Survey, 'git' | 'gitDir' | 'scratch'>,
  changes: readonly TreeChange[],
): Promise<string[]> {
  const links = new Map(changes.filter(({ mode }) => mode === LINK_MODE).map(({ path, oldMode }) => [path, oldMode]));
  const isNew = (path: string): boolean => links.get(path) !== LINK_MODE;
  const found = await pickLocalLinks({ git, gitDir, prefix: '' }, { record, scratch }, [...links.keys()], isNew);
  if (found.length === 0) return [];
  return [`The run committed links that ${WHY_LOCAL}. Take them out before you merge: ${listNames(found)}.`];
}

async function pickLocalLinks(
  checkout: Checkout,
  { record, scratch }: Pick<ScanJob, 'record' | 'scratch'>,
  links: readonly string[],
  isNew: (path: string) => boolean,
): Promise<string[]> {
  if (links.length === 0) return [];
  const { git, prefix } = checkout;
  const folders = listLocalFolders(record);
  const named = new Set(links.filter((path) => leadsInto(join(git.cwd, path), prefix + path, folders)));
  const others = links.filter((path) => !named.has(path) && isNew(path));
  return [...named, ...(await listIgnoredAsFolders(checkout, others, scratch))];
}

/** The worktree, the source, the clone's main checkout, and the run's state and temporary folders. */
function listLocalFolders({ path, source, commonDir, branch }: WorktreeRecord): string[] {
  const store = storeOf(commonDir);
  const unreadable = [...UNREADABLE, 'EISDIR', 'EIO', 'RECORD_UNREADABLE', 'RECORD_TOO_NEW'] as const;
  const equipment = ignoreCodes(unreadable, () => equipmentRecords.read({ store }, branch));
  return [path, source ?? commonDir, rootOf(commonDir), ...(equipment ? [equipment.folder, equipment.tmpDir] : [])];
}

/** Git looks at what a path is, so it is asked about a copy of the ignore files in which each path is a folder. */
async function listIgnoredAsFolders({ git, gitDir }: Checkout, paths: string[], scratch: string): Promise<string[]> {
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
