// `coppice/temporal/workflow`: for the code that Temporal bundles and runs in its sandbox.
export { workflowIdFor } from './common/protocol.ts';
export type { Delivery, FleetOptions, Place, Retry, StepOptions, StepResult, WorktreeOptions } from './common/types.ts';
export type { RemoteWorktree } from './workflow/body.ts';
export { type BranchesToLand, type LandedBranches, landBranches } from './workflow/land.ts';
export { runSteps, withWorktree } from './workflow/with-worktree.ts';
