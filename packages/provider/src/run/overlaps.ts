// Of two runs that overlap, the later one finds the earlier one live when it starts, and notes that for both.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, readIfPresent } from '@coppice/core';
import type { Clone, EquipmentRecord, OverlappingRun } from '@coppice/store';
import * as z from 'zod/mini';
import { listLiveRuns, runFolder } from './equipment.ts';

const FORMAT = 1;
const line = z.object({ format: z.literal(FORMAT), runId: z.string(), branch: z.string(), command: z.string() });

/** Comes after the run's record and folder are in place, so that of two runs that start together one sees the other. */
export function noteOverlaps(clone: Clone, own: EquipmentRecord): void {
  const others = listLiveRuns(clone).filter(({ runId }) => runId !== own.runId);
  if (others.length > 0) appendFileSync(notesOf(own), others.map(toLine).join(''));
  // The other run may be removing its folder.
  for (const other of others) attempt(() => appendFileSync(notesOf(other), toLine(own)));
}

export function readOverlaps(record: EquipmentRecord): OverlappingRun[] {
  const runs = (readIfPresent(notesOf(record))?.split('\n') ?? [])
    .flatMap((text) => attempt(() => line.parse(JSON.parse(text))) ?? [])
    .map(({ format: _format, ...run }) => [run.runId, run] as const);
  return [...new Map(runs).values()];
}

function notesOf(record: EquipmentRecord): string {
  return join(runFolder(record), 'overlaps.jsonl');
}

function toLine({ runId, branch, command }: EquipmentRecord): string {
  return `${JSON.stringify({ format: FORMAT, runId, branch, command })}\n`;
}
