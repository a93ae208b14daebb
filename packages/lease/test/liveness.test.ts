import { expect, test } from 'vitest';
import { judgeLiveness, SILENCE_LIMIT_MS } from '../src/liveness.ts';

const LOCAL = {
  hasOwner: true,
  sharesPids: true,
  rebooted: false,
  ownerRuns: false,
  commandRuns: false,
  expired: false,
  silence: null,
};
const REMOTE = { ...LOCAL, sharesPids: false };

test.each([
  ['a running owner', { ...LOCAL, ownerRuns: true }, 'live'],
  ['a paused owner with a stale heartbeat', { ...LOCAL, ownerRuns: true, silence: 1e9 }, 'live'],
  ['a dead owner with a fresh heartbeat', { ...LOCAL, silence: 0 }, 'dead'],
  ['a dead owner whose command runs', { ...LOCAL, commandRuns: true }, 'live'],
  ['no owner', { ...LOCAL, hasOwner: false }, 'live'],
  ['no owner, after a reboot', { ...REMOTE, hasOwner: false, rebooted: true }, 'live'],
  ['no owner and no time left', { ...LOCAL, hasOwner: false, expired: true }, 'expired'],
  ['a running owner and no time left', { ...LOCAL, ownerRuns: true, expired: true }, 'expired'],
  ['a running command and no time left', { ...LOCAL, commandRuns: true, expired: true }, 'live'],
  ['an owner elsewhere that beats', { ...REMOTE, silence: SILENCE_LIMIT_MS - 1 }, 'live'],
  ['an owner elsewhere that fell silent', { ...REMOTE, silence: SILENCE_LIMIT_MS }, 'dead'],
  ['an owner elsewhere that has no heartbeat', REMOTE, 'live'],
  ['an owner from before a reboot', { ...REMOTE, rebooted: true }, 'dead'],
])('a lease with %s', (_name, facts, expected) => {
  expect(judgeLiveness(facts)).toBe(expected);
});
