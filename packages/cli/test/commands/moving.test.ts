import { expect, test } from 'vitest';
import { Barrier, coppice, coppiceJson, until } from '../../../../fixtures/index.ts';
import { fences, publishedRun } from '../../../../fixtures/moving.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

test('timed checkpoints are pushed while the command runs', async () => {
  const origin = new Origin();
  const barrier = new Barrier();
  const flags = ['--checkpoint-every', '100ms', '--checkpoint-push'];
  const running = coppice(
    origin.clone(),
    'run',
    '-b',
    'work',
    ...flags,
    '--',
    'sh',
    '-c',
    `touch new.txt; ${barrier.script}`,
  );
  await barrier.reached();

  await until(() => fences(origin).some((ref) => origin.bare.filesAt(ref).includes('new.txt')));

  barrier.open();
  expect([(await running).status, fences(origin)]).toEqual([0, []]);
});

test('a command that cannot start leaves the run that it took over published', async () => {
  const { origin, b } = await publishedRun();

  const { status, stderr } = await coppice(b, 'run', '-b', 'work', '--take-over', 'origin', '--', 'no-such-program');

  expect([status, stderr]).toEqual([127, expect.stringContaining('taken over from origin, at checkpoint 1 (step 1)')]);
  await coppice(b, 'discard', 'work', '--keep-published');
  expect([b.branches(), fences(origin).length]).toEqual([['main'], 1]);
});

test('options that do not fit a take-over are refused before the fence moves', async () => {
  const { b, run } = await publishedRun();
  b.git('switch', '-qc', 'work');

  for (const [code, ...words] of [
    ['INVALID_ARGUMENT', '--take-over', 'origin'],
    ['INVALID_ARGUMENT', '-b', 'work', '--take-over', 'origin', '--from', 'main'],
    ['NO_REMOTE', '-b', 'work', '--take-over=--upload-pack=x'],
    ['BRANCH_EXISTS', '-b', 'work', '--take-over', 'origin', '--if-exists', 'fail'],
    ['BRANCH_IN_USE', '-b', 'work', '--take-over', 'origin'],
  ]) {
    expect((await coppiceJson(b, 'create', ...words)).json.error.code, words.join(' ')).toBe(code);
  }
  b.git('branch', '-m', 'work/below');
  expect((await coppice(b, 'create', '-b', 'work', '--take-over', 'origin')).stderr).toContain('beside the branch');
  expect((await run.checkpoint({ push: true })).pushedTo).toBe('origin');
});
