// A stash that was popped or dropped is in no log. Until a gc, its commit is still a loose object.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { attempt, listFolder, statIfPresent } from '@coppice/core';
import type { ReflogEntry } from './reflogs.ts';

const LARGEST_BYTES = 4096;
const STASH = /^commit \d+\0tree \w+\n(?:parent \w+\n){2,3}(?:.+\n)+\n((?:WIP on|On) [^:\n]+:.*)/;

/** The stash commits that were written since a time in milliseconds, whether or not they are still listed. */
export function findLooseStashes(commonDir: string, since: number): ReflogEntry[] {
  const objects = join(commonDir, 'objects');
  const isRecent = (path: string, largest = Number.POSITIVE_INFINITY): boolean => {
    const stats = statIfPresent(path);
    return stats !== undefined && stats.mtimeMs >= since && stats.size <= largest;
  };
  const folders = listFolder(objects).filter((name) => /^[0-9a-f]{2}$/.test(name) && isRecent(join(objects, name)));
  return folders.flatMap((folder) =>
    listFolder(join(objects, folder)).flatMap((name) => {
      const file = join(objects, folder, name);
      if (!/^[0-9a-f]+$/.test(name) || !isRecent(file, LARGEST_BYTES)) return [];
      // An object that is damaged, or was packed just now, is no stash to report.
      const subject = STASH.exec(attempt(() => inflateSync(readFileSync(file)).toString()) ?? '')?.[1];
      return subject === undefined ? [] : [{ commit: folder + name, subject }];
    }),
  );
}
