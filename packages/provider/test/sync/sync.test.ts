import { existsSync } from 'node:fs';
import type { SyncOptions } from 'coppice';
import { expect, test } from 'vitest';
import { apply, deliver, diff, text } from '../../../../fixtures/delivery.ts';
import { failureOf, inside, makeRepo, type Repo, readCheckout, readFiles } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { create, makeSuperproject, provider, released } from '../../../../fixtures/worktrees.ts';

const sync = (repo: Repo, options: SyncOptions = {}) => provider().sync('work', { repo: repo.path, ...options });
const filesOf = async (repo: Repo) => (await diff(repo)).files.map(({ path }) => path);

test("the run's commits move onto the target, and today's uncommitted work replaces the old draft", async () => {
  const repo = makeRepo({ a: text() }).write({ a: text({ 1: 'draft' }), old: 'old\n' });
  const { commit: oldTip } = await deliver(repo, (tree) => {
    tree
      .write({ a: text({ 1: 'draft', 20: 'run' }) })
      .git('commit', '-qam', 'Edit a', '--author', 'Run <r@example.com>');
    tree.commit({ b: 'b\n' }, 'Add b');
  });
  repo.commit({ a: text({ 1: 'final' }), old: null });
  repo.write({ today: 'today\n' });
  const before = readCheckout(repo);

  const synced = await sync(repo);

  const baseline = repo.rev('work~2');
  expect(synced).toMatchObject({
    commit: repo.rev('work'),
    baseCommit: baseline,
    baseline,
    onto: 'main',
    warnings: [],
  });
  expect([repo.rev('work~3'), repo.changed('main', baseline)]).toEqual([repo.rev('main'), ['today']]);
  expect(repo.lines('log', '--format=%s, %an', 'work~2..work')).toEqual(['Add b, Test User', 'Edit a, Run']);
  expect(repo.show('work', 'a')).toBe(text({ 1: 'final', 20: 'run' }));
  expect([repo.rev(synced.savedRef), await filesOf(repo)]).toEqual([oldTip, ['a', 'b']]);
  expect(readCheckout(repo)).toEqual(before);
  expect(await sync(repo)).toMatchObject({ commit: synced.commit, savedRef: null });
});

test('without replay the branch can be pushed, applied and pruned as one that never had a baseline', async () => {
  const repo = new Origin({ a: text() }).clone().write({ draft: 'mine\n' });
  await deliver(repo, { b: 'b\n' });
  repo.git('commit', '--allow-empty', '-m', 'moves');

  expect(await sync(repo, { replay: false })).toMatchObject({ baseCommit: repo.rev('main'), baseline: null });

  await provider().finalize('work', { repo: repo.path, push: true });
  expect(repo.changed('main', 'origin/work')).toEqual(['b']);
  expect((await apply(repo)).files).toEqual([{ path: 'b', status: 'added' }]);
  repo.commit();
  await provider().prune({ repo: repo.path, merged: true });
  expect(repo.branches()).toEqual(['main']);
});

test('a branch given as onto becomes the target', async () => {
  const repo = makeRepo();
  repo.git('branch', 'release');
  repo.commit({ newer: 'n\n' });
  await deliver(repo, { fix: 'f\n' });

  await sync(repo, { onto: 'release' });

  expect(repo.changed('release', 'work')).toEqual(['fix']);
  expect((await provider().status({ repo: repo.path })).runs).toMatchObject([{ target: 'release', behind: 0 }]);
});

test('a released worktree keeps its staged, unstaged, untracked and ignored files, and its sidecars', async () => {
  const repo = makeRepo({ a: text(), 'AGENTS.md': 'rules\n', '.gitignore': '*.log\n', gone: 'g\n' }).write({
    draft: 'd\n',
  });
  const run = await create(repo);
  const tree = inside(run);
  await run.writeSidecar('brief.md', 'brief');
  await run.writeSidecarBlock('AGENTS.md', 'from the engine');
  tree.commit({ committed: 'c\n' });
  tree.write({ a: text({ 10: 'staged' }) }).git('add', 'a');
  tree.write({ a: text({ 10: 'staged', 20: 'unstaged' }), untracked: 'u\n', 'out.log': 'log\n' });
  await run.release();
  repo.commit({ a: text({ 1: 'main' }), 'AGENTS.md': 'rules\nmore\n', gone: null, draft: null, new: 'n\n' });

  const { commit, path } = await sync(repo);

  expect([path, tree.rev('HEAD'), repo.changed('main', 'work')]).toEqual([run.path, commit, ['committed']]);
  expect(tree.status()).toEqual([' M AGENTS.md', 'MM a', '?? brief.md', '?? untracked']);
  expect(tree.show('', 'a')).toBe(text({ 1: 'main', 10: 'staged' }));
  expect(tree.read('a')).toBe(text({ 1: 'main', 10: 'staged', 20: 'unstaged' }));
  expect(tree.read('AGENTS.md')).toMatch(/^rules\nmore\n<!--.*\nfrom the engine\n/);
  expect(['out.log', 'new', 'gone', 'draft'].map((file) => existsSync(tree.file(file)))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  const outcome = await provider().finalize('work', { repo: repo.path });
  expect([outcome.baseCommit, repo.changed('main', 'work')]).toEqual([
    repo.rev('main'),
    ['a', 'committed', 'untracked'],
  ]);
});

const CONFLICTS = {
  'the target': [(repo) => repo.commit({ a: text({ 1: 'draft', 20: 'main' }) }), 'work conflicts with main in a.'],
  'uncommitted work': [
    (repo) => repo.write({ a: text({ 20: 'mine' }) }),
    'the uncommitted work in your checkout, in a.',
  ],
  'an old draft': [(repo) => repo.commit({ b: 'final\n' }), 'you had not committed when its run began, in b.'],
};

test.each(Object.keys(CONFLICTS))('a conflict with %s is explained, and changes nothing', async (name) => {
  const [change, words] = CONFLICTS[name];
  const repo = makeRepo({ a: text() }).write({ b: 'draft\n' });
  const { commit } = await deliver(repo, { a: text({ 20: 'run' }), b: 'draft\nrun\n' });
  change(repo);

  const error = await failureOf(sync(repo));

  expect(error).toMatchObject({
    code: 'SYNC_CONFLICT',
    message: expect.stringContaining(words),
    files: [words.at(-2)],
  });
  expect([repo.rev('work'), repo.refs('refs/coppice')]).toEqual([commit, []]);
});

test('work that was applied stays on the branch as its own', async () => {
  const repo = makeRepo({ a: text() });
  await deliver(repo, { a: text({ 1: 'run' }) });
  repo.commit({ other: 'o\n' });
  await apply(repo);

  expect(await sync(repo)).toMatchObject({ baseline: null, warnings: [expect.stringContaining('after an apply')] });
  expect(repo.changed('main', 'work')).toEqual(['a']);
});

test("a branch of the user's keeps the commits that it had before the run", async () => {
  const repo = makeRepo();
  repo.git('switch', '-qc', 'work');
  repo.commit({ mine: 'm\n' }, 'Mine');
  repo.git('switch', '-q', 'main');
  await deliver(repo, { run: 'r\n' });
  repo.commit({ newer: 'n\n' });
  repo.write({ draft: 'd\n' });

  await sync(repo);

  expect([repo.changed('main', 'work'), await filesOf(repo)]).toEqual([['mine', 'run'], ['run']]);
});

test('an ignored file is neither overwritten nor taken for work when the target changes what is ignored', async () => {
  const repo = makeRepo({ '.gitignore': '*.log\n' });
  const tree = await released(repo, 'work', (files) => files.write({ 'out.log': 'mine\n', b: 'b\n' }));
  repo.commit({ '.gitignore': '', 'out.log': 'tracked\n' });
  const before = readFiles(tree.path);

  expect(await failureOf(sync(repo))).toMatchObject({ code: 'SYNC_FAILED', files: ['out.log'] });
  expect(readFiles(tree.path)).toEqual(before);

  repo.commit({ 'out.log': null });
  await sync(repo);
  expect([tree.read('out.log'), repo.changed('main', 'work')]).toEqual(['mine\n', []]);
});

test('a worktree whose submodule would have to move is refused, and its delivered branch is not', async () => {
  const repo = makeSuperproject();
  await released(repo, 'work', (tree) => tree.write({ b: 'b\n' }));
  inside({ path: repo.file('lib') }).commit({ 'lib.txt': 'newer\n' });
  repo.commit();

  expect(await failureOf(sync(repo))).toMatchObject({ code: 'SYNC_FAILED', hint: expect.stringContaining('finalize') });
  await provider().finalize('work', { repo: repo.path });
  await sync(repo);
  expect(repo.changed('main', 'work')).toEqual(['b']);
});

test('work that was amended into the baseline is not dropped with it', async () => {
  const repo = makeRepo().write({ draft: 'd\n' });
  const { commit } = await deliver(repo, (tree) =>
    tree.write({ 'a.txt': 'run\n' }).git('commit', '-qa', '--amend', '--no-edit'),
  );

  expect([(await failureOf(sync(repo))).code, repo.rev('work')]).toEqual(['SYNC_FAILED', commit]);
});

test('a held worktree, a branch of no run and a bad onto are refused', async () => {
  const repo = makeRepo();
  const run = await create(repo);
  const codeOf = async (call) => (await failureOf(call)).code;

  expect(await codeOf(sync(repo))).toBe('WORKTREE_HELD');
  await run.release();
  expect(await codeOf(provider().sync('main', { repo: repo.path }))).toBe('INVALID_REF');
  expect(await codeOf(sync(repo, { onto: '--all' }))).toBe('INVALID_REF');
  expect(await codeOf(sync(repo, { onto: 'work' }))).toBe('INVALID_ARGUMENT');
});

test('a run that continues a branch is told how far behind it is, until it is synced', async () => {
  const repo = makeRepo();
  await deliver(repo, { b: 'b\n' });
  for (const name of ['one', 'two']) repo.commit({ [name]: 'x\n' });
  const warningsOfNextRun = async () => {
    const run = await create(repo);
    await run.release();
    return run.warnings;
  };
  const notice = [expect.stringMatching(/2 commits behind main.*`coppice sync work`/)];

  expect([await warningsOfNextRun(), await warningsOfNextRun()]).toEqual([notice, notice]);
  await sync(repo);
  expect(await warningsOfNextRun()).toEqual([]);
  await provider().discard('work', { repo: repo.path });
  expect(await filesOf(repo)).toEqual(['b']);
});
