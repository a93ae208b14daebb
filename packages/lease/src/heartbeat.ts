import { attempt, isPresent, removeIfEmpty } from '@coppice/core';
import { STARTED_IGNORING_HANGUP } from '@coppice/processes';
import lockfile from 'proper-lockfile';
import { claimFile, heartbeatFolder } from './slot.ts';

const BEAT_MS = 1000;

// proper-lockfile's listener ends the process on SIGHUP unless there is another, which would undo nohup.
if (STARTED_IGNORING_HANGUP) process.on('SIGHUP', () => {});

/**
 * Shows other hosts that the holder lives, and calls `onLost` once the lease has been taken away.
 * The lock is private to this token and never counts as stale, so proper-lockfile never breaks one by itself.
 * Returns the function that stops it.
 */
export function startHeartbeat(slot: string, token: string, onLost: () => void): () => void {
  const folder = heartbeatFolder(slot, token);
  let unlock: (() => void) | undefined;
  let retry: NodeJS.Timeout | undefined;

  // This runs from timers, where a throw would end the process. A beat that fails is tried again a second later.
  const beat = (): void => {
    unlock = undefined;
    if (attempt(() => isPresent(claimFile(slot, token))) === false) {
      onLost();
      return;
    }
    unlock = attempt(() => {
      removeIfEmpty(folder);
      const options = { realpath: false, stale: Number.MAX_SAFE_INTEGER, update: BEAT_MS, onCompromised: beat };
      return lockfile.lockSync(folder, { ...options, lockfilePath: folder });
    });
    if (!unlock) retry = setTimeout(beat, BEAT_MS).unref();
  };

  beat();
  return () => {
    clearTimeout(retry);
    // Releasing the lease deletes the folder anyway.
    attempt(() => unlock?.());
    unlock = undefined;
  };
}
