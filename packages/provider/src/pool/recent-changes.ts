// Git rereads every file that is of the same second as its index, at each command. So most files of a large spare are
// dated at the end of the last second. That is too early only for a file that a build of this second saw changed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, readIfPresent, statIfPresent } from '@coppice/core';
import { diffTrees, listRegistrations, withoutLazyFetch } from '@coppice/git';
import { type Clone, type CreateRequest, type Run, type SpareRecord, settledAt, worktreeRecords } from '@coppice/store';

/** Up to this many files, rereading them is cheap. */
const FEW_TO_READ = 1000;

/** Notes the tree that a run ends with, beside those of the other runs that ended in this second. */
export function noteEnding(clone: Clone, tree: string): void {
  const file = endingsFile(clone);
  try {
    writeFileSync(file, `${tree}\n`, { flag: isOfThisSecond(file) ? 'a' : 'w' });
  } catch (error) {
    // A full disk must not stop an ending.
    if (!hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
  }
}

/** The files that a build of this second may have seen with other content than the spare has. Undefined means all. */
export async function listRecentChanges(
  { source, head, options }: CreateRequest,
  { clone, record }: Run,
  spare: SpareRecord,
): Promise<string[] | undefined> {
  const startsAsSource = record.startCommit === head && options.replay !== false;
  if (spare.files <= FEW_TO_READ || !startsAsSource || isOfThisSecond(join(source.gitDir, 'index'))) return undefined;
  // A worktree that is still being made has had no run in it.
  const making = worktreeRecords.list(clone).records.filter(({ phase }) => phase === 'making');
  if (listRegistrations(clone.commonDir).some(({ path }) => !making.some((one) => one.path === path))) return undefined;

  const file = endingsFile(clone);
  const trees = (isOfThisSecond(file) && readIfPresent(file)?.match(/^[0-9a-f]{40,}\S*$/gm)) || [];
  try {
    const changes = await Promise.all(trees.map((tree) => diffTrees(withoutLazyFetch(clone.git), spare.tree, tree)));
    return changes.flat().map(({ path }) => path);
  } catch (error) {
    // No ref keeps those trees, so one may have been pruned.
    if (hasCode(error, 'GIT_FAILED')) return undefined;
    throw error;
  }
}

function isOfThisSecond(file: string): boolean {
  return settledAt(statIfPresent(file)?.mtimeMs ?? 0) >= Math.floor(Date.now() / 1000) * 1000;
}

function endingsFile({ store }: Clone): string {
  return join(store, 'last-ending');
}
