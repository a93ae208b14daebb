import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { finishRebase, readState, stopInRebase, WORK } from '../../../../fixtures/checkpoints.ts';
import { failureOf, findLitter, startRun } from '../../../../fixtures/index.ts';
import { fences, publishedRun, takeOver } from '../../../../fixtures/moving.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { HAS_SANDBOX } from '../../../../fixtures/sandbox.ts';
import { provider } from '../../../../fixtures/worktrees.ts';

test('a run goes on in another clone as it was, and its old holder can push nothing more', async () => {
  const { origin, a, b, run } = await publishedRun();
  const state = readState(run.tree);
  b.commit({ 'other.txt': 'only in b\n' });
  b.write({ 'mine.txt': 'not for the run\n' });

  const moved = await takeOver(b);

  expect(readState(moved.tree)).toEqual(state);
  const takenOver = { label: 'step 1', number: 1, remote: 'origin', runId: run.runId };
  expect(moved.toJSON()).toMatchObject({ baseCommit: run.baseCommit, takenOver, warnings: [] });
  expect((await provider().attach('work', { repo: b.path, runId: moved.runId })).takenOver).toEqual(moved.takenOver);
  expect(await failureOf(run.checkpoint({ push: true }))).toMatchObject({ code: 'LEASE_LOST', remote: 'origin' });
  run.tree.write({ 'late.txt': 'late\n' });
  expect((await failureOf(run.finalize({ push: true }))).code).toBe('LEASE_LOST');
  expect([a.show('work', 'late.txt'), origin.bare.branches()]).toEqual(['late\n', ['main']]);

  const outcome = await moved.finalize({ push: true });
  expect(outcome).toMatchObject({ pushedTo: 'origin', files: WORK.map((path) => ({ path })), warnings: [] });
  expect([origin.bare.rev('work'), fences(origin)]).toEqual([outcome.commit, []]);
  expect(findLitter(b).filter((item) => !/^work$|checkpoints/.test(item))).toEqual([]);

  // With the branch gone too, only the fence stands in the way.
  origin.bare.git('branch', '-D', 'work');
  expect((await failureOf(provider().finalize('work', { repo: a.path, push: true }))).code).toBe('LEASE_LOST');
  expect((await failureOf(takeOver(b))).code).toBe('NOT_PUBLISHED');
  expect(origin.bare.branches()).toEqual(['main']);
});

test('a clone that takes its run back saves its late work, and mixes none of it in', async () => {
  const { origin, a, b, run } = await publishedRun();
  const moved = await takeOver(b);
  moved.tree.write({ 'by-b.txt': 'b\n' });
  await moved.checkpoint({ label: 'step 2', push: true });
  run.tree.commit({ 'late-commit.txt': 'late\n' });
  run.tree.write({ 'late.txt': 'late\n' });

  const back = await takeOver(a);

  expect([readState(back.tree), back.takenOver?.label]).toEqual([readState(moved.tree), 'step 2']);
  back.tree.write({ 'wrong.txt': 'w\n' });
  expect((await back.restore()).restored.id).toBe(back.takenOver?.id);
  const saved = /git branch \S+ (refs\S+discarded-\w+)/.exec(back.warnings.join())?.[1] ?? 'nothing was saved';
  expect(a.filesAt(saved)).toEqual(expect.arrayContaining(['late-commit.txt', 'late.txt']));
  for (const old of [run, moved]) expect((await failureOf(old.checkpoint({ push: true }))).code).toBe('LEASE_LOST');
  await back.finalize({ push: true });
  expect(origin.bare.changed('main', 'work')).toEqual([...WORK, 'by-b.txt'].sort());
});

test('a stopped rebase can be continued in the other clone', async () => {
  const origin = new Origin();
  const a = origin.clone();
  const run = await startRun(a);
  stopInRebase(a, run.tree);
  await run.checkpoint({ push: true });

  const moved = await takeOver(origin.clone());
  finishRebase(moved.tree);

  expect((await moved.finalize()).files.map(({ path }) => path)).toEqual(['a.txt', 'first.txt', 'last.txt']);
  expect(fences(origin)).toEqual([]);
});

test.skipIf(!HAS_SANDBOX)(
  'a sandboxed run moves with its commits, and is sandboxed in the other clone too',
  async () => {
    const origin = new Origin();
    const run = await startRun(origin.clone(), { sandbox: true });
    await run.exec('sh', ['-c', 'touch one.txt; git add -A; git commit -qm one; touch two.txt']);
    await run.checkpoint({ push: true });

    const moved = await takeOver(origin.clone());

    expect([moved.sandboxed, (await moved.exec('git', ['status', '-s'])).stdout.trim()]).toEqual([true, '?? two.txt']);
    await moved.finalize({ push: true });
    expect([origin.bare.changed('main', 'work'), fences(origin)]).toEqual([['one.txt', 'two.txt'], []]);
  },
);

test('a run lands on its target in a clone that lacks that branch or is behind on it', async () => {
  const origin = new Origin();
  const [a, lacking, behind] = [origin.clone(), origin.clone(), origin.clone()];
  behind.git('branch', 'feature');
  a.git('switch', '-qc', 'feature');
  const start = a.commit({ 'feature.txt': 'f\n' });
  const run = await startRun(a);
  run.tree.write({ 'new.txt': 'n\n' });
  await run.checkpoint({ push: true });
  expect((await takeOver(origin.clone())).warnings).toEqual([
    expect.stringContaining("lacks the run's target, feature"),
  ]);
  a.git('push', '-q', 'origin', 'feature');

  const [fence] = fences(origin);
  const published = origin.bare.rev(fence);

  for (const clone of [lacking, behind]) {
    origin.bare.git('update-ref', fence, published);
    await (await takeOver(clone)).finalize();
    const { landed } = await provider().land('work', { repo: clone.path });
    expect([landed[0].onto, clone.rev('feature^')]).toEqual(['feature', start]);
  }
});

test('a remote that the clone lacks gets a hint that names --take-over', async () => {
  const { hint } = await failureOf(takeOver(new Origin().clone(), { takeOver: 'nope' }));

  expect(hint).toBe('Name one of origin with --take-over.');
});

test.for([undefined, 'team/hub/release/1'])(
  'a remote with a slash in its name is no part of the target (onto %s)',
  async (onto) => {
    const origin = new Origin();
    origin.publish('refs/heads/release/1', { 'r.txt': 'r\n' });
    const run = await startRun(origin.clone(), { from: 'origin/release/1' });
    run.tree.write({ 'new.txt': 'n\n' });
    await run.checkpoint({ push: true });
    const b = origin.clone('--origin', 'team/hub');
    await (await takeOver(b, { takeOver: 'team/hub' })).release();

    await provider().land('work', { repo: b.path, onto, push: true });

    expect([origin.bare.branches(), origin.bare.show('release/1', 'new.txt')]).toEqual([['main', 'release/1'], 'n\n']);
  },
);

test.for([
  ['install', 'install: { run: "SCRIPT", inputs: [a.txt] }'],
  ['setup', 'setup: "SCRIPT"'],
])(
  'a run whose work fails its %s is taken over with a warning, and delivers only its work',
  async ([name, setting]) => {
    const script = 'if test -e new/file.txt; then echo half > half.txt; echo broken; exit 3; fi';
    const files = { 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.coppice.yaml': setting.replace('SCRIPT', script) };
    const { origin, b } = await publishedRun({}, files);

    const moved = await takeOver(b);

    expect(moved.warnings).toEqual([expect.stringMatching(`may lack what it needs. The ${name} command .* 3: broken`)]);
    expect(await provider().listInstalls({ repo: b.path })).toEqual([]);
    await moved.finalize({ push: true });
    expect(origin.bare.changed('main', 'work')).toEqual(WORK);
  },
);

test.for(['install: { run: "SCRIPT", inputs: [a.txt] }', 'setup: "SCRIPT"'])(
  "a command that fails halfway through the run's files leaves them as they were: %s",
  async (setting) => {
    const script = 'if test -e new/file.txt; then mv new/file.txt aside; false > a.txt; fi';
    const files = { 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.coppice.yaml': setting.replace('SCRIPT', script) };
    const { origin, b, run } = await publishedRun({}, files);

    const moved = await takeOver(b);
    await moved.finalize({ push: true });

    expect(origin.bare.changed('main', 'work')).toEqual(WORK);
    expect(origin.bare.show('work', 'a.txt')).toBe(run.tree.read('a.txt'));
    expect(moved.warnings).toEqual([expect.stringContaining('may lack what it needs')]);
  },
);

test("a take-over whose install fails keeps the copied caches, and shares no file with a package manager's store", async () => {
  const { b } = await publishedRun({}, { 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '.venv\nnode_modules\n' });
  b.write({ '.venv/copied': 'c\n', 'node_modules/stored': 's\n' });
  const run = `mkdir node_modules; ln '${b.file('node_modules/stored')}' node_modules; exit 1`;
  b.write({ '.coppice.yaml': JSON.stringify({ copyFiles: ['.venv'], install: { run } }) });

  const { tree } = await takeOver(b);

  expect.soft(statSync(tree.file('node_modules/stored')).nlink).toBe(1);
  expect(tree.read('.venv/copied')).toBe('c\n');
});
