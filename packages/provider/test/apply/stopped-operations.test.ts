import { expect, test } from 'vitest';
import { apply, diff } from '../../../../fixtures/delivery.ts';
import { failureOf, freshPath, makeRepo, needsGit, Repo, readCheckout, startRun } from '../../../../fixtures/index.ts';
import { makeSuperproject } from '../../../../fixtures/worktrees.ts';

/** Leaves HEAD and the branch `other` with different edits to one line. */
function diverge(tree: Repo): void {
  tree.commit({ 'c.txt': 'base\n' });
  tree.git('switch', '-qc', 'other');
  tree.commit({ 'c.txt': 'theirs\n' });
  tree.git('checkout', '-q', '-');
  tree.commit({ 'c.txt': 'ours\n' });
}

const STOPS = {
  rebase: (tree) => tree.tryGit('rebase', 'other'),
  'rebase, with no conflict': (tree) => tree.tryGit('rebase', '--exec', 'false', 'HEAD~2'),
  merge: (tree) => tree.tryGit('merge', 'other'),
  'cherry-pick, with the markers staged': (tree) => tree.tryGit('cherry-pick', 'other') || tree.git('add', '-A'),
  revert: (tree) => tree.tryGit('revert', '--no-edit', 'other'),
  am: (tree) => tree.tryGit('am', '-3', tree.git('format-patch', '-1', '-o', freshPath(), 'other')),
  'stash pop': (tree) => {
    tree.write({ 'c.txt': 'stashed\n' }).git('stash');
    tree.commit({ 'c.txt': 'later\n' });
    tree.tryGit('stash', 'pop');
  },
};

async function expectRefusal(repo: Repo, stop: string, folder = '.'): Promise<Repo> {
  const { tree } = await startRun(repo);
  const place = new Repo(tree.file(folder));
  diverge(place);
  STOPS[stop](place);
  const before = readCheckout(repo);
  expect(await failureOf(apply(repo))).toMatchObject({
    code: 'APPLY_FAILED',
    hint: expect.stringContaining(tree.path),
  });
  expect(readCheckout(repo)).toEqual(before);
  expect((await diff(repo)).warnings.join()).toContain('conflict markers');
  return tree;
}

test.each(Object.keys(STOPS))('apply refuses, and diff warns of, a worktree that stopped in %s', async (stop) => {
  await expectRefusal(makeRepo(), stop);
});

test.each(['rebase, with no conflict', 'stash pop'])('so too if a submodule stopped in %s', async (stop) => {
  await expectRefusal(makeSuperproject(), stop, 'lib');
});

test('so too on reftable, where a cherry-pick leaves no file', needsGit(2, 45), async () => {
  await expectRefusal(makeRepo(undefined, '--ref-format=reftable'), 'cherry-pick, with the markers staged');
});

test('apply takes the work once the operation is ended', async () => {
  const repo = makeRepo();
  (await expectRefusal(repo, 'rebase')).git('rebase', '--abort');
  await apply(repo);
  expect(repo.read('c.txt')).toBe('ours\n');
});
