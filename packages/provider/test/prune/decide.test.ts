import { expect, test } from 'vitest';
import { type Contents, decideByContents, decideFromOutside, type OutwardFacts } from '../../src/prune/decide.ts';

const DEFAULT = { merged: false, olderThanMs: null };
const EVERYTHING = { merged: true, olderThanMs: 1000 };
const STANDING: OutwardFacts = { state: 'abandoned', phase: 'ready', holder: null, broken: null, lockedByUser: false };

const EMPTY: Contents = {
  uncommitted: 0,
  ignoredPaths: 0,
  committed: false,
  strayCommits: false,
  obstacle: null,
  mergedInto: null,
  unusedMs: 0,
};

test.each<[Partial<OutwardFacts>, string | undefined, string | undefined]>([
  [{ state: 'held' }, 'keep', 'keep'],
  [{ state: 'held', phase: 'making' }, 'keep', 'keep'],
  [{ state: 'preserved' }, 'keep', 'keep'],
  [{ broken: 'its registration is gone' }, 'keep', 'keep'],
  [{ lockedByUser: true }, 'keep', 'keep'],
  [{ state: 'missing', lockedByUser: true }, 'keep', 'keep'],
  [{ state: 'missing' }, 'clear', 'clear'],
  [{ phase: 'making' }, 'clear', 'clear'],
  [{ phase: 'removing' }, undefined, undefined],
  [{ state: 'idle' }, 'keep', undefined],
  [{ state: 'abandoned' }, undefined, undefined],
])('without a look inside, %j is %s by default and %s with both flags', (facts, byDefault, withFlags) => {
  const actions = [DEFAULT, EVERYTHING].map((rules) => decideFromOutside({ ...STANDING, ...facts }, rules)?.action);
  expect(actions).toEqual([byDefault, withFlags]);
});

const MERGED = { committed: true, mergedInto: { target: 'refs/heads/main', isEdited: false } };

test.each<['idle' | 'abandoned', Partial<Contents>, string]>([
  ['abandoned', {}, 'drop'],
  ['abandoned', { uncommitted: 1 }, 'keep'],
  ['abandoned', { ignoredPaths: 1 }, 'keep'],
  ['abandoned', { committed: true }, 'keep'],
  ['abandoned', { strayCommits: true }, 'keep'],
  ['abandoned', { obstacle: 'a rebase' }, 'keep'],
  ['idle', {}, 'keep'],
  ['idle', MERGED, 'drop-merged'],
  ['idle', { ...MERGED, ignoredPaths: 1 }, 'drop-merged'],
  ['idle', { ...MERGED, uncommitted: 1 }, 'keep'],
  ['idle', { ...MERGED, strayCommits: true }, 'keep'],
  ['idle', { ...MERGED, uncommitted: 1, unusedMs: 1000 }, 'deliver'],
  ['idle', { unusedMs: 999 }, 'keep'],
  ['idle', { unusedMs: 1000 }, 'deliver'],
  ['abandoned', { unusedMs: 1000, uncommitted: 1 }, 'deliver'],
  ['idle', { unusedMs: 1000, obstacle: 'a rebase' }, 'keep'],
])('an %s worktree with %j: %s', (state, facts, action) => {
  expect(decideByContents(state, { ...EMPTY, ...facts }, EVERYTHING).action).toBe(action);
});
