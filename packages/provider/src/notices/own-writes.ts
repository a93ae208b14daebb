// What Coppice itself writes into a checkout, on the user's request, is no cause for a warning at the end of a run.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statIfReadable } from '@coppice/capture';
import { attemptOrLog, decodeBytes, encodeBytes, ifPresent } from '@coppice/core';
import { type Clone, type EquipmentRecord, equipmentRecords } from '@coppice/store';
import { runFolder } from '../equipment/equipment.ts';

/** Call it just after writing or deleting `paths` in the checkout at `top`. It never fails. */
export function noteOwnWrites(clone: Clone, top: string, paths: readonly string[]): void {
  attemptOrLog(clone.context.logger, 'could not tell the runs of a change to the checkout', () => {
    const note = encodeBytes(paths.map((path) => `${describeFile(join(top, path))}\0`).join(''));
    for (const given of equipmentRecords.list(clone).records) ifPresent(() => appendFileSync(noteFile(given), note));
  });
}

/** The function tells whether a file is still as Coppice left it. */
export function readOwnWrites(given: EquipmentRecord): (file: string) => boolean {
  const bytes = ifPresent(() => readFileSync(noteFile(given)));
  const written = new Set(bytes ? decodeBytes(bytes).split('\0') : []);
  return (file) => written.has(describeFile(file));
}

/** Without the ctime: a new file is written as a hard link, and its other name is deleted later. */
function describeFile(file: string): string {
  const stats = statIfReadable(file);
  return stats?.isDirectory() ? file : [stats?.ino, stats?.size, stats?.mode, stats?.mtimeMs, file].join('\t');
}

function noteFile(given: EquipmentRecord): string {
  return join(runFolder(given), 'own-writes');
}
