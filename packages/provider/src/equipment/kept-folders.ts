// A process that an ending spares, such as a build daemon or an editor, still has the run's TMPDIR, state folder,
// private home and guards in its environment. So those folders outlive the worktree: a record in the home names them,
// and the first ending or prune after the last such process deletes them.

import { basename, join } from 'node:path';
import { attemptOrLog, listRecordFiles, readRecord, removeFile, writeRecord } from '@coppice/core';
import {
  findMarkedProcesses,
  isEarlierBoot,
  isRunning,
  type ProcessId,
  sharesPids,
  thisMachine,
} from '@coppice/processes';
import { type Context, type EquipmentRecord, type KeptFolders, STORED, storedFile } from '@coppice/store';
import { deleteRunFolder } from './delete-run-folder.ts';
import { stateFolder } from './equipment.ts';

type Folders = Pick<EquipmentRecord, 'id' | 'folder' | 'tmpDir' | 'survivors'>;

/** Undefined if there are none, as is usual. */
export function mergeSurvivors(given: EquipmentRecord, latest: readonly ProcessId[]): ProcessId[] | undefined {
  const all = [...(given.survivors ?? []).filter(isRunning), ...latest];
  return all.length > 0 ? [...new Map(all.map((one) => [one.pid, one])).values()] : undefined;
}

/** The PIDs of the survivors that still run, or else of what they have started since. */
export function findFolderUsers(given: Folders): number[] {
  if (!given.survivors?.length) return [];
  const running = given.survivors.filter(isRunning).map(({ pid }) => pid);
  return running.length > 0 ? running : findMarkedProcesses(`COPPICE_STATE_DIR=${stateFolder(given)}`);
}

/** For a worktree that is going: deletes its run's folders, or keeps them if they are in use. */
export function deleteOrKeepFolders({ home }: Context, given: Folders): void {
  const { id, folder, tmpDir, survivors = [] } = given;
  if (findFolderUsers(given).length === 0) for (const path of listRunFolders(given)) deleteRunFolder(home, path);
  else {
    const kept = { id, folder, tmpDir, survivors, machine: thisMachine(), since: new Date().toISOString() };
    writeRecord(keptFile(home, id), STORED.kept, kept);
  }
}

/** The ids of the worktrees whose folders are kept. */
export function listKeptIds(home: string): string[] {
  return listRecordFiles(join(home, 'kept')).map((name) => basename(name, '.json'));
}

export function readKeptFolders(home: string, id: string): KeptFolders | undefined {
  return readRecord(keptFile(home, id), STORED.kept);
}

/** `unknown` if the survivors are on another host or in another PID namespace. */
export function judgeUse(kept: KeptFolders): 'used' | 'unused' | 'unknown' {
  if (sharesPids(kept.machine)) return findFolderUsers(kept).length > 0 ? 'used' : 'unused';
  return isEarlierBoot(kept.machine) ? 'unused' : 'unknown';
}

export function removeKeptFolders(home: string, kept: KeptFolders): void {
  for (const path of listRunFolders(kept)) deleteRunFolder(home, path);
  removeFile(keptFile(home, kept.id));
}

/** Another run's folders must not fail this run's ending. */
export function removeUnusedKeptFolders({ home, logger }: Context): void {
  for (const id of listKeptIds(home)) {
    attemptOrLog(logger, `could not delete the kept folders of worktree ${id}`, () => {
      const kept = readKeptFolders(home, id);
      if (kept && judgeUse(kept) === 'unused') removeKeptFolders(home, kept);
    });
  }
}

/** Only folders that are named by the worktree's id, so that a damaged record cannot get another one deleted. */
export function listRunFolders({ id, folder, tmpDir }: Folders): string[] {
  return [folder, tmpDir].filter((path) => basename(path) === id);
}

function keptFile(home: string, id: string): string {
  return storedFile(STORED.kept, home, basename(id));
}
