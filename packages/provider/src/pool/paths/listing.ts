import { readTarget, UNREADABLE } from '@coppice/capture';
import { ignoreCodes, readEntries, statIfPresent } from '@coppice/core';

/** A folder, file or link, as a copy must have it. */
export interface Item {
  path: string;
  kind: 'folder' | 'file' | 'link';
  mode: number;
  mtimeMs: number;
  size: number;
  target?: string;
  /** It names its worktree, so each copy gets its own version. */
  named?: true;
}

/** All that is at and below `roots` in `top`, with each folder before its content. Leaves out sockets, pipes and devices. */
export function listItems(top: string, roots: readonly string[]): Item[] {
  const items: Item[] = [];
  const visit = (path: string): void => {
    const full = `${top}/${path}`;
    const stats = ignoreCodes(UNREADABLE, () => statIfPresent(full));
    if (!stats) return;
    // A file from the future would seem newer than any later run's sources.
    const facts = {
      path,
      mode: stats.mode & 0o7777,
      mtimeMs: Math.min(stats.mtimeMs, Date.now() + 1),
      size: stats.size,
    };
    if (stats.isFile()) items.push({ ...facts, kind: 'file' });
    if (stats.isSymbolicLink()) items.push({ ...facts, kind: 'link', target: readTarget(full) });
    if (!stats.isDirectory()) return;
    items.push({ ...facts, kind: 'folder' });
    for (const { name } of ignoreCodes(UNREADABLE, () => readEntries(full)) ?? []) visit(`${path}/${name}`);
  };
  for (const root of roots) visit(withoutSlash(root));
  return items;
}

/** With its slash, a path would be followed if it is a link. */
export function withoutSlash(path: string): string {
  return path.replace(/\/$/, '');
}

/** Whether each folder on the way to a path is a real folder or is absent. A link there could lead anywhere. */
export function hasPlainParents(top: string, path: string): boolean {
  const steps = withoutSlash(path).split('/').slice(0, -1);
  return steps.every((_step, at) => statIfPresent([top, ...steps.slice(0, at + 1)].join('/'))?.isDirectory() !== false);
}
