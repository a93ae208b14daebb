import { expect, test } from 'vitest';
import { failureOf, inside, makeRepo, type Repo } from '../../../../fixtures/index.ts';
import { create } from '../../../../fixtures/worktrees.ts';

function stashAndLoseFile(repo: Repo, checkout: Repo): void {
  checkout.write({ 'a.txt': 'stashed\n' }).git('stash', '-q');
  repo.write({ [`.git/objects/${repo.rev('stash:a.txt').replace(/^../, '$&/')}`]: null });
}

test('a damaged stash that is older than the run does not stop its ending', async () => {
  const repo = makeRepo();
  stashAndLoseFile(repo, repo);
  const worktree = await create(repo);
  inside(worktree).write({ x: 'x\n' });
  expect(await worktree.finalize()).toMatchObject({ branch: 'work' });
});

test("a damaged stash of the run's keeps the worktree, also below a newer one", async () => {
  const repo = makeRepo();
  const worktree = await create(repo);
  stashAndLoseFile(repo, inside(worktree));
  repo.write({ 'a.txt': 'newer\n' }).git('stash', '-q');
  expect(await failureOf(worktree.finalize())).toMatchObject({ code: 'FINALIZE_FAILED', preservedPath: worktree.path });
});

test.each(['main', '--detach'])(
  'a damaged stash that the user made later on %s does not stop the ending',
  async (place) => {
    const repo = makeRepo();
    const worktree = await create(repo);
    inside(worktree).write({ x: 'x\n' });
    repo.git('switch', '-q', place);
    stashAndLoseFile(repo, repo);
    expect(await worktree.finalize()).toMatchObject({ branch: 'work' });
  },
);

test('a damaged stash that the run made on another branch keeps the worktree', async () => {
  const repo = makeRepo();
  const worktree = await create(repo);
  inside(worktree).git('switch', '-qc', 'side');
  stashAndLoseFile(repo, inside(worktree));
  inside(worktree).git('switch', '-q', 'work');
  expect(await failureOf(worktree.finalize())).toMatchObject({ code: 'FINALIZE_FAILED', preservedPath: worktree.path });
});
