export { CoppiceError } from '@coppice/core';
export { WorktreeProvider } from './adapter/provider.ts';
export { holdDuringWorkflows } from './adapter/workflows.ts';
export type * from './common/types.ts';
