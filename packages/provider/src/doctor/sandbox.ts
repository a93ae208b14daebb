import { CoppiceError, hasCode, toCoppiceError } from '@coppice/core';
import { checkSandbox } from '@coppice/sandbox';
import { type Config, type Diagnosis, mergeSandbox } from '@coppice/store';
import { checkStorage } from './home.ts';
import type { Problem } from './problem.ts';

/** A sandbox shows a read-only home, another git directory and no outside process, which would all pass for damage. */
export function refuseInsideSandbox(home: string): void {
  if (!process.env.COPPICE_SANDBOXED || checkStorage(home)[0]?.problem !== 'not-writable') return;
  throw new CoppiceError(
    'NOT_WRITABLE',
    "This is a sandboxed run, from which doctor cannot examine the clone or Coppice's home.",
    {
      hint: 'Give the command outside the sandbox.',
    },
  );
}

/** Null if a sandbox with these settings would work. */
export function findSandboxObstacle(config: Config | undefined): Diagnosis['sandboxObstacle'] {
  try {
    checkSandbox(mergeSandbox(config?.sandbox.layers ?? []).network);
    return null;
  } catch (error) {
    if (!hasCode(error, 'SANDBOX_UNAVAILABLE')) throw error;
    const { message, hint } = toCoppiceError(error);
    return { message, hint };
  }
}

/** An obstacle is a problem only for those whose settings ask for a sandbox. */
export function checkSandboxSetting(config: Config | undefined, obstacle: Diagnosis['sandboxObstacle']): Problem[] {
  return obstacle && config?.sandbox.enabled ? [{ problem: 'sandbox-unavailable', ...obstacle, path: null }] : [];
}
