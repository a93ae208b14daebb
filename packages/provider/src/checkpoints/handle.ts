import { describeUnknownOptions } from '@coppice/core';
import type { CheckpointMethods, CheckpointOptions, RestoreOptions, Run } from '@coppice/store';
import { checkpointWorktree, listCheckpoints } from './checkpoint.ts';
import { restoreHeld } from './restore-by-name.ts';

export const CHECKPOINT: Record<keyof CheckpointOptions, 0> = {
  signal: 0,
  onProgress: 0,
  label: 0,
  push: 0,
  pushBaseline: 0,
  pushTimeout: 0,
};
export const RESTORE: Record<keyof RestoreOptions, 0> = { signal: 0, onProgress: 0, to: 0 };

/** `whileHeld` makes a call wait for the handle's earlier ones, and fail if the run has ended. */
export function checkpointMethods(run: Run, whileHeld: <T>(call: () => Promise<T>) => Promise<T>): CheckpointMethods {
  const { clone, branch } = run;
  const warnOf = <T extends { warnings: string[] }>(unknown: string[], result: T): T => ({
    ...result,
    warnings: [...result.warnings, ...unknown],
  });
  return {
    checkpoint: (options = {}) =>
      whileHeld(async () =>
        warnOf(describeUnknownOptions('checkpoint', options, CHECKPOINT), await checkpointWorktree(run, options)),
      ),
    listCheckpoints: () => listCheckpoints(clone, branch),
    restore: (options = {}) =>
      whileHeld(async () =>
        warnOf(describeUnknownOptions('restore', options, RESTORE), await restoreHeld(run, options)),
      ),
  };
}
