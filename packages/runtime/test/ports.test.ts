import { expect, test } from 'vitest';
import { isUnused } from '../src/ports.ts';

/** The rule of macOS: a bind fails only beside a listener on the same address and port. */
const beside = (listener) => async (host, port) => `${host} ${port}` !== listener;

test.each([
  ['0.0.0.0 20003', false],
  [':: 20009', false],
  ['127.0.0.1 20000', false],
  ['::1 20000', false],
  ['0.0.0.0 20010', true],
])('by the rule of macOS, beside a listener on %s a block is unused: %s', async (listener, unused) => {
  expect(await isUnused({ base: 20_000, count: 10 }, 'darwin', beside(listener))).toBe(unused);
});
