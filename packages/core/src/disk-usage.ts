import { lstatSync, readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { encodeBytes } from './bytes.ts';

const BLOCK = 512;

/** The bytes that deleting `path` frees. A file with another hard link frees none, nor does what cannot be read. */
export function measureDiskUsage(path: string): number {
  return measure(encodeBytes(path));
}

function measure(path: Buffer): number {
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) return stats.nlink > 1 ? 0 : stats.blocks * BLOCK;
    return readdirSync(path, 'buffer').reduce(
      (sum, name) => sum + measure(Buffer.concat([path, Buffer.from(sep), name])),
      stats.blocks * BLOCK,
    );
  } catch {
    return 0;
  }
}
