/** @module-tag disk */
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { abandonRun, Barrier, findLitter, makeRepo, readCheckout, startAgent } from '../../../../fixtures/index.ts';

const CONTENDERS = 32;

/** Every contender has tried before any winner lets go. */
async function race(repo, branches) {
  const [start, end] = [new Barrier(), new Barrier()];
  const contenders = branches.map((branch) => startAgent('contender', [repo.path, branch, start.path, end.path]));
  await start.reached(branches.length);
  start.open();
  await end.reached(branches.length);
  end.open();
  return Promise.all(contenders.map(async ({ done }) => JSON.parse((await done).stdout)));
}

function onlyWinner(results) {
  expect(results.filter(({ won }) => !won).map(({ code }) => code)).toEqual(
    Array(CONTENDERS - 1).fill('WORKTREE_HELD'),
  );
  return results.find(({ won }) => won);
}

test('of 32 processes that race for a fresh branch exactly one wins, and its file survives', async () => {
  const repo = makeRepo();

  const winner = onlyWinner(await race(repo, Array(CONTENDERS).fill('work')));

  expect(repo.changed('main', 'work')).toEqual([winner.file]);
  expect(findLitter(repo)).toEqual(['work']);
});

test("of 32 processes that find the same dead holder exactly one wins, and both runs' files survive", async () => {
  const repo = makeRepo();
  await abandonRun(repo, 'work', 'echo old > old.txt');

  const winner = onlyWinner(await race(repo, Array(CONTENDERS).fill('work')));

  expect(winner.adopted).toBe(true);
  expect(repo.changed('main', 'work')).toEqual([winner.file, 'old.txt']);
});

test('32 processes on different branches of one dirty clone all succeed', async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n', 'new.txt': 'new\n' });
  const before = readCheckout(repo);
  const branches = Array.from({ length: CONTENDERS }, (_, at) => `task/${at}`);

  const results = await race(repo, branches);

  expect(results.map(({ branch }) => branch)).toEqual(branches);
  for (const { branch, baseCommit, file } of results) {
    expect(repo.changed('main', baseCommit)).toEqual(['a.txt', 'new.txt']);
    expect(repo.changed(baseCommit, branch)).toEqual([file]);
  }
  expect(readCheckout(repo)).toEqual(before);
  expect(findLitter(repo)).toEqual(branches.toSorted());
});

test('of 32 create() calls in one process exactly one wins', async () => {
  const repo = makeRepo();
  const create = () => new WorktreeProvider().create({ repo: repo.path, branch: 'work' });

  const results = await Promise.all(
    Array.from({ length: CONTENDERS }, () =>
      create().then(
        (worktree) => ({ won: true, worktree }),
        (error) => error,
      ),
    ),
  );

  expect((await onlyWinner(results).worktree.finalize()).branch).toBeNull();
});

test('parallel creates from a remote branch write no shared config and track nothing', async () => {
  const repo = makeRepo().clone();
  const before = readCheckout(repo);
  const provider = new WorktreeProvider();

  const worktrees = await Promise.all(
    Array.from({ length: 12 }, (_, at) => provider.create({ repo: repo.path, branch: `b${at}`, from: 'origin/main' })),
  );

  expect(readCheckout(repo)).toEqual(before);
  expect(repo.lines('for-each-ref', '--format=%(upstream)', 'refs/heads')).toEqual(['refs/remotes/origin/main']);
  await Promise.all(worktrees.map((worktree) => worktree.discard()));
});

test('creates, removals and lists run beside each other without failing', async () => {
  const repo = makeRepo();
  const provider = new WorktreeProvider();
  const cycle = async (lane) => {
    for (let round = 0; round < 3; round++) {
      const worktree = await provider.create({ repo: repo.path, branch: `lane-${lane}` });
      expect((await provider.list({ repo: repo.path })).map(({ state }) => state)).not.toContain('foreign');
      expect((await worktree.finalize()).branch).toBeNull();
    }
  };

  await Promise.all(Array.from({ length: 8 }, (_, lane) => cycle(lane)));

  expect(findLitter(repo)).toEqual([]);
});
