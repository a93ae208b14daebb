export { CoppiceError } from '@coppice/core/errors';
export { WorktreeProvider } from './adapter/provider.ts';
export { holdDuringWorkflows } from './adapter/workflows.ts';
export type * from './types.ts';
