import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import { coppice, makeRepo } from '../../../../fixtures/index.ts';
import { prune } from '../../../../fixtures/prune.ts';

async function withTrash() {
  const repo = makeRepo({ '.gitignore': '*.log\n' });
  const { trash } = await deliver(repo, { 'out.log': 'o', 'a.txt': 'a' });
  return { repo, path: trash.path };
}

test("prune shows the clone's trash, and empties it on request without touching another clone's", async () => {
  const [{ repo, path }, other] = [await withTrash(), await withTrash()];

  expect((await prune(repo)).trash).toMatchObject([{ path, files: ['out.log'], branch: 'work', repo: repo.path }]);
  await prune(repo, { emptyTrash: true, dryRun: true });
  expect(existsSync(path)).toBe(true);
  expect(await prune(repo, { emptyTrash: true })).toMatchObject({ removed: [{ kind: 'trash' }], trash: [] });
  expect([path, other.path].map(existsSync)).toEqual([false, true]);
  await coppice(repo, 'prune', '--all', '--empty-trash');
  expect(existsSync(other.path)).toBe(false);
});

test('under --all, each branch is named with its repository', async () => {
  const repos = [(await withTrash()).repo, (await withTrash()).repo];

  const { kept } = await prune(repos[0], { all: true, merged: true });

  expect(kept.map(({ branch, repo }) => [branch, repo]).sort()).toEqual(repos.map(({ path }) => ['work', path]).sort());
  expect((await coppice(repos[0], 'prune', '--all', '--merged')).stdout.match(/^ACTION/gm)).toHaveLength(2);
});
