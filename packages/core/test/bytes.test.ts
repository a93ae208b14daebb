import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeBytes, encodeBytes } from '../src/bytes.ts';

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
