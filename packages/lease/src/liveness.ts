export type Liveness = 'live' | 'dead' | 'expired';

export interface LivenessFacts {
  hasOwner: boolean;
  /** The holder's PIDs can be looked up from here. */
  sharesPids: boolean;
  /** Same host name, another boot. */
  rebooted: boolean;
  ownerRuns: boolean;
  commandRuns: boolean;
  expired: boolean;
  /** Milliseconds since the last heartbeat; null for a lease that has none. */
  silence: number | null;
}

export const SILENCE_LIMIT_MS = 60_000;

export function judgeLiveness(facts: LivenessFacts): Liveness {
  if (facts.commandRuns) return 'live';
  if (facts.expired) return 'expired';
  if (!facts.hasOwner) return 'live';
  if (facts.sharesPids) return facts.ownerRuns ? 'live' : 'dead';
  if (facts.silence === null) return facts.rebooted ? 'dead' : 'live';
  return facts.silence < SILENCE_LIMIT_MS ? 'live' : 'dead';
}
