// Of two runs that overlap, the later one finds the earlier one live when it starts, and notes that for both.
import { appendFileSync } from 'node:fs';
import { attempt, attemptOrLog, ifPresent, readIfPresent } from '@coppice/core';
import { type Clone, type EquipmentRecord, type OverlappingRun, STORED, storedFile } from '@coppice/store';
import { listLiveRuns, runFolder } from './equipment.ts';

/** Comes after the run's record and folder are in place, so that of two runs that start together one sees the other. */
export function noteOverlaps(clone: Clone, own: EquipmentRecord): void {
  const others = listLiveRuns(clone).filter(({ runId }) => runId !== own.runId);
  if (others.length > 0) appendFileSync(overlapsFile(own), others.map(toLine).join(''));
  for (const other of others) {
    // The other run may be removing its folder.
    const append = (): void => ifPresent(() => appendFileSync(overlapsFile(other), toLine(own)));
    attemptOrLog(clone.context.logger, 'could not tell another run of this one', append);
  }
}

export function readOverlaps(record: EquipmentRecord): OverlappingRun[] {
  const runs = new Map<string, OverlappingRun>();
  for (const line of readIfPresent(overlapsFile(record))?.split('\n') ?? []) {
    // A line may be empty or half written.
    const { format, ...content } = attempt(() => JSON.parse(line)) ?? {};
    const { data } = STORED.overlap.schema.safeParse(content);
    if (data && format === STORED.overlap.version) runs.set(data.runId, data);
  }
  return [...runs.values()];
}

function overlapsFile(record: EquipmentRecord): string {
  return storedFile(STORED.overlap, runFolder(record));
}

function toLine({ runId, branch, command }: EquipmentRecord): string {
  return `${JSON.stringify({ format: STORED.overlap.version, runId, branch, command })}\n`;
}
