import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { mapLimited } from '../src/concurrency.ts';

test('after a failure, the tasks under way end before the call rejects, and no other starts', async () => {
  const ended = [];
  const mapping = mapLimited(['fails', 'slow', 'waiting', 'waiting'], 2, async (name) => {
    await nextTurn();
    if (name === 'fails') throw new Error(name);
    await nextTurn();
    ended.push(name);
  });
  await expect(mapping).rejects.toThrow('fails');
  expect(ended).toEqual(['slow']);
});
