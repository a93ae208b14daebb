import { setTimeout as sleep } from 'node:timers/promises';
import { CALLER_VARIABLE } from '@coppice/git';
import { findMarkedProcesses } from '@coppice/processes';

/** A daemon that git started, such as a signing agent, has the mark too and never ends. */
const LONGEST_WAIT_MS = 10_000;

/** Git runs in a session of its own and outlives a killed Coppice. What it was doing must land before it is judged. */
export async function waitForGitsOf(pid: number): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (findMarkedProcesses(`${CALLER_VARIABLE}=${pid}`).length > 0 && performance.now() < deadline) await sleep(20);
}
