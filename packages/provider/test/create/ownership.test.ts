import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  Barrier,
  failureOf,
  findLitter,
  freshPath,
  inside,
  killAll,
  makeRepo,
  startCoppice,
  startRun,
  testHome,
} from '../../../../fixtures/index.ts';

test("two clones of one remote get different worktrees, and neither adopts the other's", async () => {
  const remote = makeRepo();
  const [one, two] = [remote.clone(), remote.clone()];
  const first = await startRun(one);
  first.tree.write({ 'one.txt': '1\n' });
  await first.release();

  const second = await startRun(two);

  expect(second.adopted).toBe(false);
  expect(second.tree.status()).toEqual([]);
  expect(dirname(second.path)).not.toBe(dirname(first.path));
  expect(second.path).toMatch(new RegExp(`^${testHome().coppiceHome}/worktrees/repo-[0-9a-f]+/work-[0-9a-f]+$`));
  expect([one.worktrees(), two.worktrees()]).toEqual([[first.path], [second.path]]);
  expect((await failureOf(new WorktreeProvider().adopt(first.path, { repo: two.path }))).code).toBe('NOT_A_WORKTREE');
});

test("a copy of a clone neither adopts nor deletes the original's worktree", async () => {
  const original = makeRepo();
  const first = await startRun(original);
  first.tree.write({ 'one.txt': '1\n' });
  await first.release();
  const copy = inside({ path: freshPath('repo') });
  cpSync(original.path, copy.path, { recursive: true });

  const second = await startRun(copy);
  await second.discard();

  expect(second.path).not.toBe(first.path);
  expect((await startRun(original)).tree.status()).toEqual(['?? one.txt']);
});

test('a subfolder, a symlink to the clone and a linked worktree are the same source', async () => {
  const repo = makeRepo();
  const [link, linked] = [freshPath(), freshPath()];
  symlinkSync(repo.path, link);
  repo.git('worktree', 'add', '-q', '--detach', linked);
  await startRun(repo);

  for (const path of [repo.file('src'), link, linked])
    expect((await failureOf(startRun({ path }))).code).toBe('WORKTREE_HELD');
});

test('names that look alike get different folders, and removing one leaves the others', async () => {
  const repo = makeRepo();
  const long = 'a-very-long-name-that-is-shared-'.repeat(4);
  // Git itself cannot keep names that differ in case alone on a file system that folds it.
  const cases = existsSync(repo.file('A.TXT')) ? [] : ['Fix', 'fix'];
  const runs = await Promise.all(
    ['feat/a', 'feat-a', `${long}1`, `${long}2`, '修正', '変更', ...cases].map((branch) => startRun(repo, { branch })),
  );

  expect(new Set(runs.map(({ path }) => path.toLowerCase())).size).toBe(runs.length);
  await runs[0].discard();
  expect(runs.map(({ path }) => existsSync(path))).toEqual(runs.map((_, at) => at > 0));
});

test('a run with no branch gets one named after its random id', async () => {
  const run = await startRun(makeRepo(), { branch: undefined });

  expect(run.runId).toMatch(/^[a-z0-9]{10}$/);
  expect(run.tree.git('symbolic-ref', 'HEAD')).toBe(`refs/heads/coppice/${run.runId}`);
});

test('a released worktree is adopted as it is, with a warning if the source is dirty', async () => {
  const repo = makeRepo().write({ 'a.txt': 'first\n' });
  const first = await startRun(repo);
  first.tree.commit({ 'one.txt': '1\n' });
  first.tree.write({ 'two.txt': '2\n' });
  await first.release();
  repo.write({ 'a.txt': 'second\n' });

  const second = await startRun(repo);

  expect(second).toMatchObject({ adopted: true, path: first.path, baseCommit: first.baseCommit, sourceDirty: true });
  expect(second.runId).not.toBe(first.runId);
  expect(second.warnings).toEqual([expect.stringContaining('was not replayed')]);
  expect(second.tree.read('a.txt')).toBe('first\n');
  expect((await second.finalize()).files.map(({ path }) => path)).toEqual(['one.txt', 'two.txt']);
});

test('a worktree that the user moved with git is adopted where it is', async () => {
  const repo = makeRepo();
  const first = await startRun(repo);
  first.tree.write({ 'one.txt': '1\n' });
  await first.release();
  const moved = freshPath();
  repo.git('worktree', 'move', first.path, moved);
  await (await startRun(repo, { branch: 'other' })).discard();

  const second = await startRun(repo);

  expect(second.path).toBe(moved);
  expect((await second.finalize()).files).toEqual([{ path: 'one.txt', status: 'added' }]);
});

test.each(['finalize', 'discard'])(
  'an existing branch is continued, and %s neither resets nor drops it',
  async (ending) => {
    const repo = makeRepo();
    repo.git('switch', '-qc', 'work');
    const tip = repo.commit({ 'unique.txt': 'unique\n' });
    repo.git('switch', '-q', 'main');

    const run = await startRun(repo, { from: 'main' });
    expect(run.baseCommit).toBe(tip);
    expect(run.warnings).toEqual([expect.stringContaining('not started from main')]);
    await run[ending]();

    expect(repo.rev('work')).toBe(tip);
  },
);

test('a create that is rolled back leaves an existing branch as it was', async () => {
  const repo = makeRepo();
  repo.git('branch', 'work');
  const cancel = new AbortController();

  const error = await failureOf(
    startRun(repo, { signal: cancel.signal, onProgress: ({ step }) => step === 'checkout' && cancel.abort() }),
  );

  expect(error.code).toBe('CANCELLED');
  expect(findLitter(repo)).toEqual(['work']);
});

test('a delivered branch is continued with its baseline found again, also in another clone', async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n' });
  const first = await startRun(repo);
  first.tree.write({ 'one.txt': '1\n' });
  await first.finalize();
  const other = repo.clone();
  other.git('branch', 'work', 'origin/work');

  for (const clone of [repo, other])
    expect(await startRun(clone)).toMatchObject({
      baseCommit: first.baseCommit,
      baseline: first.baseCommit,
      adopted: false,
    });
});

test('a branch that the user has checked out, or is rebasing, is BRANCH_IN_USE', async () => {
  const repo = makeRepo();
  const linked = inside({ path: freshPath() });
  repo.git('worktree', 'add', '-q', '-b', 'work', linked.path);
  linked.commit({ 'x.txt': 'x\n' });

  expect(await failureOf(startRun(repo, { branch: 'main' }))).toMatchObject({ code: 'BRANCH_IN_USE', path: repo.path });
  expect(await failureOf(startRun(repo))).toMatchObject({ code: 'BRANCH_IN_USE', path: linked.path });
  linked.tryGit('rebase', '--exec', 'false', 'main');
  expect(await failureOf(startRun(repo))).toMatchObject({ code: 'BRANCH_IN_USE', path: linked.path });
});

test('a folder with content and no owner is refused and left alone, and an empty one is taken', async () => {
  const repo = makeRepo();
  const { path, discard } = await startRun(repo);
  await discard();
  const folder = inside({ path }).write({ 'mine.txt': 'mine\n' });

  expect(await failureOf(startRun(repo))).toMatchObject({ code: 'PATH_OCCUPIED', path });
  expect(folder.read('mine.txt')).toBe('mine\n');
  expect(findLitter(repo)).toEqual([path]);

  folder.write({ 'mine.txt': null });
  expect((await startRun(repo)).path).toBe(path);
});

test("the next create clears Coppice's registrations whose folder is gone, and never the user's", async () => {
  const repo = makeRepo();
  const unplugged = freshPath();
  repo.git('worktree', 'add', '-q', '--detach', unplugged);
  renameSync(unplugged, `${unplugged}.away`);
  const gone = await startRun(repo, { branch: 'gone' });
  await gone.release();
  rmSync(gone.path, { recursive: true });

  const run = await startRun(repo);

  expect(repo.worktrees().toSorted()).toEqual([unplugged, run.path].toSorted());
  expect(repo.branches()).toEqual(['main', 'work']);
});

test('clearing a registration first saves its detached HEAD and what it had staged', async () => {
  const repo = makeRepo();
  const gone = await startRun(repo, { branch: 'gone' });
  gone.tree.git('switch', '-q', '--detach');
  const commit = gone.tree.commit({ 'lost.txt': 'lost\n' });
  gone.tree.write({ 'staged.txt': 'staged\n' }).git('add', '.');
  rmSync(gone.path, { recursive: true });

  const { warnings } = await startRun(repo);

  const [ref] = repo.refs('refs/coppice/saved');
  expect(repo.rev(`${ref}^`)).toBe(commit);
  expect(repo.show(ref, 'staged.txt')).toBe('staged\n');
  expect(warnings).toEqual([expect.stringContaining(ref)]);
  expect((await failureOf(gone.finalize())).code).toBe('LEASE_LOST');
});

test('destroy refuses whatever is not a worktree of Coppice, even with force', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  await run.release();
  const [plain, foreign] = [freshPath(), freshPath()];
  mkdirSync(plain);
  repo.git('worktree', 'add', '-q', '--detach', foreign);

  for (const path of [plain, foreign, repo.path, dirname(run.path), join(run.path, 'src')]) {
    expect((await failureOf(new WorktreeProvider().destroy(path, { repo: repo.path, force: true }))).code).toBe(
      'NOT_A_WORKTREE',
    );
    expect(existsSync(path)).toBe(true);
  }
});

test('a worktree whose .git was replaced is kept, and neither adopted nor deleted', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ '.git': null, 'new.txt': 'new\n' }).git('init', '-q');

  expect(await failureOf(run.finalize())).toMatchObject({ code: 'FINALIZE_FAILED', preservedPath: run.path });
  expect((await failureOf(startRun(repo))).code).toBe('WORKTREE_BROKEN');
  expect((await failureOf(new WorktreeProvider().destroy('work', { repo: repo.path, force: true }))).code).toBe(
    'WORKTREE_BROKEN',
  );
  expect(run.tree.read('new.txt')).toBe('new\n');
});

test.each(['create', 'finalize'])(
  'a worktree that was cut off in its checkout is never passed to the next %s',
  async (next) => {
    const repo = makeRepo({ '.gitattributes': 'm.txt filter=stall\n', 'a.txt': 'a\n', 'm.txt': 'm\n', 'z.txt': 'z\n' });
    const barrier = new Barrier();
    repo.git('config', 'filter.stall.smudge', `${barrier.script}; cat`);
    const first = startCoppice(repo, ['create', '--branch', 'work']);
    await barrier.reached();
    await killAll(first.pid);
    repo.git('config', '--unset', 'filter.stall.smudge');

    if (next === 'create') {
      const run = await startRun(repo);
      expect(run.adopted).toBe(false);
      expect(run.tree.status()).toEqual([]);
      await run.finalize();
    } else {
      expect((await failureOf(new WorktreeProvider().finalize('work', { repo: repo.path }))).code).toBe(
        'WORKTREE_MISSING',
      );
    }
    expect(findLitter(repo)).toEqual([]);
  },
);
