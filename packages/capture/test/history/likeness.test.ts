import { expect, test } from 'vitest';
import { measureKept } from '../../src/history/likeness.ts';

const rows = (...ids: number[]) => ids.map((id) => `  { id: ${id}, enabled: true },\n`).join('');
const CALL = 'const reply = await request(address, options);\n';
const RETRIED = CALL.replace('options', 'options, retries');

test.each([
  ['a line that was reworded', '', 'retry the request twice\n', 'retry the request three times\n', true],
  ['lines that were indented', '', 'one();\ntwo();\n', '  one();\n  two();\n', true],
  ['a change to a line that was changed further', CALL, RETRIED, RETRIED.replace('const', 'let'), true],
  ['a removal of which most was made', 'one\ntwo\nsix\n', '', 'six\n', true],
  ['another change to the same line', CALL, RETRIED, CALL.replace('const', 'let'), false],
  ['another value', 'const timeout = 30;\n', 'const timeout = 60;\n', 'const timeout = 45;\n', false],
  ['one like line for many', '', rows(1, 2, 3, 4, 5), rows(9), false],
  ['only the top of a long text', '', rows(...Array(200).keys()), rows(...Array(60).keys()), false],
])('whether half of an edit is kept by %s', (_name, old, run, user, isKept) => {
  const [before, after, edited] = [old, run, user].map((text) => Buffer.from(text));
  const { size, kept } = measureKept({ before, after }, { before, after: edited });
  expect(kept * 2 >= size).toBe(isKept);
});
