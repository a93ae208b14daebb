import { expect, test } from 'vitest';
import { freshPath, onCleanup } from '../../../fixtures/test-home.ts';
import { Lease, readLease, tryLease } from '../src/index.ts';

function join(slot: string, runId = 'run') {
  const result = tryLease(slot, { runId, command: 'engine', joins: true });
  if (result instanceof Lease) onCleanup(() => result.release());
  return result as Lease;
}

test('a lease is live while any process of its run has it, and one that joined cannot vacate it', () => {
  const slot = `${freshPath()}/slot`;
  const [first, second, third] = [join(slot), join(slot), join(slot)];
  expect(join(slot, 'another')).toMatchObject({ liveness: 'live', holder: { runId: 'run' } });

  third.release();
  first.letGo();
  expect([readLease(slot).liveness, readLease(slot).processes.length, second.isHeld()]).toEqual(['live', 1, true]);
  second.letGo();
  expect(readLease(slot).liveness).toBe('dead');
});

test('nobody joins a run that is being ended', () => {
  const slot = `${freshPath()}/slot`;
  const ending = { runId: 'run', by: 'finalize' };
  join(slot).markEnding(ending);

  expect(join(slot)).toMatchObject({ liveness: 'live', ending });
});
