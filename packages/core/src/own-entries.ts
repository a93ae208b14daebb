// File managers, indexers and backup tools drop things into any folder: .DS_Store, ._name.json, Thumbs.db, @eaDir.
// These functions list a folder of Coppice's without them.
import { ifPresent, listFolder, readEntries } from './files.ts';

/** The subfolders, for a folder in which Coppice makes nothing else. */
export function listOwnFolders(folder: string): string[] {
  const entries = ifPresent(() => readEntries(folder)) ?? [];
  return entries.filter(({ name, isFolder }) => isFolder && !/^[.@]/.test(name)).map(({ name }) => name);
}

/** The file names of the records in a folder. */
export function listRecordFiles(folder: string): string[] {
  return listFolder(folder).filter((name) => /^[\w-]+\.json$/.test(name));
}
