import { chmodSync, existsSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { inside, makeRepo } from '../../../../fixtures/index.ts';

const FILES = { '.gitignore': 'cache\n', 'old/sub/a.txt': 'a\n', 'new/sub/b.txt': 'b\n' };
const create = (repo, options = {}) => new WorktreeProvider().create({ repo: repo.path, ...options });

test('a worktree whose own folder is read-only is delivered and removed', async () => {
  const repo = makeRepo(FILES);
  const worktree = await create(repo);
  inside(worktree).write({ 'work.txt': 'work' });
  chmodSync(worktree.path, 0o555);

  expect((await worktree.finalize()).branch).toBe(worktree.branch);
  expect(existsSync(worktree.path)).toBe(false);
});
