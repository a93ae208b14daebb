import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, listDelivered } from '../../../../fixtures/delivery.ts';
import { failureOf, makeRepo } from '../../../../fixtures/index.ts';

const discard = (repo, branch = 'work') => new WorktreeProvider().discard(branch, { repo: repo.path });

test('discard deletes a delivered branch and saves its work', async () => {
  const repo = makeRepo();
  const { commit } = await deliver(repo, { x: 'x' });

  const { branchDeleted, savedRef } = await discard(repo);

  expect([branchDeleted, repo.rev(savedRef ?? ''), repo.branches()]).toEqual([true, commit, ['main']]);
  expect(await listDelivered(repo)).toEqual([]);
});

test("discard never deletes the user's own branch, or one that is checked out", async () => {
  const repo = makeRepo();
  repo.git('branch', 'theirs');
  for (const branch of ['theirs', 'remade', 'current']) await deliver(repo, { x: 'x' }, { branch });
  repo.git('branch', '-D', 'remade');
  repo.git('branch', 'remade');
  repo.git('switch', '-q', 'current');

  expect(await discard(repo, 'theirs')).toMatchObject({ branchDeleted: false });
  expect(await discard(repo, 'remade')).toMatchObject({ branchDeleted: false });
  expect(await failureOf(discard(repo, 'current'))).toMatchObject({ code: 'BRANCH_IN_USE' });
  expect(await failureOf(discard(repo, 'main'))).toMatchObject({ code: 'NOT_A_WORKTREE' });
  expect(repo.branches()).toEqual(['current', 'main', 'remade', 'theirs']);
});
