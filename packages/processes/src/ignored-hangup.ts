// This file must be loaded before proper-lockfile, which listens for SIGHUP as it loads and so stops it being ignored.
import { readProc } from './system.ts';

/** Whether this process was started with SIGHUP ignored, as by nohup. Never under Node, which resets that. */
export const STARTED_IGNORING_HANGUP: boolean = hasHangupIgnored(process.pid);

/** SIGHUP is the lowest bit of a hexadecimal mask. Always false outside Linux. */
export function hasHangupIgnored(pid: number): boolean {
  return /^SigIgn:\s*\w*[13579bdf]$/m.test(readProc(`${pid}/status`));
}
