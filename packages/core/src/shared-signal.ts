import { setMaxListeners } from 'node:events';
import { attempt } from './failures.ts';

/** Each running git and command listens to its call's signal until it ends, and Node warns of a leak from eleven on. */
export function allowSharing(signal: AbortSignal | undefined): void {
  // Node refuses a signal that is not its own, and warns of none either.
  if (signal) attempt(() => setMaxListeners(Number.POSITIVE_INFINITY, signal));
}
