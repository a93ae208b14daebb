// Temporal refuses a payload of over 2 MB by default, and then retries the workflow's task for ever.
import type { StepResult } from '../common/types.ts';

export const MAX_BYTES = 1_000_000;

export function sizeOf(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** Leaves out the output of the earliest steps, until the rest fits. */
export function withLatestOutput(results: readonly StepResult[]): StepResult[] {
  let left = sizeOf(results);
  return results.map((result) => {
    if (left <= MAX_BYTES || !(result.stdout || result.stderr)) return result;
    const bare = { ...result, stdout: '', stderr: '', truncated: true };
    left -= sizeOf(result) - sizeOf(bare);
    return bare;
  });
}
