// A run's start is noted in its own folder, which only its user can read, since a config may hold secrets.
import { join } from 'node:path';
import { listUncommitted, noteSource, type Replay } from '@coppice/capture';
import { attemptOrLog, deleteTree, readRecord, removeFile, writeRecord } from '@coppice/core';
import { type CreateRequest, type EquipmentRecord, type Run, type RunStart, STORED, storedFile } from '@coppice/store';
import { runFolder } from '../equipment/equipment.ts';
import { describeWrongBare } from './bare.ts';
import { listHookFolders, readSharedFiles } from './shared-files.ts';
import { noteStashes } from './stashes.ts';

/** Comes before any hook or setup, whose changes count too. Starts no process, and its failure stops no create. */
export async function noteStart(
  request: CreateRequest,
  run: Run,
  given: EquipmentRecord,
  replay: Replay,
): Promise<void> {
  const { clone, record } = run;
  const { top } = request.source;
  const since = Date.parse(record.usedAt);
  const uncommitted = await listUncommitted(request, replay);
  const bare = describeWrongBare(clone, request.gitConfig);
  if (bare)
    run.warnings.push(`${bare.message} Your uncommitted work and your settings may not come along. ${bare.hint}`);
  attemptOrLog(clone.context.logger, 'could not note how the source and the clone are', () => {
    const starting = top && top !== record.path && { top, since, uncommitted, startCommit: record.startCommit };
    const source = starting ? noteSource(request, replay, { ...starting, copies: copiesFolder(given) }) : null;
    const hookFolders = listHookFolders(request);
    const sharedFiles = readSharedFiles(clone, hookFolders);
    writeRecord(startFile(given), STORED.runStart, { since, source, hookFolders, sharedFiles, ...noteStashes(run) });
  });
}

/** Undefined once an ending has reported on the run, and for a run of a version that noted nothing. */
export function readStart({ clone }: Run, given: EquipmentRecord): RunStart | undefined {
  const read = (): RunStart | undefined => readRecord(startFile(given), STORED.runStart);
  return attemptOrLog(clone.context.logger, 'could not read how a run began', read);
}

export function forgetStart({ clone }: Run, given: EquipmentRecord): void {
  attemptOrLog(clone.context.logger, 'could not remove the note of how a run began', () => {
    removeFile(startFile(given));
    deleteTree(copiesFolder(given));
  });
}

export function copiesFolder(given: EquipmentRecord): string {
  return join(runFolder(given), 'uncommitted');
}

function startFile(given: EquipmentRecord): string {
  return storedFile(STORED.runStart, runFolder(given));
}
