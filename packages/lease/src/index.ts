export { acquireLease, type LeaseRequest, tryLease } from './acquire.ts';
export { type HandOver, Lease } from './lease.ts';
export { findMarkedProcesses } from './marked-processes.ts';
export { identifyProcess, isRunning, type ProcessId } from './processes.ts';
export { describeHolder, type LeaseStatus, listSlots, readLease } from './read.ts';
export { withShortLock } from './short-lock.ts';
