import { accessSync, constants, lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { followLink, listLinks, UNREADABLE } from '@coppice/capture';
import { fsPath, ifPresent, ignoreCodes, isInside, isPresent, listNames, realPath, statIfPresent } from '@coppice/core';
import { type IndexEntry, readGitLink, readIndexFile } from '@coppice/git';
import { type CreateRequest, matcherFor, type Run } from '@coppice/store';
import { readInstalled } from '../pool/installs/note.ts';
import { listInheritedLinks } from '../pool/recycle.ts';
import { listEntries } from './copy/find.ts';
import { mayHaveCheckoutHook } from './hooks.ts';

/** Names the links through which the run would change files outside its worktree. Comes after the hook and setup. */
export function warnOfOutwardLinks(request: CreateRequest, run: Run, adopted: boolean): void {
  const { config, gitConfig } = request;
  const top = realPath(run.record.path);
  // Once a program has run there, a link can be anywhere.
  const hasRunProgram = adopted || mayHaveCheckoutHook(gitConfig, run) || config.setup.length > 0;
  const places = hasRunProgram ? [''] : listLikelyPlaces(run);
  const links = [...new Set(places)].flatMap((place) => listLinks(top, place)).filter((link) => isShared(top, link));
  if (hasRunProgram) links.push(...listSharedHardLinks(request, run));
  if (links.length === 0) return;
  run.warnings.push(
    `These links lead out of the worktree, so a write through one changes files that are not the run's: ${listNames(links.sort())}.`,
  );
}

/** Tracked links, submodules, copied files, and the links in the install and in kept caches. */
function listLikelyPlaces(run: Run): string[] {
  const gitDir = readGitLink(run.record.path);
  const tracked = listTracked(run, ['link', 'other']);
  if (!gitDir || !tracked) return [''];
  const { roots = [], links = [] } = readInstalled(gitDir) ?? {};
  const installed = new Set(roots);
  const sidecars = run.record.sidecars.map(({ path }) => path).filter((path) => !installed.has(path));
  return [...tracked, ...sidecars, ...links, ...listInheritedLinks(gitDir)].map((path) => path.replace(/\/$/, ''));
}

function listTracked({ record }: Run, kinds: readonly IndexEntry['kind'][]): string[] | undefined {
  const gitDir = readGitLink(record.path);
  const index = gitDir ? ifPresent(() => readIndexFile(join(gitDir, 'index'), record.initialCommit, kinds)) : undefined;
  return index?.entries.map(({ path }) => path);
}

/** Files that also have a name outside the worktree. Caches are skipped, since package managers link them on purpose. */
function listSharedHardLinks({ config }: CreateRequest, run: Run): string[] {
  const isCache = matcherFor(config.caches);
  // A stat of every tracked file costs little beside a setup, and much beside a hook.
  const skipped = new Set(config.setup.length > 0 ? [] : listTracked(run, ['file', 'executable']));
  const linked = new Map<number, { count: number; paths: string[] }>();
  const visit = (path: string): void => {
    if (skipped.has(path) || basename(path) === '.git' || (path.endsWith('/') && isCache(path))) return;
    ignoreCodes(UNREADABLE, () => {
      if (path === '' || path.endsWith('/')) return listEntries(run.record.path, path).forEach(visit);
      const { ino, nlink } = lstatSync(fsPath(join(run.record.path, path)));
      if (nlink > 1) linked.set(ino, { count: nlink, paths: [...(linked.get(ino)?.paths ?? []), path] });
    });
  };
  visit('');
  return [...linked.values()].flatMap(({ count, paths }) => (paths.length < count ? paths : []));
}

function isShared(top: string, link: string): boolean {
  // Every virtualenv has such a link to its interpreter, and nothing writes to it.
  if (/^(python|pypy)/.test(basename(link)) && isPresent(join(top, dirname(link), '../pyvenv.cfg'))) return false;
  const isWritable = ignoreCodes(['EROFS', ...UNREADABLE], () => {
    const place = followLink(join(top, link));
    if (isInside(top, place) || statIfPresent(place)?.isCharacterDevice()) return false;
    // Whatever its own mode, a folder may hold files that can be written.
    if (statIfPresent(place)?.isFile()) accessSync(fsPath(place), constants.W_OK);
    return true;
  });
  return isWritable ?? false;
}
