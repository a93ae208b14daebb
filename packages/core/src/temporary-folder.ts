import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deleteTree } from './delete.ts';

/** For calls that hold no lease, and so may not use a branch's scratch folder. */
export async function withTemporaryFolder<T>(steps: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-'));
  try {
    return await steps(folder);
  } finally {
    deleteTree(folder);
  }
}
