import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { freshPath } from '../../../fixtures/test-home.ts';
import { readRecord, writeRecord } from '../src/records.ts';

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
