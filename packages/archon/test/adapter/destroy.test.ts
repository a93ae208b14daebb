import { existsSync, rmSync } from 'node:fs';
import { WorktreeProvider as Coppice } from 'coppice';
import { WorktreeProvider } from 'coppice/archon';
import { expect, test } from 'vitest';
import { addOldWorktree, requestFor } from '../../../../fixtures/archon.ts';
import { failureOf, findLitter, freshPath, inside, readCheckout } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

const branchName = 'archon/task-x';
const destroy = (worktree, options = {}) => new WorktreeProvider().destroy(worktree.path, options);

const create = async (repo, fields = {}) =>
  inside({ path: (await new WorktreeProvider().create(requestFor(repo, fields))).id });

const MAKERS = [
  ['the adapter', create],
  ["Archon's own provider", async (repo) => addOldWorktree(repo, branchName)],
] as const;

const savedFiles = (repo) => repo.refs('refs/coppice/saved').flatMap((ref) => repo.filesAt(ref));

test.each(MAKERS)('a worktree of %s goes with its branch, and a second destroy agrees', async (_name, make) => {
  const repo = new Origin().clone();
  const worktree = await make(repo);
  const options = { branchName, canonicalRepoPath: repo.path };
  const result = {
    worktreeRemoved: true,
    branchDeleted: true,
    remoteBranchDeleted: null,
    directoryClean: true,
    sourceChanges: [],
    sharedChanges: [],
    warnings: [],
  };
  expect(await destroy(worktree, options)).toEqual(result);
  expect([existsSync(worktree.path), findLitter(repo)]).toEqual([false, []]);
  expect(await destroy(worktree, options)).toEqual(result);
  expect(await destroy(worktree, { branchName })).toMatchObject({
    branchDeleted: false,
    warnings: [expect.any(String)],
  });
});

test.each(MAKERS)('a dirty worktree of %s is refused, and with force its work is saved first', async (_name, make) => {
  const repo = new Origin().clone();
  const worktree = await make(repo);
  worktree.commit({ 'committed.txt': '' });
  worktree.write({ 'loose.txt': '' });
  expect((await failureOf(destroy(worktree, { branchName }))).message).toMatch(/modified or untracked files/);
  expect(worktree.status()).toEqual(['?? loose.txt']);

  const result = await destroy(worktree, { branchName, force: true });

  expect(result).toMatchObject({ branchDeleted: true, warnings: [expect.stringContaining('refs/coppice/saved')] });
  expect(savedFiles(repo)).toEqual(expect.arrayContaining(['committed.txt', 'loose.txt']));
  expect(repo.worktrees()).toEqual([]);
});

test.each(MAKERS)(
  'a deleted folder of %s leaves no registration, and its detached commits are saved',
  async (_name, make) => {
    const repo = new Origin().clone();
    const worktree = await make(repo);
    worktree.git('switch', '--quiet', '--detach');
    worktree.commit({ 'detached.txt': '' });
    rmSync(worktree.path, { recursive: true });
    await destroy(worktree, { branchName, canonicalRepoPath: repo.path });
    expect([repo.worktrees(), repo.branches()]).toEqual([[], ['main']]);
    expect(savedFiles(repo)).toContain('detached.txt');
  },
);

test('a branch stays unless it is named, and a refusal costs the process no lease', async () => {
  const repo = new Origin().clone();
  const worktree = (await create(repo)).write({ 'loose.txt': '' });
  await failureOf(destroy(worktree));
  expect((await new Coppice().get(worktree.path)).state).toBe('held');
  expect(await destroy(worktree.write({ 'loose.txt': null }))).toMatchObject({ branchDeleted: null });
  expect(findLitter(repo)).toEqual([branchName]);
});

test('teardown runs before a removal, and not before a refusal', async () => {
  const marker = freshPath('torn-down');
  const repo = new Origin({ '.coppice.yaml': `teardown: touch ${marker}\n` }).clone();
  const worktree = (await create(repo)).write({ 'loose.txt': '' });
  await failureOf(destroy(worktree));
  expect(existsSync(marker)).toBe(false);
  await destroy(worktree, { force: true });
  expect(existsSync(marker)).toBe(true);
});

test('commits that only the local or the remote branch has are saved before either is deleted', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  origin.publish('refs/heads/feature', {});
  const config = repo.read('.git/config');
  const worktree = await create(repo, { workflowType: 'pr', prBranch: 'feature', isForkPR: false });
  worktree.commit({ 'local.txt': '' });
  origin.publish('refs/heads/feature', { 'remote.txt': '' });

  const result = await destroy(worktree, { branchName: 'feature', deleteRemoteBranch: true });

  expect(result).toMatchObject({ branchDeleted: true, remoteBranchDeleted: true });
  expect([repo.branches(), origin.bare.branches(), repo.read('.git/config')]).toEqual([['main'], ['main'], config]);
  expect(savedFiles(repo)).toEqual(expect.arrayContaining(['local.txt', 'remote.txt']));
});

test("the user's own branch, one that is checked out and an unreachable remote are warnings", async () => {
  const origin = new Origin();
  const repo = origin.clone();
  origin.publish('refs/heads/feature', {});
  repo.git('branch', 'feature', repo.git('commit-tree', '-p', 'HEAD', '-m', 'mine', 'HEAD^{tree}'));
  const worktree = await create(repo, { workflowType: 'pr', prBranch: 'feature', isForkPR: false });
  repo.git('remote', 'set-url', 'origin', freshPath('nowhere'));

  expect(await destroy(worktree, { branchName: 'feature', deleteRemoteBranch: true })).toMatchObject({
    worktreeRemoved: true,
    branchDeleted: false,
    remoteBranchDeleted: false,
    warnings: ['remote.origin.url', 'nowhere', 'commits of its own'].map((text) => expect.stringContaining(text)),
  });
  expect(await destroy(worktree, { branchName: 'main', canonicalRepoPath: repo.path, force: true })).toMatchObject({
    branchDeleted: false,
    warnings: [expect.stringContaining('checked out')],
  });
  expect(repo.branches()).toEqual(['feature', 'main']);
});

test("what is not this clone's worktree to remove is refused, even with force", async () => {
  const origin = new Origin();
  const [repo, other] = [origin.clone(), origin.clone()];
  const [theirs, locked] = [await create(other), addOldWorktree(repo, 'locked')];
  repo.git('worktree', 'lock', locked.path);
  const held = await new Coppice().create({ repo: repo.path, detach: true });
  const before = readCheckout(repo);
  const cases = [
    [theirs, /belongs to a different clone/],
    [repo, /not the top folder of a linked worktree/],
    [{ path: repo.file('src') }, /not the top folder of a linked worktree/],
    [locked, /git worktree unlock/],
    [held, /is held by/],
  ] as const;
  for (const [target, phrase] of cases) {
    expect((await failureOf(destroy(target, { canonicalRepoPath: repo.path, force: true }))).message).toMatch(phrase);
    expect(existsSync(target.path)).toBe(true);
  }
  expect(readCheckout(repo)).toEqual(before);
});

test("a branch's name is not taken for a path that is gone", async () => {
  const repo = new Origin().clone();
  const { path } = await create(repo);

  expect((await failureOf(destroy({ path: branchName }, { canonicalRepoPath: repo.path }))).code).toBe(
    'INVALID_ARGUMENT',
  );
  expect(existsSync(path)).toBe(true);
});

test("the branch of a fork's pull request goes under the name that Archon's own provider reported", async () => {
  const repo = new Origin().clone();
  const { path } = addOldWorktree(repo, 'pr-77-review');

  const result = await new WorktreeProvider().destroy(path, { branchName: 'archon/pr-77-review' });

  expect([result.branchDeleted, repo.branches()]).toEqual([true, ['main']]);
});

test('destroy tells what changed outside the worktree', async () => {
  const repo = new Origin().clone();
  const worktree = await create(repo);
  repo.write({ 'a.txt': 'agent\n' });
  worktree.git('config', 'user.email', 'agent@example.com');
  expect(await destroy(worktree)).toMatchObject({
    sourceChanges: [{ path: 'a.txt', status: 'modified' }],
    sharedChanges: [{ kind: 'config', name: 'user.email' }],
    warnings: [expect.stringContaining('user.email'), expect.stringContaining('a.txt')],
  });
});
