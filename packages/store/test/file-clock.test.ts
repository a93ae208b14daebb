import { statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { freshPath } from '../../../fixtures/test-home.ts';
import { settledAt, waitForTick } from '../src/file-clock.ts';

test('a time in whole seconds may hide a change for two seconds, and a finer one only for a tick', () => {
  expect(settledAt(5000)).toBeGreaterThan(7000);
  expect(settledAt(5000.5)).toBeGreaterThan(5020);
  expect(settledAt(5000.5)).toBeLessThan(5100);
});

test('after the wait for a tick, a write gets another ctime', () => {
  const file = freshPath();
  writeFileSync(file, 'one');
  const { ctimeMs } = statSync(file);

  waitForTick(dirname(file));
  writeFileSync(file, 'two');

  expect(statSync(file).ctimeMs).toBeGreaterThan(ctimeMs);
});
