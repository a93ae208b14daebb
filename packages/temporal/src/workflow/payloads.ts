// Temporal refuses a payload of over 2 MB by default, and then retries the workflow's task for ever.
import type { SkippedBranch } from '@coppice/provider';
import type { StepResult } from '../common/types.ts';

export const MAX_BYTES = 1_000_000;

export function sizeOf(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** Leaves out the output of the earliest steps, until the rest fits. */
export function withLatestOutput(results: readonly StepResult[]): StepResult[] {
  return shortenEarliest(results, (result) =>
    result.stdout || result.stderr ? { ...result, stdout: '', stderr: '', truncated: true } : result,
  );
}

/** The same for the checks' output and the files of skipped branches. */
export function withLatestReports(skipped: readonly SkippedBranch[]): SkippedBranch[] {
  return shortenEarliest(skipped, (one) => ({ ...one, files: [], output: [] }));
}

function shortenEarliest<T>(items: readonly T[], shorten: (item: T) => T): T[] {
  let left = sizeOf(items);
  return items.map((item) => {
    if (left <= MAX_BYTES) return item;
    const bare = shorten(item);
    left -= sizeOf(item) - sizeOf(bare);
    return bare;
  });
}
