import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath } from './bytes.ts';
import { ignoreCodes } from './failures.ts';
import { readEntries } from './files.ts';

const BLOCK = 512;
const UNREADABLE = [
  'ENOENT',
  'ENOTDIR',
  'ELOOP',
  'ENAMETOOLONG',
  'EACCES',
  'EPERM',
  'EIO',
  'ESTALE',
  'ENOTCONN',
] as const;

/** The bytes that deleting `path` frees. A file with another hard link frees none, nor does what cannot be read. */
export function measureDiskUsage(path: string): number {
  const measure = (): number => {
    const stats = lstatSync(fsPath(path));
    if (!stats.isDirectory()) return stats.nlink > 1 ? 0 : stats.blocks * BLOCK;
    return readEntries(path).reduce((sum, { name }) => sum + measureDiskUsage(join(path, name)), stats.blocks * BLOCK);
  };
  return ignoreCodes(UNREADABLE, measure) ?? 0;
}
