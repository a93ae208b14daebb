import { count, formatAge, formatBytes, listNames } from '@coppice/core';
import type { Pruned, PruneEntry, SavedRef, TrashEntry } from '@coppice/provider';
import { shortPath } from '../terminal/print.ts';
import type { Line } from '../terminal/style.ts';
import { formatTable } from '../terminal/table.ts';
import { clipMiddle, screenWidth } from '../terminal/width.ts';

/** `byClone` gives each clone a table of its own. */
export function describePruned({ dryRun, removed, kept, saved, trash, freedBytes }: Pruned, byClone: boolean): Line[] {
  const decisions = [
    ...removed.map((entry) => ({ entry, action: dryRun ? 'would remove' : 'removed' })),
    ...kept.map((entry) => ({ entry, action: dryRun ? 'would keep' : 'kept' })),
  ];
  const groupOf = ({ repo }: PruneEntry): string | null => (byClone && repo) || null;
  const tables = [...new Set(decisions.map(({ entry }) => groupOf(entry)))].flatMap((repo) => {
    const rows = decisions
      .filter(({ entry }) => groupOf(entry) === repo)
      .map(({ action, entry }) => prunedRow(action, entry));
    const title = repo === null ? "In Coppice's home" : clipMiddle(shortPath(repo), screenWidth());
    return [...(byClone ? [title] : []), ...formatTable([['ACTION', 'KIND', 'NAME', 'SIZE', 'REASON'], ...rows]), ''];
  });
  const total = `${count(removed.length, 'item')}, ${dryRun ? 'which would free' : 'which freed'} ${formatBytes(freedBytes)}`;
  return [
    ...tables,
    ...describeSaved(saved),
    ...describeTrash(trash, byClone),
    removed.length === 0 ? 'Nothing to remove.' : `${dryRun ? 'Would remove' : 'Removed'} ${total}.`,
  ];
}

function prunedRow(action: string, { kind, branch, path, bytes, reason }: PruneEntry): string[] {
  return [action, kind, branch ?? shortPath(path ?? '-'), bytes > 0 ? formatBytes(bytes) : '-', reason];
}

function describeSaved(saved: readonly SavedRef[]): Line[] {
  if (saved.length === 0) return [];
  const rows = saved.map(({ ref, savedAt, gitDir }) => [ref, formatAge(savedAt), shortPath(gitDir)]);
  return [...formatTable([['SAVED REF', 'AGE', 'IN'], ...rows]), 'These stay until you pass --expire-saved.', ''];
}

function describeTrash(trash: readonly TrashEntry[], byClone: boolean): Line[] {
  if (trash.length === 0) return [];
  const rows = trash.map(({ branch, repo, trashedAt, bytes, files, path }) => [
    branch ?? '-',
    ...(byClone ? [shortPath(repo ?? '-')] : []),
    formatAge(trashedAt),
    formatBytes(bytes),
    listNames(files),
    shortPath(path),
  ]);
  const header = ['TRASH OF', ...(byClone ? ['IN'] : []), 'AGE', 'SIZE', 'FILES', 'PATH'];
  return [...formatTable([header, ...rows]), 'These stay for a week, or until you pass --empty-trash.', ''];
}
