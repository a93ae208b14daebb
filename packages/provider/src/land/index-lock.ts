// Git's own lock on a checkout's index. While a landing has it, no git there can stage, commit or switch.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignoreCodes, readIfPresent, removeFile, statIfPresent } from '@coppice/core';
import { listRegistrations } from '@coppice/git';
import type { Clone } from '@coppice/store';

/** Tells a lock that a killed landing left from one of git's. */
const MARK = 'Held by coppice land. If that was killed, `coppice prune` finishes it.\n';
const LONGEST_WAIT_MS = 3000;

/** Returns undefined if another git keeps the lock. */
export async function withIndexLock<T>(gitDir: string, steps: () => Promise<T>): Promise<T | undefined> {
  const lock = indexLock(gitDir);
  const take = (): boolean => {
    writeFileSync(lock, MARK, { flag: 'wx' });
    return true;
  };
  for (const deadline = performance.now() + LONGEST_WAIT_MS; !ignoreCodes(['EEXIST'], take); await sleep(20)) {
    if (performance.now() > deadline) return undefined;
  }
  return steps().finally(() => removeFile(lock));
}

/** Only for the holder of the landing's turn. */
export function clearIndexLocks({ commonDir }: Clone): void {
  for (const { gitDir } of [{ gitDir: commonDir }, ...listRegistrations(commonDir)]) {
    const lock = indexLock(gitDir);
    if (statIfPresent(lock)?.size === MARK.length && readIfPresent(lock) === MARK) removeFile(lock);
  }
}

export function indexLock(gitDir: string): string {
  return join(gitDir, 'index.lock');
}
