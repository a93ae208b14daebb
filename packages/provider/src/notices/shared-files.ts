// The files in the git directory that every worktree reads: the config, the hooks, info/ and the submodules' configs.
import { readFileSync, readlinkSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { readEntriesIfAllowed, statIfReadable, UNREADABLE } from '@coppice/capture';
import { expandHome, ignoreCodes, isInside, isPresent, printable, realPath } from '@coppice/core';
import { hooksFolder } from '@coppice/git';
import type { Clone, CreateRequest, Run, RunStart, SharedFile } from '@coppice/store';
import { compareConfigs } from './config.ts';
import type { Notice } from './notice.ts';
import { saveSharedFile, word } from './way-back.ts';

const LARGEST_COPY_BYTES = 1024 * 1024;

type Place = Pick<SharedFile, 'kind' | 'name' | 'path'>;

/** A relative `core.hooksPath` names a folder of each checkout, which is not shared. */
export function listHookFolders({ source: { commonDir }, gitConfig }: CreateRequest): string[] {
  const isShared = isAbsolute(expandHome(gitConfig.get('core.hookspath') ?? ''));
  return [...new Set([join(commonDir, 'hooks'), ...(isShared ? [hooksFolder(gitConfig, commonDir, commonDir)] : [])])];
}

export function readSharedFiles({ commonDir }: Clone, hookFolders: readonly string[]): SharedFile[] {
  const inGitDir = (kind: Place['kind'], name: string): Place => ({ kind, name, path: join(commonDir, name) });
  const places = [
    inGitDir('config', 'config'),
    inGitDir('config', 'config.worktree'),
    inGitDir('exclude', 'info/exclude'),
    inGitDir('attributes', 'info/attributes'),
    ...hookFolders.flatMap(listHooks),
    ...listSubmoduleConfigs(join(commonDir, 'modules'), ''),
  ];
  return places.flatMap((place) => ignoreCodes(UNREADABLE, () => readSharedFile(place)) ?? []);
}

/** Starts a process only for a config that has changed. */
export async function compareSharedFiles(run: Run, start: RunStart): Promise<Notice[]> {
  const before = new Map(start.sharedFiles.map((file) => [file.path, file]));
  const now = new Map(readSharedFiles(run.clone, start.hookFolders).map((file) => [file.path, file]));
  const notices: Notice[] = [];
  for (const [path, place] of new Map([...before, ...now])) {
    const [old, current] = [before.get(path), now.get(path)];
    if (old && current && isSame(old, current)) continue;
    // The user may add or remove a submodule. Its registration in the clone's own config tells of that.
    if (place.kind === 'submodule' && !(old && current)) continue;
    const isConfig = place.kind === 'config' || place.kind === 'submodule';
    const byKey = isConfig ? await compareConfigs(run, place, old, current) : undefined;
    notices.push(...(byKey ?? [describeFile(run, place, old, current)]));
  }
  return notices;
}

export function listHooks(folder: string): Place[] {
  return readEntriesIfAllowed(folder)
    .filter(({ name, isFolder }) => !isFolder && !name.startsWith('.') && !name.endsWith('.sample'))
    .map(({ name }) => ({ kind: 'hook', name, path: join(folder, name) }));
}

/** A submodule's name may have slashes, and it may have submodules of its own. */
function listSubmoduleConfigs(folder: string, prefix: string): Place[] {
  return readEntriesIfAllowed(folder)
    .filter(({ isFolder }) => isFolder)
    .flatMap(({ name }): Place[] => {
      const gitDir = join(folder, name);
      if (!isPresent(join(gitDir, 'HEAD'))) return listSubmoduleConfigs(gitDir, `${prefix}${name}/`);
      const own: Place = { kind: 'submodule', name: prefix + name, path: join(gitDir, 'config') };
      return [own, ...listSubmoduleConfigs(join(gitDir, 'modules'), `${prefix}${name}/`)];
    });
}

/** A hook counts as the link that it is. Any other file counts by what the link leads to. */
function readSharedFile(place: Place): SharedFile | undefined {
  const own = statIfReadable(place.path);
  if (own?.isSymbolicLink() && place.kind === 'hook')
    return { ...place, mode: 0, link: readlinkSync(place.path), content: null, size: 0 };
  const stats = own?.isSymbolicLink() ? statIfReadable(realPath(place.path)) : own;
  if (!stats?.isFile()) return undefined;
  const content = stats.size <= LARGEST_COPY_BYTES ? readFileSync(place.path, 'base64') : null;
  return { ...place, mode: stats.mode, link: null, content, size: stats.size };
}

function isSame(one: SharedFile, other: SharedFile): boolean {
  const hasSameMode = one.kind !== 'hook' || (one.mode & 0o100) === (other.mode & 0o100);
  return hasSameMode && one.link === other.link && one.content === other.content && one.size === other.size;
}

function describeFile(run: Run, { kind, name, path }: Place, old?: SharedFile, current?: SharedFile): Notice {
  const subject = kind === 'hook' ? `The ${printable(name)} hook` : `The file ${printable(path)}`;
  const copy = old && saveSharedFile(run, old);
  const restore = copy ? ` \`mv -f ${word(copy)} ${word(path)}\` puts the old one back.` : '';
  const sentences = [
    `${subject}, which all worktrees share, was ${old ? (current ? 'changed' : 'removed') : 'added'} during the run.`,
    current && leadsIntoWorktree(run, current)
      ? " It leads into the run's worktree, and stops working without it."
      : '',
    old ? restore : ` \`rm ${word(path)}\` removes it.`,
  ];
  return { changes: [{ kind, name }], warnings: [sentences.join('')] };
}

function leadsIntoWorktree({ record }: Run, { path, link, content }: SharedFile): boolean {
  if (link !== null) return isInside(record.path, resolve(path, '..', link));
  return Buffer.from(content ?? '', 'base64').includes(record.path);
}
