import { expect, test } from 'vitest';
import { finishRebase, readState, stopInRebase, WORK, workOn } from '../../../../fixtures/checkpoints.ts';
import { apply, diff } from '../../../../fixtures/delivery.ts';
import { failureOf, findLitter, makeRepo, type Repo, readCheckout, startRun } from '../../../../fixtures/index.ts';
import { create, provider } from '../../../../fixtures/worktrees.ts';

const paths = ({ files }: { files: { path: string }[] }): string[] => files.map(({ path }) => path);
const fork = (repo: Repo, parent = 'work', branch = 'fork') => startRun(repo, { branch, fork: parent });

function moveMain(repo: Repo): void {
  repo.write({ 'main.txt': 'm\n' }).git('add', 'main.txt');
  repo.git('commit', '-qm', 'moves');
}

test.for(['live', 'released', 'delivered', 'checkpoint'] as const)(
  "a fork of a %s run has that run's work as its own, on the user's baseline",
  async (kind) => {
    const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
    const parent = await startRun(repo);
    workOn(parent.tree);
    const state = readState(parent.tree);
    const name = kind === 'checkpoint' ? (await parent.checkpoint()).id : 'work';
    if (kind !== 'live')
      await parent[({ released: 'release', delivered: 'finalize', checkpoint: 'discard' } as const)[kind]]();
    repo.write({ 'later.txt': 'not for the fork\n' });

    const child = await fork(repo, name);

    expect(child).toMatchObject({
      baseCommit: parent.baseCommit,
      baseline: parent.baseline,
      replayed: [],
      warnings: [],
    });
    expect(readState(child.tree)).toMatchObject(kind === 'delivered' ? { files: state.files, status: [] } : state);
    child.tree.write({ 'own.txt': 'own\n' });
    const all = [...WORK, 'own.txt'].sort();
    expect(paths(await diff(repo, 'fork'))).toEqual(all);
    const { runs } = await provider().status({ repo: repo.path });
    expect(runs.find(({ branch }) => branch === 'fork')?.files).toHaveLength(all.length);
    expect(await child.finalize()).toMatchObject({ files: all.map((path) => ({ path })), warnings: [] });
    if (kind !== 'checkpoint') expect(paths(await diff(repo))).toEqual(WORK);

    moveMain(repo);
    if (kind === 'live' || kind === 'delivered') await provider().sync('fork', { repo: repo.path });
    expect(await provider().land('fork', { repo: repo.path })).toMatchObject({ skipped: [] });
    expect(repo.changed(`${parent.baseline}^`, 'main')).toEqual([...all, 'main.txt'].sort());
    expect(repo.status()).toEqual(['?? later.txt', '?? mine.txt']);
  },
);

test('a fork that adds nothing still delivers, and neither it nor its parent pushes the baseline', async () => {
  const origin = makeRepo();
  const repo = origin.clone().write({ 'mine.txt': 'mine\n' });
  const parent = await startRun(repo);
  workOn(parent.tree);
  const before = readCheckout(parent.tree);
  const [child, grandchild] = [await fork(repo), await fork(repo, 'fork', 'next')];
  expect(readCheckout(parent.tree)).toEqual(before);

  for (const run of [child, parent]) {
    expect((await failureOf(run.finalize({ push: true }))).code).toBe('PUSH_FAILED');
    await run.finalize({ push: true, withoutBaseline: true });
    expect(origin.changed('main', run.branch)).toEqual(WORK);
  }
  expect(paths(await grandchild.finalize())).toEqual(WORK);
  await apply(repo, 'next');
  expect([repo.read('staged.txt'), repo.read('mine.txt')]).toEqual(['edited since\n', 'mine\n']);
});

test('a baseline that the parent squashed into its work is not pushed by a fork', async () => {
  const repo = makeRepo().clone().write({ 'mine.txt': 'mine\n' });
  const parent = await startRun(repo);
  parent.tree.git('reset', '-q', '--soft', 'main');
  parent.tree.commit({ 'work.txt': 'w\n' });
  const ofLive = await fork(repo);
  await parent.finalize();
  const ofDelivered = await fork(repo, 'work', 'next');
  await provider().discard('work', { repo: repo.path });

  for (const child of [ofLive, ofDelivered])
    expect((await failureOf(child.finalize({ push: true }))).code).toBe('PUSH_FAILED');
});

test("the parent's sidecars stay behind, what it merged is not work, and setup takes none of its files", async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.coppice.yaml': 'setup: echo made > by-setup.txt\n' });
  const parent = await startRun(repo.write({ 'mine.txt': 'mine\n' }));
  await parent.writeSidecar('brief.md', 'secret');
  await parent.writeSidecarBlock('AGENTS.md', 'secret');
  parent.tree.commit({ 'early.txt': 'e\n' });
  moveMain(repo);
  parent.tree.git('merge', '-q', '--no-edit', 'main');
  workOn(parent.tree);

  const outcome = await (await fork(repo)).finalize();

  expect([paths(outcome), outcome.warnings]).toEqual([[...WORK, 'early.txt'].sort(), []]);
  expect(repo.git('log', '-p', 'fork')).not.toContain('secret');
});

test('a fork of a run in mid-rebase finishes that rebase on its own branch', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  const parent = await startRun(repo);
  stopInRebase(repo, parent.tree);
  const tip = repo.rev('work');

  const child = await fork(repo);

  expect([readState(child.tree), child.warnings]).toEqual([
    readState(parent.tree),
    [expect.stringContaining('rebase')],
  ]);
  finishRebase(child.tree);
  expect(repo.rev('work')).toBe(tip);
  finishRebase(parent.tree);
  for (const run of [child, parent]) expect(paths(await run.finalize())).toEqual(['a.txt', 'first.txt', 'last.txt']);
});

test('a fork lands after its parent has, with only what it added', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  const parent = await startRun(repo);
  workOn(parent.tree);
  const child = await fork(repo);
  child.tree.write({ 'own.txt': 'own\n' });
  await child.finalize();
  await parent.finalize();

  expect(await provider().land(['work', 'fork'], { repo: repo.path })).toMatchObject({ skipped: [] });
  expect([repo.changed('main^', 'main'), repo.lines('log', '--format=%s', '--grep=by the parent')]).toEqual([
    ['own.txt'],
    ['by the parent'],
  ]);
});

test('a fork has what its parent staged after its last checkpoint', async () => {
  const repo = makeRepo();
  const parent = await startRun(repo);
  parent.tree.write({ 'new.txt': 'n\n' });
  await parent.checkpoint();
  parent.tree.git('add', 'new.txt');

  expect((await startRun(repo, { branch: 'fork', fork: parent.branch })).tree.status()).toEqual(['A  new.txt']);
});

test('a fork of a detached HEAD is on its branch', async () => {
  const repo = makeRepo();
  const parent = await startRun(repo);
  parent.tree.git('switch', '-q', '--detach');
  workOn(parent.tree);

  const child = await fork(repo);

  expect([readState(child.tree), child.tree.git('branch', '--show-current')]).toEqual([readState(parent.tree), 'fork']);
  expect(paths(await child.finalize())).toEqual(WORK);
});

test('a fork that cannot be made leaves nothing', async () => {
  const repo = makeRepo();
  const parent = await startRun(repo);
  workOn(parent.tree);
  await parent.release();
  const codeOf = async (options: object, branch = 'fork') => (await failureOf(create(repo, branch, options))).code;

  expect([
    await codeOf({ fork: 'main' }),
    await codeOf({ fork: 'wrok' }),
    await codeOf({ fork: 'work:9' }),
    await codeOf({ fork: 'work', from: 'main' }),
    await codeOf({ fork: '' }),
    await codeOf({ fork: 'work' }, 'work'),
    await codeOf({ fork: 'work', ifExists: 'fresh' }, 'work'),
    await codeOf({ fork: 'work:9', ifExists: 'fresh' }, 'work'),
  ]).toEqual([
    'INVALID_REF',
    'INVALID_REF',
    'NO_CHECKPOINT',
    'INVALID_ARGUMENT',
    'INVALID_ARGUMENT',
    'BRANCH_EXISTS',
    'INVALID_ARGUMENT',
    'NO_CHECKPOINT',
  ]);
  repo.write({ '.coppice.yaml': 'setup: exit 1\n' });
  expect(await codeOf({ fork: 'work' })).toBe('SETUP_FAILED');
  await provider().finalize('work', { repo: repo.path });
  expect(findLitter(repo)).toEqual(['work']);
});
