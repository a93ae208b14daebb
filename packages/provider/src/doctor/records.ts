import { basename, join } from 'node:path';
import {
  deleteTree,
  hasCode,
  listFolder,
  listOwnFolders,
  printable,
  readRecord,
  removeFile,
  shellWord,
  statIfPresent,
  toCoppiceError,
} from '@coppice/core';
import { listRegistrations } from '@coppice/git';
import { readLease } from '@coppice/lease';
import { findMarkedProcesses } from '@coppice/processes';
import {
  branchKey,
  type Clone,
  deliveryRecords,
  equipmentRecords,
  leasesFolder,
  lockRegistration,
  publishedRecords,
  readMark,
  STORED,
  type StoredIn,
  storedFile,
  trashFolder,
  type UnreadableRecord,
  untrustedMarks,
  worktreeRecords,
} from '@coppice/store';
import { poolOf } from '../pool/spare-folders.ts';
import { findBranchOfKey, findExamined } from './examined.ts';
import { type Problem, setAside, stillInUse, unlessRunning } from './problem.ts';
import { rebuildDeliveryRecord, rebuildWorktreeRecord } from './rebuild.ts';

type Repair = (clone: Clone, damaged: UnreadableRecord, branch?: string) => Promise<string[]>;

const QUIET_MS = 60_000;

export async function checkRecords(clone: Clone): Promise<Problem[]> {
  const problems: Problem[] = [];
  const add = async (all: UnreadableRecord[], effect: string, repair: Repair): Promise<void> => {
    for (const one of all) {
      const branch = await findBranchOfKey(clone, one.key);
      const problem = unreadableRecord(one.error, one.file, effect, () => repair(clone, one, branch));
      problems.push({ ...problem, branch: branch ?? null });
    }
  };
  // In this order, because a worktree's record is made from the other two.
  await add(untrustedMarks.list(clone).unreadable, 'writes it again, and its branch stays untrusted.', restoreMark);
  await add(deliveryRecords.list(clone).unreadable, "makes it anew from the branch's history.", restoreDelivery);
  const effect = 'makes it anew from what git knows, and leaves the files as they are.';
  await add(worktreeRecords.list(clone).unreadable, effect, restoreWorktree);
  const unfenced = 'sets it aside. `coppice list --published` then shows whether its run is still on a remote.';
  await add(publishedRecords.list(clone).unreadable, unfenced, forgetClaim);
  return problems;
}

export function checkLeases(clone: Clone): Problem[] {
  return [leasesFolder(clone), join(clone.store, 'locks')]
    .flatMap((folder) => listOwnFolders(folder).map((name) => join(folder, name)))
    .flatMap((slot) => {
      try {
        readLease(slot);
        return [];
      } catch (error) {
        return [unreadableRecord(error, slot, 'frees it, unless its run shows life.', () => freeLease(clone, slot))];
      }
    });
}

/** Only a damaged record is repaired: one that is too new, or off limits, may be sound. */
function unreadableRecord(error: unknown, path: string, effect: string, repair: Problem['repair']): Problem {
  const { message, hint } = toCoppiceError(error);
  if (hasCode(error, 'RECORD_UNREADABLE')) {
    return { problem: 'damaged-record', message, hint: `\`coppice doctor --fix\` ${effect}`, path, repair };
  }
  return { problem: hasCode(error, 'RECORD_TOO_NEW') ? 'newer-record' : 'unreadable-record', message, hint, path };
}

async function restoreMark(clone: Clone, { file }: UnreadableRecord, branch?: string): Promise<string[]> {
  if (branch === undefined) setAside(clone, file);
  else untrustedMarks.write(clone, { branch });
  return [];
}

async function forgetClaim(clone: Clone, { file }: UnreadableRecord): Promise<string[]> {
  setAside(clone, file);
  return [`Without ${file}, nothing checks whether its run was taken over before its branch is pushed.`];
}

async function restoreDelivery(clone: Clone, { file }: UnreadableRecord, branch?: string): Promise<string[]> {
  const record = branch === undefined ? undefined : await rebuildDeliveryRecord(clone, branch);
  setAside(clone, file);
  if (record) deliveryRecords.write(clone, record);
  return [];
}

async function restoreWorktree(clone: Clone, damaged: UnreadableRecord, branch?: string): Promise<string[]> {
  const worktree = await findExamined(clone, branch);
  const record = worktree && (await rebuildWorktreeRecord(clone, worktree));
  if (!record) {
    makeForeign(clone, damaged);
    const fate = 'Its worktree, with all its files, is now an ordinary one that you end with git.';
    return [`${damaged.file} could not be made anew. ${fate}`];
  }
  return unlessRunning(clone, record.branch, async () => {
    setAside(clone, damaged.file);
    worktreeRecords.write(clone, record);
    const name = printable(shellWord(record.branch));
    return [
      `Files that an engine or a setup command wrote in ${name} may now count as the run's. Look at \`coppice diff ${name}\` before you finalize.`,
    ];
  });
}

/** Nothing tells the run's work from what it began with, so Coppice does not guess. */
function makeForeign(clone: Clone, { key, file }: UnreadableRecord): undefined {
  const slot = join(leasesFolder(clone), key);
  const lease = readLease(slot);
  // A lease without a process could never be ended by name, since that takes the record.
  if (lease?.liveness === 'live' && lease.holder.pid !== null) throw stillInUse(key);
  setAside(clone, file);
  if (lease) deleteTree(join(slot, lease.token));
  for (const { gitDir, path } of listRegistrations(clone.commonDir)) {
    if (path && basename(path) === key && readMark(gitDir)) lockRegistration(gitDir, undefined);
  }
}

/** Deletes the damaged claims by their tokens, so that a sound one which takes their place is safe. */
function freeLease(clone: Clone, slot: string): undefined {
  const claims = listOwnFolders(slot).map((token) => join(slot, token));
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

/** The disposable records, which hold no work. A damaged one is deleted. */
export function checkNotes(clone: Clone): Problem[] {
  const { records, unreadable } = equipmentRecords.list(clone);
  return [
    ...unreadable.map(({ error, file }) => deletable(error, file, STORED.equipment.ifDeleted)),
    ...records.flatMap(({ folder }) => checkNotesIn('equipment', folder)),
    ...checkNotesIn('store', clone.store),
    ...listRegistrations(clone.commonDir).flatMap(({ gitDir }) => checkNotesIn('registration', gitDir)),
    ...checkNotesBelow('spare', poolOf(clone)),
  ];
}

function checkNotesBelow(place: StoredIn, parent: string): Problem[] {
  return listFolder(parent).flatMap((name) => checkNotesIn(place, join(parent, name)));
}

function checkNotesIn(place: StoredIn, folder: string): Problem[] {
  return Object.values(STORED).flatMap((format) => {
    if (format.place !== place || !format.ifDeleted || format.file.includes('*')) return [];
    const file = storedFile(format, folder);
    try {
      readRecord<unknown>(file, format);
      return [];
    } catch (error) {
      return deletable(error, file, format.ifDeleted);
    }
  });
}

export function deletable(error: unknown, file: string, effect: string | undefined): Problem {
  return unreadableRecord(error, file, `deletes it; ${effect}`, () => void removeFile(file));
}

export function checkTrash(home: string): Problem[] {
  return checkNotesBelow('trash', trashFolder(home));
}
