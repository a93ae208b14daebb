import { messageOf } from './failures.ts';
import type { Logger } from './logger.ts';

export type OnFailure = (undo: () => unknown) => void;

/**
 * Runs `steps`. If they fail, runs the undos that they registered, last first, and throws the first error.
 * If they succeed, the undos go to `outer`.
 */
export async function withRollback<T>(
  logger: Logger,
  steps: (onFailure: OnFailure) => Promise<T>,
  outer?: OnFailure,
): Promise<T> {
  const undos: (() => unknown)[] = [];
  try {
    const result = await steps((undo) => undos.unshift(undo));
    for (const undo of undos.toReversed()) outer?.(undo);
    return result;
  } catch (error) {
    for (const undo of undos) {
      try {
        await undo();
      } catch (failure) {
        // What is left is recorded, and the next command finishes the job as it would after a crash.
        logger.warn({ error: messageOf(failure) }, 'a rollback step failed');
      }
    }
    throw error;
  }
}
