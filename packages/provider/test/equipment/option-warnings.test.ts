// Settings and surroundings as people really have them.
import { expect, test } from 'vitest';
import { makeRepo, startRun } from '../../../../fixtures/index.ts';

test.each([
  [{ privatehome: true }, 'Did you mean "privateHome"?'],
  [{ setup: 'npm ci' }, "Put it in the provider's config."],
  [{ deny: ['gh,open'] }, 'Give each program by itself'],
  [{ shareHome: ['~/.tool'] }, 'without --private-home'],
])('the options %j, which do not isolate as they seem to, get a warning', async (options, warning) => {
  expect((await startRun(makeRepo(), options)).warnings).toEqual([expect.stringContaining(warning)]);
});

test('a run that goes on without the guards or the private home of the last is told so', async () => {
  const repo = makeRepo();
  await (await startRun(repo, { privateHome: true, deny: ['gh', 'open'] })).release();

  expect((await startRun(repo, { allow: ['open'] })).warnings).toEqual([
    expect.stringContaining('private home'),
    expect.stringContaining('guarded gh, and'),
  ]);
});
