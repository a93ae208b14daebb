// What git does not show, or will not track.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failureOf, inside, makeRepo, Repo } from '../../../../fixtures/index.ts';
import { create, delivered } from '../../../../fixtures/worktrees.ts';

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
