import { expect, test } from 'vitest';
import { shareReads } from '../src/concurrency.ts';

test('calls share a look, but never one that began before them', async () => {
  const share = shareReads();
  let looks = 0;
  const look = async () => ++looks;

  expect(await Promise.all([share('a', look), share('a', look), share('a', look), share('b', look)])).toEqual([
    1, 3, 3, 2,
  ]);
  expect(await share('a', look)).toBe(4);
});
