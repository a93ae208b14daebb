import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { fsPath, hasCode, ifPresent, isPresent, readEntries } from '@coppice/core';
import type { Matcher } from '@coppice/store';

/** Git passes over a folder that it cannot open, and still exits 0. `skip` prunes the walk. */
export function findUnreadableFolders(top: string, skip: Matcher, folder = ''): string[] {
  try {
    accessSync(fsPath(join(top, folder)), constants.R_OK | constants.X_OK);
  } catch (error) {
    return hasCode(error, 'EACCES') ? [folder] : [];
  }
  if (folder !== '' && isPresent(join(top, folder, '.git'))) return [];
  return (ifPresent(() => readEntries(join(top, folder))) ?? [])
    .filter(({ name, isFolder }) => isFolder && name !== '.git' && !skip(`${folder}${name}/`))
    .flatMap(({ name }) => findUnreadableFolders(top, skip, `${folder}${name}/`));
}
