// Where the endings meet the git directory of a sandboxed run, which `capture/private-git` makes and empties.
import { join } from 'node:path';
import { settlePrivateGit } from '@coppice/capture';
import { toCoppiceError } from '@coppice/core';
import type { Run } from '@coppice/store';
import { readEquipment } from './equipment.ts';

/** For a worktree that is about to be removed, or to be used without its sandbox. */
export function leaveSandboxGit(run: Run): Promise<void> {
  const folder = readEquipment(run)?.folder;
  const inside = { '/tmp': 'tmp', '/var/tmp': 'var-tmp' };
  const places = folder ? Object.entries(inside).map(([path, name]) => [path, join(folder, 'sandbox', name)]) : [];
  return settlePrivateGit(run, Object.fromEntries(places));
}

/** For a worktree that stays. Its private directory stays too, so a failure is only a warning. */
export function saveSandboxGit(run: Run): Promise<void> {
  return settlePrivateGit(run).catch((error: unknown) => {
    const { message, hint } = toCoppiceError(error);
    run.warnings.push(`The run's commits are still only in its sandbox: ${message} ${hint}`);
  });
}
