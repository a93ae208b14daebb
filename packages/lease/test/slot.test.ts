import { readdirSync, statSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { freshPath } from '../../../fixtures/test-home.ts';
import { tryLease } from '../src/acquire.ts';
import { readLease } from '../src/read.ts';
import { heartbeatFolder, replaceHolder } from '../src/slot.ts';

const take = (slot, runId, mayReplace?) => tryLease(slot, { runId, command: 'test', mayReplace });

test('a contender that judged an earlier holder cannot replace a later one', () => {
  const slot = freshPath();
  const first = take(slot, 'first');
  const judged = readLease(slot);
  first.release();
  const second = take(slot, 'second');

  expect(replaceHolder(slot, judged.token, judged.claim)).toBeUndefined();
  expect(second.isHeld()).toBe(true);
  second.release();
  expect(readdirSync(dirname(slot))).toEqual([]);
});

test("a holder that was replaced can neither write to its successor's lease nor release it", () => {
  const slot = freshPath();
  const first = take(slot, 'first');
  const second = take(slot, 'second', () => true);

  expect(() => first.handOver({ owner: null, ttlMs: null })).toThrow('no longer holds');
  first.release();

  expect(readLease(slot).holder).toMatchObject({ runId: 'second', pid: process.pid });
  second.release();
});

test('a heartbeat that was tampered with starts again, and the lease is kept', async () => {
  const slot = freshPath();
  const lease = take(slot, 'run');
  const folder = heartbeatFolder(slot, readLease(slot).token);

  utimesSync(folder, 1, 1);

  await expect.poll(() => statSync(folder).mtimeMs).toBeGreaterThan(1000);
  expect(lease.signal.aborted).toBe(false);
  lease.release();
});
