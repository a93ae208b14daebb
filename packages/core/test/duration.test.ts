import { expect, test } from 'vitest';
import { parseDuration } from '../src/duration.ts';

test('durations are seconds unless they have a unit', () => {
  expect([30, '1.5', '250ms', '10m', '7d'].map((value) => parseDuration(value, 'x'))).toEqual([
    30_000, 1500, 250, 600_000, 604_800_000,
  ]);
  for (const value of ['', '-1', -1, Number.NaN, '1y', '1 h'])
    expect(() => parseDuration(value, 'x')).toThrow('must be a duration');
});
