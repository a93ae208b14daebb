import { readdirSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  checkpoint,
  finishRebase,
  listCheckpoints,
  readState,
  restore,
  stopInRebase,
  WORK,
  workOn,
} from '../../../../fixtures/checkpoints.ts';
import {
  Barrier,
  failureOf,
  inside,
  makeRepo,
  readCheckout,
  start,
  startLiveRun,
  startRun,
} from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { create, provider, released } from '../../../../fixtures/worktrees.ts';

const paths = ({ files }: { files: { path: string }[] }): string[] => files.map(({ path }) => path);

test('a turn that destroyed the one before is taken back, and so is that restore', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '*.log\n' }).write({ 'mine.txt': 'm\n' });
  const source = readCheckout(repo);
  const first = await startRun(repo);
  const { tree } = first;
  workOn(tree.write({ 'out.log': 'ignored\n' }));
  await first.writeSidecar('brief.md', 'brief');
  await first.writeSidecarBlock('a.txt', 'block');
  await first.release();
  const good = readState(tree);
  const second = await create(repo);
  tree.git('reset', '-q', '--hard', 'HEAD^');
  tree.write({ new: null, 'wrong.txt': 'w\n' });
  await second.writeSidecarBlock('a.txt', 'block');
  await second.release();
  const bad = readState(tree);

  expect(await restore(repo)).toMatchObject({ restored: { number: 1 }, saved: { number: 2 }, warnings: [] });
  expect(readState(tree)).toEqual(good);
  await restore(repo);
  expect(readState(tree)).toEqual(bad);
  await restore(repo, { to: 'work:1' });

  const outcome = await provider().finalize('work', { repo: repo.path });
  expect([paths(outcome), repo.show('work', 'a.txt'), readCheckout(repo)]).toEqual([WORK, 'by the run\n', source]);
});

test("it never rewrites files under another process's run", async () => {
  const repo = makeRepo();
  const live = await startLiveRun(repo, 'work', 'echo one > a.txt');
  const { runId } = await checkpoint(repo);
  const tree = inside({ path: await provider().path('work', { repo: repo.path }) }).write({ 'a.txt': 'two\n' });
  for (const options of [{}, { runId }]) expect((await failureOf(restore(repo, options))).code).toBe('WORKTREE_HELD');
  expect([tree.read('a.txt'), (await listCheckpoints(repo)).length]).toEqual(['two\n', 1]);
  live.barrier.open();
  await live.done;
});

test('a worktree that a create holds is restored while nothing runs in it, and stays held', async () => {
  const repo = makeRepo();
  const worktree = await create(repo, 'work', { detach: true });
  await checkpoint(repo, 'clean');
  inside(worktree).write({ 'a.txt': 'edited\n' });
  const barrier = new Barrier();
  const running = provider().exec('work', 'sh', ['-c', barrier.script], { repo: repo.path });
  await barrier.reached();
  expect((await failureOf(restore(repo))).code).toBe('WORKTREE_HELD');
  barrier.open();
  await running;

  expect((await failureOf(restore(repo, { runId: 'stale' }))).code).toBe('LEASE_LOST');
  expect(paths(await restore(repo, { to: 'clean' }))).toEqual(['a.txt']);
  expect((await failureOf(create(repo))).code).toBe('WORKTREE_HELD');
  expect(paths(await worktree.restore())).toEqual(['a.txt']);
  expect(paths(await worktree.finalize())).toEqual(['a.txt']);
  expect((await failureOf(worktree.restore())).code).toBe('WORKTREE_ENDED');
});

test('a restore leaves a rebase, and can go back into it after a gc', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  await run.checkpoint();
  stopInRebase(repo, run.tree);
  const stopped = readState(run.tree);

  expect((await run.restore()).saved.operation).toBe('rebase');
  expect(run.tree.git('status')).toBe('On branch work\nnothing to commit, working tree clean');
  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '-q', '--prune=now');
  await run.restore();

  expect(readState(run.tree)).toEqual(stopped);
  finishRebase(run.tree);
  expect(paths(await run.finalize())).toEqual(['a.txt', 'first.txt', 'last.txt']);
});

test('a detached HEAD comes back, and no other branch is moved', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.git('switch', '-q', '--detach');
  const detached = run.tree.commit({ 'detached.txt': 'd\n' });
  await run.checkpoint();
  run.tree.git('switch', '-qc', 'side');
  await run.checkpoint();
  const side = run.tree.commit({ 'side.txt': 's\n' });

  expect((await run.restore({ to: 2 })).warnings).toEqual([expect.stringContaining('side has moved')]);
  await run.restore({ to: 1 });
  expect([run.tree.rev('HEAD'), run.tree.git('branch', '--show-current'), repo.rev('side')]).toEqual([
    detached,
    '',
    side,
  ]);
  await run.restore({ to: 3 });
  expect(run.tree.git('branch', '--show-current')).toBe('side');
});

test('a checkpoint from before a sync or a delivery brings its own base, and none of its sidecars', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  const first = await startRun(repo);
  await first.writeSidecar('brief.md', 'brief');
  workOn(first.tree);
  await first.checkpoint();
  await first.release();
  repo.write({ 'main.txt': 'm\n' }).git('add', 'main.txt');
  repo.git('commit', '-qm', 'moves');
  await provider().finalize('work', { repo: repo.path });
  await provider().sync('work', { repo: repo.path });

  const second = await startRun(repo);
  await second.restore({ to: 1 });

  const outcome = await second.finalize();
  expect([paths(outcome), outcome.baseline]).toEqual([WORK, first.baseline]);
  expect(repo.git('log', '--name-only', 'work')).not.toContain('brief.md');
  expect(await provider().land('work', { repo: repo.path })).toMatchObject({ skipped: [] });
  expect(repo.filesAt('main')).toEqual(['a.txt', 'committed.txt', 'main.txt', 'new/file.txt', 'staged.txt']);
});

test('what no checkpoint would keep is not overwritten, and what git no longer ignores is named', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ '.env': 'old\n' });
  await run.checkpoint();
  run.tree.write({ '.gitignore': '.env\nbuild/\n', '.env': 'only copy\n', 'build/out': 'o\n' });

  expect(await failureOf(run.restore())).toMatchObject({ code: 'RESTORE_FAILED', files: ['.env'] });
  expect([run.tree.read('.env'), (await run.listCheckpoints()).length]).toEqual(['only copy\n', 1]);
  run.tree.write({ '.env': null });
  expect((await run.restore()).warnings).toEqual([expect.stringContaining('build/')]);
  expect(run.tree.read('build/out')).toBe('o\n');
  expect(paths(await run.restore())).toEqual(['.gitignore']);
  expect([run.tree.read('.env'), run.tree.read('build/out')]).toEqual(['old\n', 'o\n']);
  await run.restore({ to: 1 });
  expect(run.tree.status()).toEqual(['?? .env', '?? build/out']);
});

test('what the checkpoint ignores stays, although the run has deleted the rules', async () => {
  const repo = makeRepo({ '.gitignore': '.env\n', 'src/.gitignore': 'out/\n' });
  const run = await startRun(repo);
  run.tree.write({ '.env': 'key\n', 'src/out/built': 'b\n' });
  await run.checkpoint();
  run.tree.write({ '.gitignore': null, 'src/.gitignore': null, 'out/work': 'w\n' });
  const before = readState(run.tree);

  const { saved } = await run.restore();

  expect([run.tree.read('.env'), run.tree.read('src/out/built'), run.tree.status()]).toEqual(['key\n', 'b\n', []]);
  expect(repo.filesAt(saved.ref)).toEqual(['out/work']);
  await run.restore();
  expect(readState(run.tree)).toEqual(before);
});

test('an ignored file that the checkpoint tracks is in the way, since undoing would delete it', async () => {
  const run = await startRun(makeRepo({ '.env': 'key\n' }));
  await run.checkpoint();
  run.tree.write({ '.gitignore': '.env\n' }).git('rm', '-q', '--cached', '.env');
  expect(await failureOf(run.restore())).toMatchObject({ code: 'RESTORE_FAILED', files: ['.env'] });
});

test("a checkpoint of a pull request makes a later branch of that name a pull request's", async () => {
  const origin = new Origin({ 'a.txt': 'a\n' });
  origin.publish('refs/pull/1/head', { 'pr.txt': 'pr\n' });
  const repo = origin.clone();
  const review = await create(repo, 'work', { pr: 1 });
  await review.checkpoint();
  await review.discard();
  const later = await create(repo);
  const marks = () => readdirSync(repo.file('.git/coppice/untrusted'));
  expect(marks()).toEqual([]);

  await later.restore({ to: 1 });

  expect(marks()).toEqual([expect.stringMatching(/^work-/)]);
});

test('by default it takes no checkpoint of an earlier branch of that name', async () => {
  const repo = makeRepo();
  await released(repo, 'work', (tree) => tree.write({ 'old.txt': 'o\n' }));
  await (await create(repo)).discard();
  expect((await failureOf(restore(repo))).hint).toContain('--fork work:1');
  await released(repo, 'work', (tree) => tree.write({ 'new.txt': 'n\n' }));
  expect((await failureOf(restore(repo))).code).toBe('NO_CHECKPOINT');
  await provider().finalize('work', { repo: repo.path });
  const tree = await released(repo, 'work');

  for (const to of [undefined, 7, 'no such label'])
    expect((await failureOf(restore(repo, { to }))).code).toBe('NO_CHECKPOINT');
  await restore(repo, { to: (await listCheckpoints(repo))[0].commit });
  expect(tree.status()).toEqual(['?? old.txt']);
});

test('an attached handle checkpoints and restores its run, and each step is an event', async () => {
  const repo = makeRepo();
  const run = await startRun(repo, { detach: true });
  const events: string[] = [];
  const engine = new WorktreeProvider({ onEvent: ({ type }) => void events.push(type) });
  const attached = await engine.attach('work', { repo: repo.path, runId: run.runId });
  await run.writeSidecar('brief.md', 'brief');
  expect(repo.filesAt((await attached.checkpoint()).ref)).not.toContain('brief.md');
  run.tree.write({ 'a.txt': 'edited\n' });

  await attached.restore();

  expect([run.tree.status(), events]).toEqual([
    ['?? brief.md'],
    ['attached', 'checkpointed', 'checkpointed', 'restored'],
  ]);
  expect((await run.finalize()).branch).toBeNull();
});

test('checkpoints, restores and forks are whole beside a git gc that prunes at once', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const collector = start('sh', ['-c', 'while [ ! -e .git/stop ]; do git gc -q --prune=now; done'], { cwd: repo.path });
  for (const round of ['one', 'two', 'three']) {
    run.tree.write({ [`${round}/file.txt`]: round });
    await run.checkpoint({ label: round });
  }
  run.tree.write({ 'four.txt': 'four' });
  await run.restore({ to: 'one' });
  const fork = await startRun(repo, { branch: 'fork', fork: 'work:4' });
  repo.write({ '.git/stop': '' });
  await collector.done;

  expect([run.tree.status().length, fork.tree.status().length, repo.git('fsck', '--no-dangling')]).toEqual([1, 4, '']);
});
