import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { sep } from 'node:path';
import { hasCode, ifPresent } from '@coppice/core';

/** For folders that have already been proved safe to delete and moved out of the way. Follows no link. */
export function deleteTree(path: string | Buffer): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'ENOTEMPTY')) throw error;
    // Some tools, such as Go's module cache, make their folders read-only.
    makeWritable(Buffer.from(path));
    rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  }
}

function makeWritable(folder: Buffer): void {
  ifPresent(() => {
    chmodSync(folder, 0o700);
    for (const entry of readdirSync(folder, { withFileTypes: true, encoding: 'buffer' })) {
      if (entry.isDirectory()) makeWritable(Buffer.concat([folder, Buffer.from(sep), entry.name]));
    }
  });
}
