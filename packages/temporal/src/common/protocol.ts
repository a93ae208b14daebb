// What workflows and workers say to each other. It is stored in Temporal's histories, so add to it and rename nothing.
// Workflows load this file, and can use nothing of Node's.
import type { Landing } from '@coppice/provider';
import type { Delivery, Place, StepOptions, StepResult, WorktreeOptions } from './types.ts';

export const DEFAULT_TASK_QUEUE = 'coppice';
/** The signal by which a worker tells a workflow that it has taken its hold. */
export const HELD_SIGNAL = 'coppiceHeld';
/** The type of a failure that means that the run must go on elsewhere. */
export const WORKER_LOST = 'WORKER_LOST';
/** The label of the checkpoint that claims the remote's ref. It has no work. */
export const NO_STEPS = 'temporal: no steps';

/** The id that a workflow on this branch must have. Temporal runs only one workflow with an id at a time. */
export function workflowIdFor({ remote, branch }: Place): string {
  // A branch's name has no colon, so no two places share an id.
  return `coppice:${remote}:${branch}`;
}

export interface Held {
  hold: string;
  /** The task queue that only this worker process polls. */
  queue: string;
}

/** Names a hold, and counts the activities that were sent to it. */
export interface Call {
  hold: string;
  number: number;
}

export interface OpenRequest extends Pick<WorktreeOptions, 'base' | 'task' | 'identity'> {
  /** Whether to start a run if the remote has none. */
  mayStart: boolean;
  /** A commit that a lost worker may have pushed to the branch. */
  delivered?: string;
}

/** `warnings` are those of a take-over. */
export type Opened =
  { found: 'run'; label: string | null; warnings?: string[] } | { found: 'delivery' } | { found: 'nothing' };

/** Any worker takes these. */
export interface SharedActivities {
  coppiceHold(request: Place & { hold: string }): Promise<void>;
  coppiceLand(request: Place & BranchToLand): Promise<Pick<Landing, 'landed' | 'skipped' | 'warnings'>>;
}

export interface LandRequest {
  onto: string;
  squash?: boolean;
  check?: string[][] | false;
  checkTimeout?: number | string;
}

export interface BranchToLand extends LandRequest {
  branch: string;
  /** Sent with the first branch, so that a bad name among them lands nothing. */
  later?: string[];
}

/** Only the worker that has the hold takes these. */
export interface OwnActivities {
  coppiceOpen(call: Call, request: OpenRequest): Promise<Opened>;
  coppiceStep(call: Call, command: readonly string[], options: Omit<StepOptions, 'retry'>): Promise<StepResult>;
  coppiceCheckpoint(call: Call, label: string): Promise<void>;
  coppiceFinalize(call: Call, options: { message?: string }): Promise<Delivery>;
  coppicePush(call: Call): Promise<void>;
}
