import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { failureOf, freshPath, inside, makeRepo, Repo, readCheckout, readFiles } from '../../../../fixtures/index.ts';
import {
  abandoned,
  create,
  delivered,
  expectRoundTrip,
  makeSuperproject,
  provider,
} from '../../../../fixtures/worktrees.ts';

const at = (repo: { path: string }, path: string): Repo => new Repo(join(repo.path, path));

function collectGarbage(repo: Repo): void {
  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '-q', '--prune=now');
}

test("nested submodules are filled from the source's own objects, and its other branches are not the run's work", async () => {
  const repo = makeSuperproject();
  const lib = at(repo, 'lib');
  lib.git('branch', 'side', lib.git('commit-tree', '-m', 'side', '-p', 'HEAD', 'HEAD^{tree}'));

  await expectRoundTrip(repo);

  expect(lib.refs('refs/coppice')).toEqual([]);
});

test('edits, untracked files and commits in the submodules of the source are replayed', async () => {
  const repo = makeSuperproject();
  const [lib, deep] = [at(repo, 'lib'), at(repo, 'lib/deep')];
  lib.commit({ 'committed.txt': 'not in the superproject yet\n' });
  repo.write({ 'lib/lib.txt': 'edited\n', 'lib/new.txt': 'new\n', 'lib/deep/deep.txt': null });
  const before = [lib, deep].map(readCheckout);

  await expectRoundTrip(repo);

  expect([lib, deep].map(readCheckout)).toEqual(before);
  collectGarbage(lib);
  expect(lib.show(repo.rev('work:lib'), 'new.txt')).toBe('new\n');
});

test("what a run commits or leaves in submodules is reachable in the user's copies of them", async () => {
  const repo = makeSuperproject();
  const [lib, deep] = [at(repo, 'lib'), at(repo, 'lib/deep')];
  const before = readCheckout(repo);

  const outcome = await delivered(repo, 'work', (tree) => {
    at(tree, 'lib').commit({ 'committed.txt': 'c\n' });
    tree.write({ 'lib/loose.txt': 'l\n', 'lib/deep/deep.txt': 'edited\n', 'lib/build.log': 'ignored\n' });
  });

  for (const submodule of [lib, deep]) collectGarbage(submodule);
  const commit = repo.rev('work:lib');
  expect(lib.filesAt(commit)).toEqual(expect.arrayContaining(['committed.txt', 'loose.txt']));
  expect(deep.show(lib.rev(`${commit}:deep`), 'deep.txt')).toBe('edited\n');
  expect(outcome.warnings.join()).toContain('not pushed');
  expect(outcome.trash?.files).toEqual(['lib/build.log']);
  expect(readCheckout(repo)).toEqual(before);
});

test.each([
  ['left on a branch', (lib: Repo) => lib.git('branch', 'theirs')],
  ['left behind', () => {}],
])('a commit that the run %s in a submodule is saved', async (_name, mark) => {
  const repo = makeSuperproject();
  let commit = '';

  await delivered(repo, 'work', (tree) => {
    commit = at(tree, 'lib').commit({ 'x.txt': 'x\n' });
    mark(at(tree, 'lib'));
    at(tree, 'lib').git('checkout', '-q', 'HEAD~');
  });

  expect(at(repo, 'lib').git('for-each-ref', '--contains', commit)).toContain('refs/coppice/saved/');
});

test.each(['discard', 'a deleted folder'])('commits in a submodule survive %s', async (way) => {
  const repo = makeSuperproject();
  const worktree = await create(repo);
  const commit = at(worktree, 'lib').commit({ 'x.txt': 'x\n' });

  if (way === 'discard') await worktree.discard();
  else rmSync(worktree.path, { recursive: true });
  await provider().prune({ repo: repo.path });

  collectGarbage(at(repo, 'lib'));
  expect(at(repo, 'lib').show(commit, 'x.txt')).toBe('x\n');
  expect(repo.worktrees()).toEqual([]);
});

test('work in a submodule that the clone has no copy of keeps the worktree, and a discard keeps its repository', async () => {
  const repo = makeRepo();
  const worktree = await create(repo);
  inside(worktree).git('submodule', '-q', 'add', makeRepo().path, 'added');
  const commit = at(worktree, 'added').commit({ 'x.txt': 'x\n' });
  at(worktree, 'added').git('tag', 'v1');

  expect(await failureOf(worktree.finalize())).toMatchObject({ preservedPath: worktree.path, files: ['added'] });
  const { warnings } = await worktree.discard();

  const rescuer = makeRepo();
  rescuer.git('fetch', '-q', /Fetch them from (.*)\./.exec(warnings.join('\n'))?.[1] ?? '', 'HEAD');
  expect(rescuer.rev('FETCH_HEAD')).toBe(commit);
});

test('a submodule that the run only adds is delivered', async () => {
  const [repo, other] = [makeRepo(), makeRepo()];
  await delivered(repo, 'work', (tree) => tree.git('submodule', '-q', 'add', other.path, 'added'));
  expect(repo.rev('work:added')).toBe(other.rev('HEAD'));
});

test('a submodule that the source lacks is named, and is cloned only on request', async () => {
  const upstream = makeRepo();
  upstream.git('submodule', '-q', 'add', makeRepo().path, 'lib');
  upstream.commit();
  const repo = upstream.clone();

  const local = await create(repo, 'local');
  const fetched = await new WorktreeProvider({ config: { submodules: 'fetch' } }).create({ repo: repo.path });

  expect(local.warnings).toEqual([expect.stringMatching(/empty.*: lib\./)]);
  expect(inside(fetched).read('lib/a.txt')).toBe('a\n');
  inside(local).write({ 'lib/unseen.txt': 'git does not look here\n' });
  const { trash } = await local.finalize();
  expect(readFileSync(join(trash?.path ?? '', 'lib/unseen.txt'), 'utf8')).toContain('git does not');
  expect(await fetched.finalize()).toMatchObject({ branch: null, warnings: [] });
});

test('a run that was started from another keeps its submodules when the first one ends', async () => {
  const repo = makeSuperproject();
  const outer = await create(repo, 'outer');
  inside(outer).write({ 'lib/outer.txt': 'o\n' });
  const inner = await create(inside(outer), 'inner');
  await outer.finalize();

  inside(inner).write({ 'lib/inner.txt': 'i\n' });
  await inner.finalize();

  collectGarbage(at(repo, 'lib'));
  expect(at(repo, 'lib').filesAt(repo.rev('inner:lib'))).toEqual(expect.arrayContaining(['inner.txt', 'outer.txt']));
});

test('prune keeps work in a submodule, and its saved refs for as long as their branch exists', async () => {
  const repo = makeSuperproject();
  await abandoned(repo, 'clean');
  (await abandoned(repo, 'dirty')).write({ 'lib/deep/x.txt': 'x\n' });
  const prune = (options = {}) => provider().prune({ repo: repo.path, ...options });

  expect(await prune()).toMatchObject({ removed: [{ branch: 'clean' }], kept: [{ branch: 'dirty' }] });
  await prune({ olderThan: 0 });
  expect((await prune({ expireSaved: 0 })).saved).toMatchObject([{ branch: 'dirty' }, { branch: 'dirty' }]);
  repo.git('branch', '-D', 'dirty');
  await prune({ expireSaved: 0 });
  expect(at(repo, 'lib').refs('refs/coppice')).toEqual([]);
});

test('doctor relinks the submodules of a worktree whose clone was moved', async () => {
  const repo = makeSuperproject();
  const tree = (await abandoned(repo, 'work')).write({ 'lib/deep/x.txt': 'x\n' });
  const moved = new Repo(freshPath('moved'));
  renameSync(repo.path, moved.path);

  expect(await provider().doctor({ repo: moved.path, fix: true })).toMatchObject({ healthy: true });
  await provider().finalize('work', { repo: moved.path });

  const deep = at(moved, 'lib').rev(`${moved.rev('work:lib')}:deep`);
  expect(at(moved, 'lib/deep').show(deep, 'x.txt')).toBe('x\n');
  expect(existsSync(tree.path)).toBe(false);
});

test.each([
  ['git init', (tree: Repo) => tree.git('init', '-q', 'inner')],
  ['git clone', (tree: Repo) => tree.git('clone', '-q', makeRepo().path, 'inner')],
  ['a committed gitlink', (tree: Repo) => [tree.git('clone', '-q', makeRepo().path, 'inner'), tree.commit()]],
])('a repository that the run made by %s keeps the worktree', async (_name, make) => {
  const repo = makeRepo();
  const worktree = await create(repo);
  make(inside(worktree));
  const files = readFiles(inside(worktree).write({ 'inner/work.txt': 'w\n' }).path);

  expect(await failureOf(worktree.finalize())).toMatchObject({ code: 'FINALIZE_FAILED', files: ['inner/'] });
  expect(readFiles(worktree.path)).toEqual(files);

  const { trash } = await worktree.discard();
  expect(new Repo(join(trash?.path ?? '', 'inner')).status()).toContain('?? work.txt');
});

test('a repository that the run started in a tracked folder has its files delivered and its history in the trash', async () => {
  const repo = makeRepo();
  const { trash } = await delivered(repo, 'work', (tree) => {
    at(tree, 'src').git('init', '-q');
    at(tree, 'src').commit({ 'new.txt': 'n\n' }, 'inner history');
  });
  expect(repo.show('work', 'src/new.txt')).toBe('n\n');
  expect(new Repo(join(trash?.path ?? '', 'src')).git('log', '--format=%s')).toBe('inner history');
});

test('a folder or a submodule that the run replaced by a link to a repository leaves that repository alone', async () => {
  const [repo, outside] = [makeSuperproject(), makeRepo()];
  const before = readCheckout(outside);
  const { trash } = await delivered(repo, 'work', (tree) => {
    for (const path of ['src', 'lib']) symlinkSync(outside.path, tree.write({ [path]: null }).file(path));
  });
  expect([trash, readCheckout(outside)]).toEqual([null, before]);
  expect(['src', 'lib'].map((path) => repo.show('work', path))).toEqual([outside.path, outside.path]);
});
