import { expect, test } from 'vitest';
import { makeRepo, Repo, readFiles } from '../../../../fixtures/index.ts';
import { create, makeSuperproject, untilSnapshotHolds } from '../../../../fixtures/worktrees.ts';

function startRepository(tree: Repo, path: string, { commit }: { commit: boolean }): void {
  tree.write({ [path]: null }).git('init', '-q', path);
  const nested = new Repo(tree.file(path)).write({ 'work.txt': 'w\n' });
  if (commit) nested.commit();
}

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
