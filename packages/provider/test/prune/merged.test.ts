import { describe, expect, test } from 'vitest';
import { freshPath, makeRepo, type Repo } from '../../../../fixtures/index.ts';
import { branches, prune } from '../../../../fixtures/prune.ts';
import { delivered, released } from '../../../../fixtures/worktrees.ts';

const twoCommits = (name: string) => (tree: Repo) => ['1', '2'].map((text) => tree.commit({ [name]: `${text}\n` }));

function squash(repo: Repo, base: string, branch: string): void {
  repo.git('cherry-pick', '-n', `${base}..${branch}`);
  repo.git('commit', '-qm', `squash ${branch}`);
}

describe('--merged', () => {
  test('takes branches that were merged, rebased or squashed, and no others', async () => {
    const repo = makeRepo();
    const base = repo.rev('HEAD');
    repo.git('branch', 'users');
    const names = ['merged', 'rebased', 'squashed', 'edited-since', 'partly', 'unmerged', 'grown', 'users', 'reborn'];
    for (const name of names) await delivered(repo, name, twoCommits(name));
    await released(repo, 'fresh');
    repo.commit({ 'other.txt': 'o\n' });
    repo.git('merge', '-q', '--no-edit', 'merged', 'users', 'reborn');
    repo.git('cherry-pick', `${base}..rebased`);
    repo.git('cherry-pick', 'partly~');
    for (const name of ['squashed', 'edited-since', 'grown']) squash(repo, base, name);
    repo.commit({ 'edited-since': 'changed again\n' });
    repo.git('branch', '-D', 'reborn');
    repo.git('branch', 'reborn');
    repo.git('switch', '-q', 'grown');
    repo.commit({ 'more.txt': 'm\n' });
    repo.git('switch', '-q', 'main');

    expect(branches((await prune(repo)).removed)).toEqual([]);
    const { removed } = await prune(repo, { merged: true });

    expect(branches(removed)).toEqual(['edited-since', 'merged', 'rebased', 'squashed']);
    expect(repo.branches()).toEqual(['fresh', 'grown', 'main', 'partly', 'reborn', 'unmerged', 'users']);
  });

  test('takes a worktree with its branch, saves the baseline first, and leaves a dirty one', async () => {
    const repo = makeRepo({ '.gitignore': '*.log\n' }).write({ 'mine.txt': 'uncommitted\n' });
    const tree = await released(repo, 'clean', twoCommits('clean'));
    tree.write({ 'out.log': 'kept in the trash' });
    (await released(repo, 'dirty', twoCommits('dirty'))).write({ 'late.txt': 'l\n' });
    for (const name of ['clean', 'dirty']) squash(repo, `${name}~2`, name);

    const { removed, warnings } = await prune(repo, { merged: true });

    expect(removed).toMatchObject([{ branch: 'clean', reason: expect.stringContaining('merged into main') }]);
    expect(repo.branches()).toEqual(['dirty', 'main']);
    expect(repo.refs('refs/coppice').map((ref) => repo.show(ref, 'mine.txt'))).toEqual(['uncommitted\n']);
    expect(warnings.join()).toContain('out.log');
  });

  test('judges by the recorded target and its upstream, and touches no remote branch', async () => {
    const upstream = makeRepo();
    const repo = upstream.clone();
    repo.git('branch', 'release');
    await delivered(repo, 'for-release', twoCommits('r'), { from: 'release' });
    for (const name of ['landed', 'pushed']) await delivered(repo, name, twoCommits(name));
    repo.git('push', '-q', 'origin', 'landed', 'pushed', 'for-release');
    const base = upstream.rev('HEAD');
    for (const name of ['landed', 'for-release']) squash(upstream, base, name);
    repo.git('fetch', '-q');
    const remote = [repo.refs('refs/remotes'), upstream.branches()];

    expect((await prune(repo, { merged: true })).removed).toMatchObject([{ branch: 'landed' }]);
    expect([repo.refs('refs/remotes'), upstream.branches()]).toEqual(remote);
  });

  test('is not misled by a merge driver, by work that undoes its baseline, or by a checked-out branch', async () => {
    const repo = makeRepo({ '.gitattributes': 'a.txt merge=ours\n', 'a.txt': 'a\n' });
    repo.git('config', 'merge.ours.driver', 'true');
    await delivered(repo, 'driver', twoCommits('a.txt'));
    await delivered(repo, 'current', twoCommits('current'));
    repo.git('merge', '-q', 'current');
    repo.commit({ 'a.txt': 'different\n' });
    repo.git('worktree', 'add', '-q', freshPath(), 'current');
    await delivered(repo.write({ 'mine.txt': 'm\n' }), 'undo', (tree) => tree.write({ 'mine.txt': null }));

    expect(branches((await prune(repo, { merged: true })).removed)).toEqual([]);
  });

  test('saves commits below the work that no other branch has', async () => {
    const repo = makeRepo();
    repo.git('checkout', '-q', '--detach');
    const below = repo.commit({ 'below.txt': 'b\n' });
    await delivered(repo, 'work', twoCommits('work'));
    repo.git('switch', '-q', 'main');
    squash(repo, below, 'work');

    expect(branches((await prune(repo, { merged: true })).removed)).toEqual(['work']);
    expect(repo.refs('refs/coppice').map((ref) => repo.rev(ref))).toEqual([below]);
  });
});

test.each([
  ['an attribute', (repo: Repo) => repo.write({ '.git/info/attributes': 'log merge=union\n' })],
  ['merge.default', (repo: Repo) => repo.git('config', 'merge.default', 'union')],
])("git's union driver, chosen by %s, does not make work look merged", async (_how, choose) => {
  const repo = makeRepo({ log: 'one\ntwo\nthree\n' });
  choose(repo);
  await delivered(repo, 'work', (tree) => tree.write({ log: 'one\nthree\n' }));
  repo.commit({ log: 'one\ntwo, reworded\nthree\n' });

  expect((await prune(repo, { merged: true })).kept).toMatchObject([{ reason: 'its work is not merged' }]);
});
