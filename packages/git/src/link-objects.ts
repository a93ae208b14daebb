import { constants, copyFileSync, linkSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { hasCode, ifPresent, isPresent, listFolder, randomId, readIfPresent } from '@coppice/core';

/**
 * Gives the repository at `to` the objects of the one at `from`, as `git clone --local` does. Unlike alternates,
 * hard links outlive a gc, a move or the deletion of `from`.
 */
export function linkObjects(from: string, to: string): void {
  const objects = join(from, 'objects');
  // Packs last: a repack that runs meanwhile writes its pack before it deletes loose objects.
  for (const name of [...listFolder(objects).filter((entry) => /^[0-9a-f]{2}$/.test(entry)), 'pack']) {
    linkTree(join(objects, name), join(to, 'objects', name));
  }
  const alternates = readIfPresent(join(objects, 'info', 'alternates'))?.split('\n');
  if (alternates) {
    const lines = alternates.map((line) => (/^[^#"]/.test(line) ? resolve(objects, line) : line));
    mkdirSync(join(to, 'objects', 'info'), { recursive: true });
    writeFileSync(join(to, 'objects', 'info', 'alternates'), lines.join('\n'));
  }
  linkLargeFiles(from, to);
}

/** Git LFS keeps its content beside git's objects. */
export function linkLargeFiles(from: string, to: string): void {
  linkTree(join(from, 'lfs', 'objects'), join(to, 'lfs', 'objects'));
}

function linkTree(from: string, to: string): void {
  const stats = ifPresent(() => statSync(from));
  if (stats?.isDirectory()) {
    for (const name of listFolder(from)) linkTree(join(from, name), join(to, name));
  } else if (stats && !isPresent(to)) {
    mkdirSync(dirname(to), { recursive: true });
    ifPresent(() => linkFile(from, to));
  }
}

function linkFile(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return;
    // Another file system, or one without hard links. Half a copy must never have an object's name.
    const draft = `${to}.${randomId()}.tmp`;
    copyFileSync(from, draft, constants.COPYFILE_FICLONE);
    renameSync(draft, to);
  }
}
