import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { WorktreeProvider as Coppice } from 'coppice';
import { WorktreeProvider } from 'coppice/archon';
import { expect, test } from 'vitest';
import { addOldWorktree, requestFor } from '../../../../fixtures/archon.ts';
import { failureOf, findLitter, freshPath, inside, makeRepo, Repo, readCheckout } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

const create = (repo, fields = {}, config = null, options = {}) =>
  new WorktreeProvider(async () => config, { lease: false, ...options }).create(requestFor(repo, fields));

const at = ({ workingPath }) => inside({ path: workingPath });

test("each kind of request gets Archon's branch name, at the remote's base", async () => {
  const origin = new Origin();
  const repo = origin.clone().write({ 'a.txt': 'uncommitted\n' });
  const tip = origin.publish('refs/heads/main', { 'new.txt': '' });
  const before = readCheckout(repo);
  const names = [
    ['issue', '42', 'archon/issue-42'],
    ['review', '7', 'archon/review-7'],
    ['thread', 'abc', 'archon/thread-ba7816bf'],
    ['task', `--Fix/The ${'x'.repeat(60)}`, `archon/task-fix-the-${'x'.repeat(42)}`],
  ];
  for (const [workflowType, identifier, branchName] of names) {
    const env = await create(repo, { workflowType, identifier });
    expect(env).toEqual({
      id: env.workingPath,
      provider: 'worktree',
      workingPath: env.id,
      branchName,
      status: 'active',
      createdAt: expect.any(Date),
      metadata: { adopted: false, request: requestFor(repo, { workflowType, identifier }) },
    });
    expect([at(env).git('branch', '--show-current'), at(env).rev('HEAD')]).toEqual([branchName, tip]);
  }
  expect(readCheckout(repo)).toEqual(before);
});

test("the base is the override, the config's, the request's or the remote's HEAD, in that order", async () => {
  const origin = new Origin();
  const repo = origin.clone('--origin', 'company');
  repo.git('remote', 'add', 'origin', freshPath('nowhere'));
  const tips = ['override', 'config', 'request', 'main'].map((name) => origin.publish(`refs/heads/${name}`, {}));
  const remote = { remote: 'company' };
  const envs = [
    await create(
      repo,
      { identifier: '1', baseOverride: 'override', baseBranch: 'request' },
      { ...remote, baseBranch: 'config' },
    ),
    await create(repo, { identifier: '2', baseBranch: 'request' }, { ...remote, baseBranch: 'config' }),
    await create(repo, { identifier: '3', baseBranch: 'request' }, { ...remote, baseBranch: ' ' }),
    await create(repo, { identifier: '4' }, remote),
  ];
  expect(envs.map((env) => at(env).rev('HEAD'))).toEqual(tips);
});

test('fromBranch starts at a local or a remote branch, and never resets one that exists', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const local = repo.commit({ 'local.txt': '' });
  const remote = origin.publish('refs/heads/theirs', {});
  expect(at(await create(repo, { identifier: '1', fromBranch: 'main' })).rev('HEAD')).toBe(local);
  expect(at(await create(repo, { identifier: '2', fromBranch: 'origin/theirs' })).rev('HEAD')).toBe(remote);

  repo.git('branch', 'archon/task-x');
  expect((await failureOf(create(repo, { fromBranch: 'origin/main' }))).message).toContain('already exists');
  expect(at(await create(repo)).rev('HEAD')).toBe(local);
});

test('replay is an option', async () => {
  const repo = new Origin().clone().write({ 'a.txt': 'uncommitted\n' });
  expect(at(await create(repo, {}, null, { replay: true })).read('a.txt')).toBe('uncommitted\n');
});

test('a pull request from the repository is on its own branch, where a plain push reaches it', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const head = origin.publish('refs/heads/feature/a', { '.coppice.yaml': 'unknown: key\n' });
  const env = await create(repo, { workflowType: 'pr', identifier: '5', prBranch: 'feature/a', isForkPR: false });
  expect([env.branchName, at(env).rev('HEAD')]).toEqual(['feature/a', head]);

  const fix = at(env).commit({ 'fix.txt': '' });
  at(env).git('push', '--quiet');
  expect(origin.bare.rev('feature/a')).toBe(fix);
  // Its settings are not read.
  expect((await new Coppice().create({ repo: env.id })).baseCommit).toBe(fix);
});

test("a fork's pull request is on a review branch, at its head or at the pinned commit", async () => {
  const origin = new Origin();
  const pinned = origin.publish('refs/pull/5/head', {});
  const head = origin.publish('refs/pull/5/head', {});
  const fork = { workflowType: 'pr', identifier: '5', prBranch: 'main', isForkPR: true };
  const [latest, exact] = [
    await create(origin.clone(), fork),
    await create(origin.clone(), { ...fork, prSha: pinned }),
  ];
  expect([latest.branchName, at(latest).rev('HEAD'), at(exact).rev('HEAD')]).toEqual([
    'archon/pr-5-review',
    head,
    pinned,
  ]);
});

test.each([
  ['a clone', (origin) => origin.clone()],
  ['a bare clone', (origin) => origin.clone('--bare')],
  [
    'a clone with core.worktree',
    (origin) => {
      const repo = origin.clone();
      repo.git('config', 'core.worktree', repo.path);
      return repo;
    },
  ],
])('an identity holds for one worktree of %s alone', async (_name, makeClone) => {
  const repo = makeClone(new Origin());
  const bare = repo.git('rev-parse', '--is-bare-repository');
  const plain = await create(repo, { identifier: 'plain' });
  const named = await create(repo, { gitIdentity: { name: '--Agent', email: 'agent@example.com' } });

  const authors = [named, plain].map((env) =>
    at(env).git('log', '-1', '--format=%an %ce', at(env).commit({ 'x.txt': '' })),
  );

  expect(authors).toEqual(['--Agent agent@example.com', 'Test User test@example.com']);
  expect([named, plain].map((env) => at(env).git('rev-parse', '--show-toplevel'))).toEqual([named.id, plain.id]);
  expect([repo.git('config', 'user.name'), repo.git('rev-parse', '--is-bare-repository')]).toEqual(['Test User', bare]);
});

test('path and copyFiles take effect', async () => {
  const repo = new Origin({ '.gitignore': '.env\n' }).clone().write({ '.env': 'KEY=1\n' });
  const env = await create(repo, {}, { path: '.worktrees', copyFiles: ['.env'] });
  expect([dirname(env.id), at(env).read('.env'), repo.status()]).toEqual([repo.file('.worktrees'), 'KEY=1\n', []]);
});

test('submodules are fetched unless initSubmodules is false', async () => {
  const origin = new Origin();
  const author = origin.clone();
  const library = makeRepo({ 'lib.txt': '' });
  author.git('submodule', '--quiet', 'add', library.path, 'lib');
  author.commit();
  author.git('push', '--quiet');
  const has = async (config) => existsSync(at(await create(origin.clone(), {}, config)).file('lib/lib.txt'));
  expect([await has(null), await has({ initSubmodules: false })]).toEqual([true, false]);

  library.write({ '.git': null });
  expect((await failureOf(has(null))).message).toMatch(/submodule initialization failed/i);
});

test('errors have the phrases that Archon sorts by, and leave nothing', async () => {
  const repo = new Origin().clone();
  const folder = freshPath();
  mkdirSync(folder);
  const brokenLoader = new WorktreeProvider(() => Promise.reject(new Error('bad YAML')));
  const cases = [
    [() => create({ path: folder }), /not a git repository/i],
    [() => create(repo, { baseOverride: 'absent' }), /branch not found/i],
    [() => create(repo, { fromBranch: 'absent' }), /branch not found/i],
    [() => create(repo, { workflowType: 'pr', prBranch: 'absent', isForkPR: false }), /branch not found/i],
    [() => create(repo, { workflowType: 'pr', prBranch: 'main', isForkPR: false }), /cannot adopt.*checked out/i],
    [() => create(repo, {}, { path: '../outside' }), /stay within the repo/],
    [() => create(repo, {}, { path: folder }), /must be relative/],
    [() => create(repo, { gitIdentity: { email: 'a\n[core]' } }), /control characters/],
    [() => create(repo, { workflowType: 'other' }), /not a workflow type/],
    [() => brokenLoader.create(requestFor(repo)), /Failed to load config: bad YAML/],
  ] as const;
  for (const [call, phrase] of cases) expect((await failureOf(call())).message).toMatch(phrase);
  expect(findLitter(repo)).toEqual([]);
});

test("a worktree that Archon's own provider made is adopted with its files", async () => {
  const repo = new Origin().clone();
  const [task, fork, other] = ['archon/task-x', 'pr-5-review', 'other'].map((branch) => addOldWorktree(repo, branch));
  task.write({ 'work.txt': 'half done' });
  const provider = new WorktreeProvider();

  expect(await create(repo)).toMatchObject({ id: task.path, metadata: { adopted: true, adoptedFrom: 'branch' } });
  expect(await create(repo, { workflowType: 'pr', identifier: '5', prBranch: 'other', isForkPR: true })).toMatchObject({
    id: fork.path,
    branchName: 'pr-5-review',
  });
  expect(await provider.adopt(other.path)).toMatchObject({
    id: other.path,
    branchName: 'other',
    metadata: { adopted: true },
  });
  expect(task.read('work.txt')).toBe('half done');
});

test('get, list, adopt and healthCheck know worktrees from other folders', async () => {
  const repo = new Origin().clone();
  const provider = new WorktreeProvider();
  const { id } = await create(repo);
  const old = addOldWorktree(repo, 'archon/issue-1');
  expect((await provider.list(repo.path)).map((env) => [env.id, env.branchName])).toEqual([
    [id, 'archon/task-x'],
    [old.path, 'archon/issue-1'],
  ]);
  expect([(await provider.get(id)).branchName, await provider.healthCheck(old.path)]).toEqual(['archon/task-x', true]);

  new Repo(dirname(old.path)).write({ old: null });
  for (const path of [old.path, repo.path, `${id}/src`]) {
    expect([await provider.get(path), await provider.adopt(path), await provider.healthCheck(path)]).toEqual([
      null,
      null,
      false,
    ]);
  }
  expect(await provider.list(repo.path)).toHaveLength(1);
});
