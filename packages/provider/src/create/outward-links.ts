import { accessSync, constants } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { followLink, listLinks } from '@coppice/capture';
import { fsPath, hasCode, isInside, isPresent, listNames, realPath, statIfPresent } from '@coppice/core';
import { hasConfiguredHooks, hooksFolder, readGitLink, readIndexFile } from '@coppice/git';
import type { CreateRequest, Run } from '@coppice/store';
import { listInheritedLinks } from '../pool/recycle.ts';

/** Names the links through which the run would change files outside its worktree. Comes after the hook and setup. */
export function warnOfOutwardLinks(request: CreateRequest, run: Run, adopted: boolean): void {
  const { config, gitConfig } = request;
  const { path, commonDir } = run.record;
  const hasHook =
    hasConfiguredHooks(gitConfig) || isPresent(join(hooksFolder(gitConfig, commonDir, path), 'post-checkout'));
  // Once a program has run there, a link can be anywhere.
  const places = adopted || hasHook || config.setup.length > 0 ? [''] : listLikelyPlaces(run);
  const top = realPath(path);
  const links = [...new Set(places)].flatMap((place) => listLinks(top, place)).filter((link) => isShared(top, link));
  if (links.length === 0) return;
  run.warnings.push(
    `These links lead out of the worktree, so a write through one changes files that are not the run's: ${listNames(links.sort())}.`,
  );
}

/** Tracked links, submodules, copied files, and the links in kept caches. */
function listLikelyPlaces({ record }: Run): string[] {
  const gitDir = readGitLink(record.path);
  const index = gitDir && readIndexFile(join(gitDir, 'index'), record.initialCommit);
  if (!gitDir || !index) return [''];
  return [
    ...index.entries.filter(({ kind }) => kind === 'link' || kind === 'other').map(({ path }) => path),
    ...record.sidecars.map(({ path }) => path),
    ...listInheritedLinks(gitDir),
  ].map((path) => path.replace(/\/$/, ''));
}

function isShared(top: string, link: string): boolean {
  // Every virtualenv has such a link to its interpreter, and nothing writes to it.
  if (/^(python|pypy)/.test(basename(link)) && isPresent(join(top, dirname(link), '../pyvenv.cfg'))) return false;
  try {
    const place = followLink(join(top, link));
    if (isInside(top, place) || statIfPresent(place)?.isCharacterDevice()) return false;
    // Whatever its own mode, a folder may hold files that can be written.
    if (statIfPresent(place)?.isFile()) accessSync(fsPath(place), constants.W_OK);
    return true;
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENAMETOOLONG')) return false;
    throw error;
  }
}
