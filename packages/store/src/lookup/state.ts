import type { LeaseStatus } from '@coppice/lease';
import type { WorktreeRecord } from '../formats/branch.ts';
import type { Place } from '../hold/locate.ts';
import type { WorktreeState } from '../types/listing.ts';

export interface StateFacts extends Pick<WorktreeRecord, 'phase' | 'state'> {
  place: Place['kind'];
  /** Undefined if there is no lease. */
  liveness: LeaseStatus['liveness'] | undefined;
}

export function decideState({ phase, state, place, liveness }: StateFacts): WorktreeState {
  if (liveness === 'live' && (place !== 'missing' || phase !== 'ready')) return 'held';
  if (place === 'missing') return 'missing';
  if (state === 'preserved') return 'preserved';
  return state === 'released' || liveness === 'expired' ? 'idle' : 'abandoned';
}
