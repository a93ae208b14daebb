export { CoppiceError } from '@coppice/core/errors';
export { WorktreeProvider } from './adapter/provider.ts';
export type * from './types.ts';
