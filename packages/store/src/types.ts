// The public types. All of them are exported by the published package.
export type * from './types/background.ts';
export type * from './types/checkpoints.ts';
export type * from './types/common.ts';
export type * from './types/create.ts';
export type * from './types/delivery.ts';
export type * from './types/engines.ts';
export type * from './types/init.ts';
export type * from './types/install.ts';
export type * from './types/landing.ts';
export type * from './types/listing.ts';
export type * from './types/maintenance.ts';
export type * from './types/notices.ts';
export type * from './types/sandbox.ts';
export type * from './types/settings.ts';
export type * from './types/status.ts';
export type * from './types/sync.ts';
export type * from './types/worktree.ts';
