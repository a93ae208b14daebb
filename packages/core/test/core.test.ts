import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { freshPath } from '../../../fixtures/sandbox.ts';
import { decodeBytes, encodeBytes } from '../src/bytes.ts';
import { shareLooks } from '../src/concurrency.ts';
import { parseDuration } from '../src/duration.ts';
import { readRecord, writeRecord } from '../src/records.ts';

test('any bytes survive the way through a string', () => {
  const pieces = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.string({ unit: 'binary', maxLength: 3 }).map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(
      fc.array(pieces).map((parts) => Buffer.concat(parts)),
      (bytes) => void expect(encodeBytes(decodeBytes(bytes))).toEqual(bytes),
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('durations are seconds unless they have a unit', () => {
  expect([30, '1.5', '250ms', '10m', '7d'].map((value) => parseDuration(value, 'x'))).toEqual([
    30_000, 1500, 250, 600_000, 604_800_000,
  ]);
  for (const value of ['', '-1', -1, Number.NaN, '1y', '1 h'])
    expect(() => parseDuration(value, 'x')).toThrow('must be a duration');
});

test('a record that is damaged or newer is refused, not guessed at', () => {
  const file = freshPath();
  const format = { version: 1, schema: z.object({ name: z.string() }) };
  const codeOf = (text) => {
    writeFileSync(file, text);
    try {
      return readRecord(file, format);
    } catch (error) {
      return error.code;
    }
  };

  writeRecord(file, format, { name: 'x' });
  expect(readRecord(file, format)).toEqual({ name: 'x' });
  expect(codeOf('{"format":2,"name":"x"}')).toBe('RECORD_TOO_NEW');
  expect(['', 'null', '{"format":1}', '{"name":"x"}'].map(codeOf)).toEqual(Array(4).fill('RECORD_UNREADABLE'));
});

test('calls share a look, but never one that began before them', async () => {
  const share = shareLooks();
  let looks = 0;
  const look = async () => ++looks;

  expect(await Promise.all([share('a', look), share('a', look), share('a', look), share('b', look)])).toEqual([
    1, 3, 3, 2,
  ]);
  expect(await share('a', look)).toBe(4);
});
