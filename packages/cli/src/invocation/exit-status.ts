import { constants } from 'node:os';
import type { CoppiceError } from '@coppice/core';
import { interruptedBy } from './interrupts.ts';

/** EX_TEMPFAIL of sysexits(3): trying again later may work. */
const HELD = 75;
/** As timeout(1). */
const TIMED_OUT = 124;

export function exitStatusOf({ code, exitCode }: CoppiceError): number {
  if (code === 'WORKTREE_HELD' || code === 'LOCK_HELD') return HELD;
  if (code === 'INVALID_ARGUMENT') return 2;
  if (code === 'COMMAND_TIMEOUT') return TIMED_OUT;
  if (code === 'COMMAND_NOT_FOUND') return exitCode ?? 1;
  if (code !== 'CANCELLED') return 1;
  // While a command runs, an interrupt goes to it alone.
  const signal = interruptedBy();
  return signal ? 128 + constants.signals[signal] : (exitCode ?? 1);
}
