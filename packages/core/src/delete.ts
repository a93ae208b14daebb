// Node's rmSync is used only for folders: in Node 24 it follows a link that it is given, and then throws or does nothing.

import { chmodSync, mkdtempSync, rmSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { fsPath } from './bytes.ts';
import { CoppiceError } from './errors.ts';
import { hasCode } from './failures.ts';
import { ifPresent, readEntries, readIfPresent, realPath, statIfPresent } from './files.ts';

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
  refuseMountIn(path);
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

/** Deleting a folder would also delete the content of whatever is mounted in it. */
export function refuseMountIn(folder: string): void {
  const path = findMountIn(folder);
  if (path === undefined) return;
  throw new CoppiceError('PATH_OCCUPIED', `${path} is a mount point.`, { hint: 'Unmount it.', path });
}

/** Finds none outside Linux. proc(5) describes the file. */
export function findMountIn(folder: string): string | undefined {
  const below = realPath(folder) + sep;
  const decode = (field: string): string =>
    field.replace(/\\([0-7]{3})/g, (_all, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
  return (readIfPresent('/proc/self/mountinfo')?.split('\n') ?? [])
    .map((line) => decode(line.split(' ')[4] ?? ''))
    .find((point) => (point + sep).startsWith(below));
}

function makeWritable(folder: string): void {
  ifPresent(() => {
    chmodSync(fsPath(folder), 0o700);
    for (const { name, isFolder } of readEntries(folder)) if (isFolder) makeWritable(join(folder, name));
  });
}

/** For calls that hold no lease, and so may not use a branch's scratch folder. */
export async function withTemporaryFolder<T>(steps: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-'));
  try {
    return await steps(folder);
  } finally {
    deleteTree(folder);
  }
}
