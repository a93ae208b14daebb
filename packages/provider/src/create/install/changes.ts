// Finds out what an install did to a worktree, by a look before it and one after.
import { join } from 'node:path';
import { readEntriesIfAllowed } from '@coppice/capture';
import { isPresent, statIfPresent } from '@coppice/core';
import { listFiles, readStatus } from '@coppice/git';
import { gitIn, type Run } from '@coppice/store';
import { listItems, withoutSlash } from '../../pool/paths/listing.ts';

export interface Paths {
  /** Untracked or ignored. A folder that is ignored as a whole is one path that ends in a slash. */
  loose: string[];
  /** Tracked, and not as HEAD has them. */
  changed: string[];
}

/** The ctime of each file, and null for each folder. */
export type Seen = Map<string, number | null>;

/** Also looks into submodules. */
export async function readPaths(run: Run, prefix = ''): Promise<Paths> {
  const git = gitIn(run.clone, join(run.record.path, prefix));
  const { untracked, ignored, modified, deleted, staged } = await readStatus(git, { ignored: true });
  const loose = [...untracked, ...ignored].map((path) => prefix + path);
  const changed = [...new Set([...modified, ...deleted, ...staged])].map((path) => prefix + path);
  if (!isPresent(join(git.cwd, '.gitmodules'))) return { loose, changed };
  const all = [{ loose, changed }];
  for (const path of (await listFiles(git, { untracked: false })).gitlinks.keys()) {
    if (isPresent(join(git.cwd, path, '.git'))) all.push(await readPaths(run, `${prefix}${path}/`));
  }
  return { loose: all.flatMap((one) => one.loose), changed: all.flatMap((one) => one.changed) };
}

export function lookAt(top: string, paths: readonly string[]): Seen {
  return new Map(
    listItems(top, paths).map(({ path, kind }) => [path, kind === 'folder' ? null : ctimeOf(top, path)] as const),
  );
}

/** The topmost paths at or below `paths` that were not there before. */
export function findNew(top: string, paths: readonly string[], before: Seen): string[] {
  return paths.flatMap((path) => {
    if (!before.has(withoutSlash(path))) return path;
    const entries = path.endsWith('/') ? readEntriesIfAllowed(join(top, path)) : [];
    const below = entries.map(({ name, isFolder }) => path + name + (isFolder ? '/' : ''));
    return findNew(top, below, before);
  });
}

/** The files that were there before, and have changed or gone. */
export function findOverwritten(top: string, before: Seen): string[] {
  return [...before].filter(([path, ctime]) => ctime !== null && ctime !== ctimeOf(top, path)).map(([path]) => path);
}

function ctimeOf(top: string, path: string): number {
  return statIfPresent(join(top, path))?.ctimeMs ?? 0;
}
