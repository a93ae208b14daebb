import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { deleteTree, hasCode, listFolder, randomId, statIfPresent, toCoppiceError } from '@coppice/core';
import { listRegistrations } from '@coppice/git';
import { findMarkedProcesses, listSlots, readLease } from '@coppice/lease';
import type { Clone } from '../clone/clone.ts';
import { branchKey, leasesFolder } from '../clone/layout.ts';
import { deliveryRecords } from '../records/delivery-record.ts';
import type { UnreadableRecord } from '../records/store.ts';
import { worktreeRecords } from '../records/worktree-record.ts';
import { lockRegistration, readMark } from '../run/locate.ts';
import { type Problem, stillInUse } from './problem.ts';

const QUIET_MS = 60_000;

export function checkRecords(clone: Clone): Problem[] {
  const handOver = 'sets it aside. Its worktree, with all its files, is then an ordinary one that you end with git.';
  const forget = 'sets it aside. Its branch stays, and `prune --merged` no longer considers it.';
  return [
    ...worktreeRecords
      .list(clone)
      .unreadable.map((one) => unreadableRecord(one.error, one.file, handOver, () => handToUser(clone, one))),
    ...deliveryRecords
      .list(clone)
      .unreadable.map(({ error, file }) => unreadableRecord(error, file, forget, () => setAside(file))),
  ];
}

export function checkLeases(clone: Clone): Problem[] {
  return [leasesFolder(clone), join(clone.store, 'locks')]
    .flatMap((folder) => listSlots(folder).map((name) => join(folder, name)))
    .flatMap((slot) => {
      try {
        readLease(slot);
        return [];
      } catch (error) {
        return [unreadableRecord(error, slot, 'frees it, unless its run shows life.', () => freeSlot(clone, slot))];
      }
    });
}

/** Only a damaged record is repaired: one that is too new, or off limits, may be sound. */
export function unreadableRecord(error: unknown, path: string, effect: string, repair: Problem['repair']): Problem {
  const { message, hint } = toCoppiceError(error);
  if (hasCode(error, 'RECORD_UNREADABLE')) {
    return { problem: 'damaged-record', message, hint: `\`coppice doctor --fix\` ${effect}`, path, repair };
  }
  return { problem: hasCode(error, 'RECORD_TOO_NEW') ? 'newer-record' : 'unreadable-record', message, hint, path };
}

/** Without its record, nobody can tell the run's work from its baseline and sidecars, so Coppice does not guess. */
function handToUser(clone: Clone, { key, file }: UnreadableRecord): undefined {
  const slot = join(leasesFolder(clone), key);
  const lease = readLease(slot);
  // A lease without a process could never be ended by name, since that takes the record.
  if (lease?.liveness === 'live' && lease.holder.pid !== null) throw stillInUse(key);
  setAside(file);
  if (lease) deleteTree(join(slot, lease.token));
  for (const { gitDir, path } of listRegistrations(clone.commonDir)) {
    if (path && basename(path) === key && readMark(gitDir)) lockRegistration(gitDir, undefined);
  }
}

function setAside(file: string): undefined {
  renameSync(file, `${file}.${randomId()}.damaged`);
}

/** Deletes the damaged claims by their tokens, so that a sound one which takes their place is safe. */
function freeSlot(clone: Clone, slot: string): undefined {
  const claims = listFolder(slot).map((token) => join(slot, token));
  const beats = claims.flatMap((claim) =>
    listFolder(claim).flatMap((name) => (name.endsWith('.beat') ? join(claim, name) : [])),
  );
  const record = worktreeRecords.list(clone).records.find(({ branch }) => branchKey(branch) === basename(slot));
  const beating = beats.some((beat) => Date.now() - (statIfPresent(beat)?.mtimeMs ?? 0) < QUIET_MS);
  if (beating || (record && findMarkedProcesses(`COPPICE_RUN_ID=${record.runId}`).length > 0)) {
    throw stillInUse(record?.branch ?? slot);
  }
  for (const claim of claims) deleteTree(claim);
}
