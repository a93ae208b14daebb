import { foldersAbove } from '@coppice/capture';

/**
 * The pairs of items whose changes could conflict: they share a path, or one has a file where the other has a folder.
 * Pairs of early items come first, so a caller that stops early has all the pairs among the first so many.
 */
export function* listClashes<T>(items: readonly T[], pathsOf: (item: T) => readonly string[]): Generator<[T, T]> {
  const byFile = new Map<string, T[]>();
  const byFolder = new Map<string, T[]>();
  for (const item of items) {
    const files = new Set(pathsOf(item));
    const folders = new Set([...files].flatMap(foldersAbove).map((folder) => folder.slice(0, -1)));
    const others = new Set<T>();
    for (const path of [...files, ...folders]) for (const other of byFile.get(path) ?? []) others.add(other);
    for (const path of files) for (const other of byFolder.get(path) ?? []) others.add(other);
    for (const other of others) yield [other, item];
    for (const path of files) append(byFile, path, item);
    for (const path of folders) append(byFolder, path, item);
  }
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
