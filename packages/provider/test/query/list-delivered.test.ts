import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { apply, deliver, listDelivered } from '../../../../fixtures/delivery.ts';
import { coppice, coppiceJson, failureOf, makeRepo, startRun } from '../../../../fixtures/index.ts';

test('a finished run is listed with its command, status and size, within 80 columns', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  await coppice(
    repo,
    'run',
    '-b',
    'work',
    '-m',
    'Say more',
    'sh',
    '-c',
    `seq 3 > a.txt; exit 3 # ${'long '.repeat(30)}`,
  );
  await deliver(repo, { x: 'x' }, { branch: `${'日本語'.repeat(20)}-end` });
  const { stdout } = await coppice(repo, 'list', '--delivered');

  expect((await coppiceJson(repo, 'list', '--delivered')).json.delivered[0]).toMatchObject({
    branch: 'work',
    command: expect.stringContaining('seq 3'),
    exitCode: 3,
    change: { files: 1, insertions: 3, deletions: 1 },
    applied: false,
    merged: false,
  });
  expect(repo.git('log', '-1', '--format=%B', 'work')).toBe('Say more');
  expect(stdout).toMatch(/^work +3 +\d+[sm] +1 file \+3 -1 +new\n {2}sh -c .*…\n日本語.*….*-end +- /m);
  expect(Math.max(...stdout.split('\n').map((line) => line.replace(/[日本語]/g, '..').length))).toBe(80);
});

test("the exit status is the last command's, unless finalize is told one", async () => {
  const repo = makeRepo();
  for (const exitCode of [undefined, 0]) {
    const run = await startRun(repo, { branch: `told-${exitCode}` });
    await run.exec('touch', ['x']);
    await failureOf(run.exec('sh', ['-c', 'exit 7']));
    await run.finalize({ exitCode });
  }

  expect((await listDelivered(repo)).map(({ exitCode }) => exitCode)).toEqual([7, 0]);
});

test('merged means what it means to prune, and a deleted branch is not listed', async () => {
  const repo = makeRepo();
  for (const branch of ['applied', 'merged', 'squashed', 'deleted'])
    await deliver(repo, { [branch]: branch }, { branch });
  repo.git('merge', '-q', 'merged');
  repo.git('merge', '-q', '--squash', 'squashed');
  repo.commit();
  repo.git('branch', '-D', 'deleted');
  await apply(repo, 'applied');

  const listed = await listDelivered(repo);
  const { removed } = await new WorktreeProvider().prune({ repo: repo.path, merged: true });

  expect(listed.map(({ branch, applied, merged }) => [branch, applied, merged])).toEqual([
    ['applied', true, false],
    ['merged', false, true],
    ['squashed', false, true],
  ]);
  expect(removed.map(({ branch }) => branch)).toEqual(expect.arrayContaining(['merged', 'squashed']));
  expect(repo.branches()).toEqual(['applied', 'main']);
});

test("the list has the latest run's exit status, also if that changed nothing", async () => {
  const repo = makeRepo();
  await deliver(repo, { a: 'a' }, { exitCode: 3 });

  await deliver(repo, {}, { exitCode: 0 });

  expect(await listDelivered(repo)).toMatchObject([{ exitCode: 0, change: { files: 1 } }]);
});
