// The public types. All of them are exported by the published package.
export type * from './types/common.ts';
export type * from './types/create.ts';
export type * from './types/delivery.ts';
export type * from './types/ending.ts';
export type * from './types/listing.ts';
export type * from './types/pool.ts';
export type * from './types/prune.ts';
export type * from './types/runtime.ts';
export type * from './types/settings.ts';
export type * from './types/worktree.ts';
