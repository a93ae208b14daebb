import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freshPath } from '../../../fixtures/test-home.ts';
import { type Lease, readLease, tryLease, tryToFollow } from '../src/index.ts';
import { claimFile } from '../src/slot.ts';

test.each([
  ['its leader field', { command: 'any text' }],
  ['its command, as the first release wrote it', { leader: undefined }],
])('a follower is held for as long as the lease that is named by %s', (_name, change) => {
  const [slot, leader] = [freshPath(), freshPath()];
  const lease = tryLease(leader, { runId: 'first', command: 'agent' }) as Lease;
  expect(tryToFollow(slot, leader, 'first')).toBe(true);
  const file = claimFile(slot, readLease(slot).token);
  const claim = JSON.parse(readFileSync(file, 'utf8'));
  // The first release reads only `command`.
  expect(claim).toMatchObject({ command: leader, leader });
  writeFileSync(file, JSON.stringify({ ...claim, ...change }));

  expect(tryToFollow(slot, freshPath(), 'second')).toBe(false);
  lease.release();
  expect(tryToFollow(slot, freshPath(), 'second')).toBe(true);
});
