import { CoppiceError } from '@coppice/core';

/** Each try that fails means that another caller changed the slot within microseconds. */
const MOST_TRIES = 1000;

/** What a try returns when another caller changed the slot under it. */
export const AGAIN: unique symbol = Symbol('again');

/** Repeats a step on a slot that is changing hands, and throws once its failures cannot be put down to a race. */
export function retryAtSlot<T>(slot: string, step: () => T | typeof AGAIN): T {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const result = step();
    if (result !== AGAIN) return result;
  }
  throw new CoppiceError(
    'FILE_SYSTEM_ERROR',
    `The lease at ${slot} could not be read or taken in ${MOST_TRIES} tries.`,
    {
      hint: 'Another program may be writing there. Stop it, or delete that folder if no run is live.',
      path: slot,
    },
  );
}
