import { expect, test } from 'vitest';
import { freshPath, makeRepo, Repo } from '../../../../fixtures/index.ts';
import { delivered, makeSuperproject } from '../../../../fixtures/worktrees.ts';

test('a commit on a detached HEAD that a rebase of the branch left is saved', async () => {
  const repo = makeRepo();
  let commit = '';

  await delivered(repo, 'work', (tree) => {
    tree.git('switch', '-q', '--detach');
    commit = tree.commit({ 'lost.txt': 'l' });
    tree.git('rebase', '-q', 'main', 'work');
  });

  expect(repo.refs('refs/coppice/saved').map((ref) => repo.rev(ref))).toEqual([commit]);
});

test("the commits that a run resets away from the user's branch are saved", async () => {
  const repo = makeRepo();
  repo.git('switch', '-qc', 'work');
  const commit = repo.commit({ 'mine.txt': 'm' });
  repo.git('switch', '-q', 'main');

  const { warnings } = await delivered(repo, 'work', (tree) => tree.git('reset', '-q', '--hard', 'main'));

  const [ref = ''] = repo.refs('refs/coppice/saved');
  expect([repo.rev(ref), warnings.join()]).toEqual([commit, expect.stringContaining(ref)]);
});

test('a branch on which the run committed on its way is named', async () => {
  const { warnings } = await delivered(makeRepo(), 'work', (tree) => {
    for (const branch of ['merged', 'side']) {
      tree.git('switch', '-qc', branch);
      tree.commit({ [branch]: '' });
      tree.git('switch', '-q', 'work');
    }
    tree.git('merge', '-q', 'merged');
  });

  expect(warnings).toEqual(['The run also committed on side. That work stays there.']);
});

test("a commit in a submodule's own linked worktree is saved, and one that Coppice makes there has its identity", async () => {
  const repo = makeSuperproject();
  const [lib, side] = [new Repo(repo.file('lib')), new Repo(freshPath())];
  lib.git('config', 'user.email', 'lib@example.com');
  let commit = '';

  await delivered(repo, 'work', (tree) => {
    new Repo(tree.file('lib')).write({ 'left.txt': 'l' }).git('worktree', 'add', '-q', '--detach', side.path);
    commit = side.commit({ 'side.txt': 's' });
  });

  expect(lib.refs('refs/coppice/saved').map((ref) => lib.rev(ref))).toContain(commit);
  expect(lib.git('log', '-1', '--format=%ae', repo.rev('work:lib'))).toBe('lib@example.com');
});
