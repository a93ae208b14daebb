import { expect, test } from 'vitest';
import { findLitter, makeRepo, PROJECT, start } from '../fixtures/index.ts';
import { hasTemporal, runWithFleet } from '../fixtures/temporal.ts';

test('the example engine delivers a branch for each task that changed something', async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n' });

  const { status, stdout } = await start(process.execPath, ['examples/engine.mjs', repo.path], { cwd: PROJECT }).done;

  expect(status).toBe(0);
  expect(stdout).toBe(
    'task/changelog: delivered CHANGELOG.draft.md\ntask/faq: delivered FAQ.draft.md\ntask/review: nothing to deliver\n',
  );
  expect(repo.filesAt('task/faq')).toEqual(['FAQ.draft.md', 'a.txt', 'src/b.txt']);
  expect(findLitter(repo)).toEqual(['task/changelog', 'task/faq']);
});

test('the best-of-N example lands the shortest attempt that passes, with the test that it was forked from', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });

  const ended = await start(process.execPath, ['examples/best-of-n.mjs', repo.path], { cwd: PROJECT }).done;

  expect([ended.status, ended.stderr]).toEqual([0, '']);
  expect(ended.stdout.trim().split('\n')).toEqual([
    'clamp/try-1: 2 files, fails',
    'clamp/try-2: 2 files, passes',
    'clamp/try-3: 2 files, passes',
    'clamp/try-3 differs from clamp/try-2 in clamp.mjs',
    'landed clamp/try-3',
  ]);
  expect(repo.changed('main^', 'main')).toEqual(['clamp.mjs', 'clamp.test.mjs']);
  expect([repo.branches(), repo.status()]).toEqual([['main'], ['?? mine.txt']]);
});

test.skipIf(!hasTemporal)(
  'the Temporal example repeats only the step of a killed worker, and lands the pages',
  async () => {
    const { status, stdout, stderr } = await runWithFleet('examples/temporal/main.mjs');

    expect(status, stderr).toBe(0);
    expect(stdout.trim().split('\n')).toEqual([
      expect.stringMatching(/^killed \w+ while it reviewed faq.md$/),
      ...['faq', 'setup', 'style'].map((page) => `landed write/${page}.md on main`),
      ...['faq', 'setup', 'style'].map((page) =>
        expect.stringMatching(`^${page}.md: drafted on \\w+, reviewed on \\w+$`),
      ),
    ]);
  },
);

test('the demo shows a run that sees uncommitted work, a second run refused, and the branch', async () => {
  const { status, stdout } = await start(process.execPath, ['scripts/demo.mjs'], { cwd: PROJECT }).done;

  expect(status).toBe(0);
  expect(stdout).toMatch(/I see export const price = 12[\s\S]*is held by run[\s\S]*delivered fix\/issue-123/);
});
