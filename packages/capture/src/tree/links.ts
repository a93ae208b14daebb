import { readdirSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { decodeBytes, fsPath, ignoreCodes, readEntries, realPath, statIfPresent } from '@coppice/core';
import { UNREADABLE } from '../sidecars/folders.ts';

/** As many as Linux follows in one path. */
const MOST_LINKS = 40;

/** The links at or below a path in `top`. Follows none, and passes over `.git` and folders that cannot be read. */
export function listLinks(top: string, path: string): string[] {
  const stats = statIfPresent(join(top, path));
  if (stats?.isSymbolicLink()) return [path];
  return stats?.isDirectory() ? listLinksBelow(top, path && `${path}/`) : [];
}

export function readTarget(link: string): string {
  return decodeBytes(readlinkSync(fsPath(link), 'buffer'));
}

/** The real path that a write through the link would reach, even if nothing is there yet. */
export function followLink(link: string): string {
  let place = link;
  for (let hops = 0; hops < MOST_LINKS && statIfPresent(place)?.isSymbolicLink(); hops++) {
    const target = readTarget(place);
    const steps = target.split('/');
    const name = steps.pop() ?? '';
    // Step by step, since `..` after a link to a folder is the parent of that folder.
    const start = isAbsolute(target) ? '/' : realPath(dirname(place));
    place = join(
      steps.reduce((folder, step) => realPath(join(folder, step)), start),
      name,
    );
  }
  return place;
}

function listLinksBelow(top: string, folder: string): string[] {
  const entries = ignoreCodes(UNREADABLE, () => readdirSync(fsPath(join(top, folder)), { withFileTypes: true })) ?? [];
  // A name is not UTF-8.
  if (entries.some(({ name }) => name.includes('\ufffd')))
    return readEntries(join(top, folder)).flatMap(({ name }) => (name === '.git' ? [] : listLinks(top, folder + name)));
  return entries.flatMap((entry) => {
    if (entry.name === '.git') return [];
    if (entry.isDirectory()) return listLinksBelow(top, `${folder}${entry.name}/`);
    return entry.isSymbolicLink() ? [folder + entry.name] : [];
  });
}
