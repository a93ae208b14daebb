export { CoppiceError, type ErrorCode, type Holder, type Logger } from '@coppice/core';
export type { EndedProcess } from '@coppice/processes';
export type { BlockedCall, ExecOptions, ExecResult, HeldLock } from '@coppice/runtime';
export type * from '@coppice/store/types';
export { WorktreeProvider } from './provider.ts';
