import { hasCode, toCoppiceError } from '@coppice/core';
import { checkSandbox } from '@coppice/sandbox';
import { type Config, type Diagnosis, mergeSandbox } from '@coppice/store';
import type { Problem } from './problem.ts';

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
