import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { failureOf, inside, makeRepo, testHome } from '../../../../fixtures/index.ts';
import { create, provider } from '../../../../fixtures/worktrees.ts';

test('a held worktree that is out of sight keeps its lease and its registration', async () => {
  const repo = makeRepo();
  const worktree = await create(repo, 'work', { detach: true });
  inside(worktree).write({ 'new.txt': 'n\n' });
  // Another container has a home of its own at the same path.
  const home = testHome().coppiceHome;
  renameSync(home, `${home}.away`);
  mkdirSync(dirname(worktree.path), { recursive: true });

  await (await create(repo, 'other')).discard();
  expect((await failureOf(create(repo, 'work'))).code).toBe('WORKTREE_HELD');
  expect((await failureOf(provider().finalize('work', { repo: repo.path }))).message).toContain('cannot be seen');
  expect((await provider().prune({ repo: repo.path })).kept).toMatchObject([
    { reason: expect.stringMatching(/^held by/) },
  ]);

  rmSync(home, { recursive: true });
  renameSync(`${home}.away`, home);
  expect((await provider().finalize('work', { repo: repo.path })).files).toMatchObject([{ path: 'new.txt' }]);
});
