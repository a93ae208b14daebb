import { messageOf } from '@coppice/core';
import type { RunEvent } from '../types/engines.ts';
import type { Run } from './hold.ts';

type Details<Event> = Event extends unknown ? Omit<Event, 'at' | 'runId' | 'branch' | 'repo' | 'metadata'> : never;

export type EventDetails = Details<RunEvent>;

/** Tells the provider's `onEvent`, which can neither delay nor fail the step. Coppice's own worktrees have no events. */
export function reportEvent({ clone, record }: Pick<Run, 'clone' | 'record'>, details: EventDetails): void {
  const { onEvent, logger } = clone.context;
  if (!onEvent || record.client) return;
  const { runId, branch, metadata = {} } = record;
  const run = { at: new Date().toISOString(), runId, branch, repo: clone.root, metadata: structuredClone(metadata) };
  const call = async (): Promise<unknown> => onEvent({ ...details, ...run });
  call().catch((error: unknown) => logger.warn({ type: details.type, error: messageOf(error) }, 'onEvent failed'));
}
