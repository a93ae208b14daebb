import { readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import {
  decodeBytes,
  fsPath,
  ignoreCodes,
  isInside,
  isPresent,
  parentOf,
  readEntries,
  realPath,
  statIfPresent,
  staysInside,
} from '@coppice/core';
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
    const folder = steps.reduce((parent, step) => realPath(join(parent, step)), start);
    place = join(folder, name);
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

/** Whether the link would lead to the same file from a worktree. */
export function isPortableLink(top: string, path: string): boolean {
  const target = readTarget(join(top, path));
  if (!isAbsolute(target)) return staysInside(path, target);
  const real = realPath(target);
  return isPresent(real) && !isInside(top, real);
}

/** Whether the link, which git knows as `path`, leaves its checkout and leads into one of `folders`. */
export function leadsInto(link: string, path: string, folders: readonly string[]): boolean {
  const target = ignoreCodes([...UNREADABLE, 'EINVAL'], () => readTarget(link));
  if (target === undefined || staysInside(path, target)) return false;
  const named = resolve(dirname(link), target);
  // What it names in the source may itself be a link to somewhere else.
  const places = [
    named,
    ignoreCodes(UNREADABLE, () => join(realPath(dirname(named)), basename(named))),
    ignoreCodes(UNREADABLE, () => followLink(link)),
  ];
  return folders.some((folder) =>
    places.some((place) => place && (isInside(folder, place) || isInside(realPath(folder), place))),
  );
}

/** Leaves out the paths below a folder that has become a link. Those lie elsewhere, and git takes them as deleted. */
export function withoutLinkedFolders(top: string, paths: readonly string[]): string[] {
  const linked = new Map<string, boolean>();
  const isBelowLink = (path: string): boolean => {
    const folder = parentOf(path);
    if (folder === '') return false;
    const answer =
      linked.get(folder) ?? (isBelowLink(folder) || statIfPresent(join(top, folder))?.isSymbolicLink() === true);
    linked.set(folder, answer);
    return answer;
  };
  return paths.filter((path) => !isBelowLink(path));
}

/** Whether `path` is a folder with a `.git` in it, and no link to one. */
export function hasGitEntry(top: string, path: string): boolean {
  return isPresent(join(top, path, '.git')) && withoutLinkedFolders(top, [`${path}/.git`]).length > 0;
}
