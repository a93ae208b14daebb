import { type Hold, releaseHold } from '@coppice/store';

/** Gives up the hold once `steps` have ended, however they end. */
export async function withHold<T>(hold: Hold, steps: (hold: Hold) => T | Promise<T>): Promise<T> {
  try {
    return await steps(hold);
  } finally {
    releaseHold(hold);
  }
}
