import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { failureOf, findLitter, inside, makeRepo, readFiles, until } from '../fixtures/index.ts';

/** Returns what a run sees, and whether a new snapshot was taken for it. */
async function replay(repo) {
  let snapshots = 0;
  const logger = { info() {}, warn() {}, debug: ({ args }) => args?.[0] === 'stash' && snapshots++ };
  const worktree = await new WorktreeProvider({ logger, config: { pool: { size: 0 } } }).create({ repo: repo.path });
  const files = readFiles(worktree.path);
  expect([repo.rev(worktree.branch), inside(worktree).status()]).toEqual([worktree.baseCommit, []]);
  await worktree.discard();
  return { files, snapshots };
}

async function rememberedSource() {
  const repo = makeRepo({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' }).write({
    'a.txt': 'A\n',
    'c.txt': null,
    'new.txt': 'n\n',
  });
  // A snapshot of files that have only just changed is not remembered.
  await until(async () => (await replay(repo)) && existsSync(repo.file('.git/coppice/snapshot.json')));
  return repo;
}

test('a source that has not changed is captured once', async () => {
  const repo = await rememberedSource();

  expect(await replay(repo)).toEqual({ files: readFiles(repo.path), snapshots: 0 });
});

test.each([
  ['a same-size edit of a changed file', (repo) => repo.write({ 'a.txt': 'Z\n' })],
  ['a same-size edit of an untracked file', (repo) => repo.write({ 'new.txt': 'z\n' })],
  ['an edit of a clean file', (repo) => repo.write({ 'b.txt': 'z\n' })],
  ['an edit that was taken back', (repo) => repo.write({ 'a.txt': 'a\n' })],
  ['a deleted file that is back', (repo) => repo.write({ 'c.txt': 'c\n' })],
  ['a new untracked file', (repo) => repo.write({ 'deep/other.txt': 'o\n' })],
  ['a mode change', (repo) => chmodSync(repo.file('new.txt'), 0o755)],
  ['a commit', (repo) => repo.commit({ 'b.txt': 'z\n' })],
  ['a hidden edit', (repo) => repo.write({ 'b.txt': 'z\n' }).git('update-index', '--assume-unchanged', 'b.txt')],
  ['the pruning of its objects', (repo) => repo.git('gc', '-q', '--prune=now')],
])('the next run sees the source after %s', async (_what, change) => {
  const repo = await rememberedSource();

  change(repo);

  expect(await replay(repo)).toEqual({ files: readFiles(repo.path), snapshots: 1 });
});

test('a file that has become ignored is no longer replayed', async () => {
  const repo = await rememberedSource();

  repo.write({ '.git/info/exclude': 'new.txt\n' });

  expect(Object.keys((await replay(repo)).files)).toEqual(['a.txt', 'b.txt']);
});

test('a source that can no longer be replayed leaves no branch at the remembered snapshot', async () => {
  const repo = await rememberedSource();
  symlinkSync('../outside', repo.file('link'));

  expect((await failureOf(replay(repo))).code).toBe('REPLAY_FAILED');
  expect(findLitter(repo)).toEqual([]);
});
