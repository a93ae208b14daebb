// Node's rmSync is left to folders: in Node 24 it follows a link that it is given, and then throws or does nothing.
import { chmodSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath } from './bytes.ts';
import { hasCode } from './failures.ts';
import { ifPresent, readEntries, statIfPresent } from './files.ts';

/** Removes a file or a link, if it is there. */
export function removeFile(path: string): void {
  ifPresent(() => unlinkSync(fsPath(path)));
}

/** Deletes whatever is at the path, and follows no link. The caller has proved that it holds no work. */
export function deleteTree(path: string): void {
  if (!statIfPresent(path)?.isDirectory()) {
    removeFile(path);
    return;
  }
  const remove = (): void => rmSync(fsPath(path), { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'ENOTEMPTY')) throw error;
    // Some tools, such as Go's module cache, make their folders read-only.
    makeWritable(path);
    remove();
  }
}

function makeWritable(folder: string): void {
  ifPresent(() => {
    chmodSync(fsPath(folder), 0o700);
    for (const { name, isFolder } of readEntries(folder)) if (isFolder) makeWritable(join(folder, name));
  });
}
