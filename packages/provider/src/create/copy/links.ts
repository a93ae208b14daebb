import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { followLink, readTarget, UNREADABLE } from '@coppice/capture';
import { ignoreCodes, isInside, realPath, statIfPresent, staysInside } from '@coppice/core';

/** A larger file is usually linked so that it need not be copied. */
const LARGEST_LINKED_COPY = 64 << 20;

/**
 * What to copy for a path. A link to a file outside the source stands for that file, so that the run gets its own.
 * A program stays a link, since it may look for its libraries beside itself.
 */
export function findOriginal(from: string, path: string): string {
  const entry = join(from, path);
  if (!statIfPresent(entry)?.isSymbolicLink()) return entry;
  const place = ignoreCodes(UNREADABLE, () => followLink(entry));
  const stats = place && !isInside(from, place) ? ignoreCodes(UNREADABLE, () => statIfPresent(place)) : undefined;
  const isProgram = basename(dirname(place ?? '')).endsWith('bin') && ((stats?.mode ?? 0) & 0o111) !== 0;
  return place && stats?.isFile() && stats.size <= LARGEST_LINKED_COPY && !isProgram ? place : entry;
}

/** Through a link that leaves the source and comes back, the run would write into the user's checkout. */
export function retarget(from: string, path: string, misdirected: string[]): string {
  const [folder, target] = [dirname(join(from, path)), readTarget(join(from, path))];
  if (staysInside(path, target)) return target;
  const named = resolve(folder, target);
  const inSource = [join(realPath(dirname(named)), basename(named)), realPath(named)].find((place) =>
    isInside(from, place),
  );
  if (inSource) return relative(folder, inSource) || '.';
  if (!isAbsolute(target)) misdirected.push(path);
  return target;
}
