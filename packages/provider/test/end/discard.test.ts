import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { failureOf, findLitter, makeRepo, needsGit, startRun } from '../../../../fixtures/index.ts';

test('discard saves the work, says how to get it back, and drops the branch that it made', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.commit({ 'one.txt': '1\n' });
  run.tree.write({ 'two.txt': '2\n' });

  const { savedRef, branchDeleted, warnings } = await run.discard();

  expect(branchDeleted).toBe(true);
  expect(findLitter(repo)).toEqual([savedRef]);
  repo.git(...warnings[0].match(/`git (.*)`/)[1].split(' '));
  expect(repo.changed('main', 'work')).toEqual(['one.txt', 'two.txt']);
});

test('discarding a run that did nothing leaves nothing', async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n' });

  expect(await (await startRun(repo)).discard()).toMatchObject({ savedRef: null, branchDeleted: true, warnings: [] });
  expect(findLitter(repo)).toEqual([]);
});

test('destroy refuses a held or dirty worktree; with force it saves the work, and commits stay on the branch', async () => {
  const repo = makeRepo();
  const provider = new WorktreeProvider();
  const run = await startRun(repo);
  const commit = run.tree.commit({ 'one.txt': '1\n' });
  run.tree.write({ 'two.txt': '2\n' });

  expect((await failureOf(provider.destroy(run.path, { force: true }))).code).toBe('WORKTREE_HELD');
  await run.release();
  expect((await failureOf(provider.destroy(run.path))).code).toBe('WORKTREE_DIRTY');
  const { savedRef } = await provider.destroy(run.path, { force: true });

  expect(repo.rev('work')).toBe(commit);
  expect(repo.show(savedRef, 'two.txt')).toBe('2\n');
});

test('on reftable, a discard saves the edit that a stopped merge has stashed', needsGit(2, 45), async () => {
  const repo = makeRepo(undefined, '--ref-format=reftable');
  const run = await startRun(repo);
  repo.commit({ 'a.txt': 'theirs\n' });
  run.tree.commit({ 'a.txt': 'ours\n' });
  run.tree.write({ 'src/b.txt': 'stashed\n' }).tryGit('merge', '--autostash', 'main');
  await run.discard();
  expect(repo.refs('refs/coppice/saved').map((ref) => repo.show(ref, 'src/b.txt'))).toContain('stashed\n');
});
