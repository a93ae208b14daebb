import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { freshPath, makeRepo, needsGit, Repo, readCheckout, startRun } from '../../../../fixtures/index.ts';
import {
  addGitConfig,
  delivered,
  expectRoundTrip,
  makeSuperproject,
  provider,
  released,
  THOROUGH,
} from '../../../../fixtures/worktrees.ts';

const DIRTY = { 'a.txt': 'edited\n', 'new/deep.txt': 'untracked\n' };

function cloneByUrl(upstream: Repo, ...flags: string[]): Repo {
  const path = freshPath('clone');
  upstream.git('config', 'uploadpack.allowFilter', 'true');
  upstream.git('clone', '-q', ...flags, `file://${upstream.path}`, path);
  return new Repo(path);
}

function withHistory(): Repo {
  const repo = makeRepo({ 'a.txt': 'first\n', 'src/b.txt': 'b\n', 'far/c.txt': 'c\n' });
  repo.commit({ 'a.txt': 'a\n' });
  return repo;
}

function addLinked(repo: Repo): Repo {
  const path = freshPath('linked');
  repo.git('worktree', 'add', '-q', '-b', 'linked', path);
  return new Repo(path);
}

function after(repo: Repo, ...args: string[]): Repo {
  repo.git(...args);
  return repo;
}

const SHAPES: Record<string, () => Repo> = {
  'a shallow clone': () => cloneByUrl(withHistory(), '--depth=1'),
  'a blobless clone': () => cloneByUrl(withHistory(), '--filter=blob:none'),
  'a treeless clone': () => cloneByUrl(withHistory(), '--filter=tree:0'),
  'a sparse, blobless clone whose remote is out of reach': () => {
    const upstream = withHistory();
    const repo = cloneByUrl(upstream, '--filter=blob:none', '--sparse');
    upstream.write({ '.git': null });
    return repo;
  },
  'a cone-mode sparse checkout': () => after(withHistory(), 'sparse-checkout', 'set', '--cone', 'src'),
  'a sparse index': () => after(withHistory(), 'sparse-checkout', 'set', '--cone', '--sparse-index', 'src'),
  'a sparse checkout by patterns': () => after(withHistory(), 'sparse-checkout', 'set', '--no-cone', '/*', '!/far/'),
  'a sparse linked worktree': () => after(addLinked(withHistory()), 'sparse-checkout', 'set', 'src'),
  'a worktree of a bare clone': () => addLinked(withHistory().clone('--bare')),
  'a clone with shared objects': () => withHistory().clone('--shared'),
  'a separate git directory': () => makeRepo(undefined, `--separate-git-dir=${freshPath('store.git')}`),
  'a linked worktree': () => addLinked(makeRepo()),
  'a detached HEAD': () => after(withHistory(), 'checkout', '-q', 'HEAD~'),
  'a submodule as the source': () =>
    new Repo(after(makeRepo(), 'submodule', '-q', 'add', makeRepo().path, 'lib').file('lib')),
  'SHA-256': () => makeRepo(undefined, '--object-format=sha256'),
  'a split index': () => after(makeRepo(), 'update-index', '--split-index'),
  'a folder with an odd name': () => {
    const path = freshPath('a "b" $c: d\né');
    makeRepo().git('clone', '-q', '.', path);
    return new Repo(path);
  },
};

/** A merged branch and an old worktree, so that prune's git commands meet the shape too. */
async function expectPruned(source: Repo): Promise<void> {
  await released(source, 'old', (tree) => tree.write({ 'late.txt': 'late\n' }));
  const { removed } = await provider().prune({ repo: source.path, merged: true, olderThan: 0 });
  expect(removed).toMatchObject([{ branch: 'old' }]);
  expect(source.show('old', 'late.txt')).toBe('late\n');
  expect(await provider().doctor({ repo: source.path })).toMatchObject({ findings: [] });
}

test.each(Object.entries(SHAPES))('%s works from create to finalize', async (name, make) => {
  const source = make().write(DIRTY);
  await expectRoundTrip(source);
  if (THOROUGH || /bare|SHA|out of reach/.test(name)) await expectPruned(source);
});

test('reftable works from create to finalize and prune', needsGit(2, 45), async () => {
  const source = makeRepo(undefined, '--ref-format=reftable').write(DIRTY);
  await expectRoundTrip(source);
  await expectPruned(source);
  await released(source, 'gone', (tree) => tree.write({ 'x.txt': 'x\n' }));
  await provider().discard('gone', { repo: source.path });
  expect((await provider().prune({ repo: source.path })).saved).toMatchObject([{ branch: 'gone' }]);
});

test('relative worktree links work, and add no extension to the config', needsGit(2, 48), async () => {
  addGitConfig('[worktree]\nuseRelativePaths = true');
  await expectRoundTrip(makeRepo().write(DIRTY));
});

test('a bare clone itself is a source', async () => {
  const bare = withHistory().clone('--bare');
  const { files } = await delivered(bare, 'work', (tree) => tree.write({ 'a.txt': `${tree.read('src/b.txt')}more\n` }));
  expect(files).toEqual([{ path: 'a.txt', status: 'modified' }]);
  expect(bare.show('work', 'a.txt')).toBe('b\nmore\n');
});

test('what a run writes outside a sparse checkout is delivered, and what it cannot see is not deleted', async () => {
  const repo = after(withHistory(), 'sparse-checkout', 'set', '--sparse-index', 'src');
  repo.commit({ 'src/more.txt': 'm\n' });
  const { files } = await delivered(repo, 'new', (tree) => tree.write({ 'far/new.txt': 'n\n' }));
  const edit = await delivered(repo, 'edit', (tree) => tree.write({ 'far/c.txt': 'edited\n' }));
  expect(files).toEqual([{ path: 'far/new.txt', status: 'added' }]);
  expect(edit.files).toEqual([{ path: 'far/c.txt', status: 'modified' }]);
});

describe('with extensions.worktreeConfig on', () => {
  test("a submodule's run works in its own folder, and never in the git directory", async () => {
    const lib = new Repo(makeSuperproject().file('lib'));
    lib.commit({ 'hooks/pre-commit': 'tracked\n' });
    lib.git('config', 'extensions.worktreeConfig', 'true');
    writeFileSync(join(lib.git('rev-parse', '--absolute-git-dir'), 'hooks/pre-commit'), 'mine\n');
    const before = readCheckout(lib);
    const run = await startRun(lib);
    expect([run.tree.git('rev-parse', '--show-toplevel'), run.tree.read('lib.txt')]).toEqual([run.path, 'lib\n']);
    run.tree.write({ 'new.txt': 'n\n' });
    expect((await run.finalize()).files).toMatchObject([{ path: 'new.txt' }]);
    expect(readCheckout(lib)).toEqual(before);
  });

  test("a bare clone's run can commit", async () => {
    const bare = makeRepo().clone('--bare');
    bare.git('config', 'extensions.worktreeConfig', 'true');
    const run = await startRun(bare);
    expect(run.tree.commit({ 'new.txt': 'n\n' })).toBe((await run.finalize()).commit);
  });
});
