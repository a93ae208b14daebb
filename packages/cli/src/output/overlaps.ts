import { listNames } from '@coppice/core';
import type { OverlappingRun } from '@coppice/provider';
import { note } from './print.ts';

/** The first thing to suspect when a run fails that passes alone. */
export function printOverlaps(runs: readonly OverlappingRun[]): void {
  if (runs.length === 0) return;
  note(`other runs were live during this one: ${listNames(runs.map(({ runId, branch }) => `${runId} on ${branch}`))}`);
}
