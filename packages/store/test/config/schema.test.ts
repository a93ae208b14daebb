import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { settingsSchema } from '../../src/config/schema.ts';

const docsFile = (name) => new URL(`../../../../docs/${name}`, import.meta.url);

// After a change to the settings, run this test with UPDATE_SCHEMA=1, and then `npm run format`.
test('the JSON Schema that is shipped is the one that settings are checked against', () => {
  const schema = { title: 'Coppice settings', ...z.toJSONSchema(settingsSchema, { target: 'draft-7', io: 'input' }) };
  if (process.env.UPDATE_SCHEMA) writeFileSync(docsFile('settings.schema.json'), JSON.stringify(schema, null, 2));
  expect(JSON.parse(readFileSync(docsFile('settings.schema.json'), 'utf8'))).toEqual(schema);
});

test('the manual has every setting', () => {
  const manual = readFileSync(docsFile('settings.md'), 'utf8');
  expect(Object.keys(settingsSchema.shape).filter((key) => !manual.includes(`| \`${key}`))).toEqual([]);
});
