import { once } from 'node:events';
import { expect, test } from 'vitest';
import { RunGone } from '../src/worker/activity.ts';
import { Turns } from '../src/worker/turns.ts';

const { signal } = new AbortController();

test('a retry ends the attempt before it and waits for it, and an attempt that arrives late is refused', async () => {
  const turns = new Turns();
  const seen: string[] = [];
  const first = turns
    .take([1, 1], signal, async (stopped) => {
      await once(stopped, 'abort');
      await new Promise(setImmediate);
      seen.push('first ended');
      stopped.throwIfAborted();
    })
    .catch((error) => error);
  await new Promise(setImmediate);

  await turns.take([1, 3], signal, async () => seen.push('third ran'));
  const late = await turns.take([1, 2], signal, async () => seen.push('second ran')).catch((error) => error);
  await turns.take([2, 1], signal, async () => seen.push('next ran'));

  expect(seen).toEqual(['first ended', 'third ran', 'next ran']);
  expect([await first, late]).toEqual([expect.any(RunGone), expect.any(RunGone)]);
});
