// What git does not show, or will not track.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failureOf, freshPath, inside, makeRepo, Repo, readFiles } from '../../fixtures/index.ts';
import { create, delivered, makeSuperproject, untilSnapshotHolds } from './helpers.ts';

const foldsCase = (repo: Repo) => existsSync(repo.file('A.TXT'));

function startRepository(tree: Repo, path: string, { commit }: { commit: boolean }): void {
  tree.write({ [path]: null }).git('init', '-q', path);
  const nested = new Repo(tree.file(path)).write({ 'work.txt': 'w\n' });
  if (commit) nested.commit();
}

test.each([
  ['in a new folder with other files', { 'fixture/.git/config': 'c', 'fixture/file': 'f' }, 'fixture/.git'],
  ['alone, deep in new folders', { 'src/one/two/.git/config': 'c' }, 'src/one/two/.git'],
  ['that is a plain file', { 'fixture/.git': 'c' }, 'fixture/.git'],
  ['in other letters', { 'fixture/git~1/config': 'c' }, 'fixture/git~1/config'],
])('a .git %s, which is no repository, goes to the trash', async (_where, files, path) => {
  const { trash } = await delivered(makeRepo(), 'work', (tree) => tree.write(files));

  expect(trash?.files).toEqual([path]);
  expect(readFileSync(join(trash?.path ?? '', Object.keys(files)[0] ?? ''), 'utf8')).toBe('c');
});

test.each([true, false])("a repository in a tracked file's place is named and kept (commit: %s)", async (commit) => {
  const repo = makeRepo();
  const worktree = await create(repo);
  startRepository(inside(worktree), 'a.txt', { commit });

  expect(await failureOf(worktree.finalize())).toMatchObject({ code: 'FINALIZE_FAILED', files: ['a.txt/'] });
  expect(repo.rev('work')).toBe(worktree.baseCommit);

  const { trash } = await (await create(repo)).discard();
  expect(readFileSync(join(trash?.path ?? '', 'a.txt/work.txt'), 'utf8')).toBe('w\n');
});

test("a pipe in a tracked file's place counts as its deletion", async () => {
  const toPipe = (tree: Repo) => execFileSync('mkfifo', [tree.write({ 'a.txt': null }).file('a.txt')]);

  expect((await delivered(makeRepo(), 'work', toPipe)).files).toEqual([{ path: 'a.txt', status: 'deleted' }]);
});

test('core.ignoreCase hides nothing on a disk that tells case', async ({ skip }) => {
  const repo = makeRepo();
  skip(foldsCase(repo));
  repo.git('config', 'core.ignoreCase', 'true');
  repo.write({ 'A.txt': 'mine\n' });

  const { files, baseCommit } = await delivered(repo, 'work', (tree) => tree.write({ 'src/B.txt': 'run\n' }));

  expect([repo.changed('main', baseCommit), files]).toEqual([['A.txt'], [{ path: 'src/B.txt', status: 'added' }]]);
});

test.each([
  [
    "a repository in a tracked file's place",
    'a.txt/',
    (repo: Repo) => startRepository(repo, 'a.txt', { commit: true }),
  ],
  ['one with no commit', 'a.txt/', (repo: Repo) => startRepository(repo, 'a.txt', { commit: false })],
  ['a name that git refuses', 'git~1/x', (repo: Repo) => repo.write({ 'git~1/x': 'x' })],
])('%s is not replayed, and each create says so', async (_what, path, change) => {
  const repo = makeRepo();
  await untilSnapshotHolds(repo);
  change(repo);
  const others = Object.entries(readFiles(repo.path)).filter(([file]) => !file.startsWith(path));

  for (const branch of ['one', 'two']) {
    const worktree = await create(repo, branch);
    expect(worktree.warnings).toEqual([expect.stringContaining(path)]);
    expect(readFiles(worktree.path)).toEqual(Object.fromEntries(others));
  }
});

test("a submodule's folder that the user deleted is gone for the run", async () => {
  const repo = makeSuperproject().write({ lib: null });

  expect(readFiles((await create(repo)).path)).toEqual(readFiles(repo.path));
});

test('a file in the folder of a submodule that is not initialized is named', async () => {
  const repo = makeSuperproject();
  repo.git('submodule', '-q', 'deinit', '--force', 'lib');
  repo.write({ 'lib/mine': 'm' });

  expect((await create(repo)).warnings).toContain('Not replayed, because git cannot track it: lib/mine.');
});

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
