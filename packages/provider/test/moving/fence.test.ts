import { execFileSync } from 'node:child_process';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WORK } from '../../../../fixtures/checkpoints.ts';
import { BIN, failureOf, type Repo, startRun } from '../../../../fixtures/index.ts';
import {
  beforeNextPush,
  fences,
  loseNextAnswer,
  publishedRun,
  takeOver,
  whileAway,
} from '../../../../fixtures/moving.ts';
import { listen, Origin } from '../../../../fixtures/remotes.ts';
import { provider } from '../../../../fixtures/worktrees.ts';

test('a second run cannot claim a published branch, and is not fenced for having tried', async () => {
  const { origin, b, run } = await publishedRun();
  const other = await startRun(b);

  expect(await failureOf(other.checkpoint({ push: true }))).toMatchObject({
    code: 'ALREADY_PUBLISHED',
    hint: expect.stringContaining('--take-over origin'),
  });

  expect((await other.finalize()).warnings).toEqual([]);
  expect(fences(origin)).toHaveLength(1);
  expect(await run.checkpoint({ push: true })).toMatchObject({ created: false, pushedTo: 'origin' });
});

test('pushes whose answers are lost are recognised as its own by the next try', async () => {
  const origin = new Origin();
  const a = origin.clone();
  const run = await startRun(a);
  for (const label of ['the claim', 'a later one']) {
    run.tree.write({ 'a.txt': label });
    const comeBack = loseNextAnswer(origin);
    expect(await failureOf(run.checkpoint({ label, push: true }))).toMatchObject({
      code: 'PUSH_FAILED',
      refused: false,
    });
    comeBack();
    expect(await provider().listPublished({ repo: a.path })).toMatchObject([{ label, heldHere: true }]);
    await run.checkpoint({ push: true });
  }

  const comeBack = loseNextAnswer(origin);
  expect((await failureOf(run.finalize({ push: true }))).code).toBe('PUSH_FAILED');
  comeBack();
  expect([origin.bare.rev('work'), fences(origin)]).toEqual([a.rev('work'), []]);
  expect((await run.finalize({ push: true })).pushedTo).toBe('origin');
});

test('a first claim whose answer was lost is not made again once the run was finished elsewhere', async () => {
  const origin = new Origin();
  const run = await startRun(origin.clone());
  run.tree.write({ 'new.txt': 'n\n' });
  const comeBack = loseNextAnswer(origin);
  await failureOf(run.checkpoint({ push: true }));
  comeBack();
  await (await takeOver(origin.clone())).finalize({ push: true });

  expect([(await failureOf(run.checkpoint({ push: true }))).code, fences(origin)]).toEqual(['LEASE_LOST', []]);
});

test('a name that is used again does not bring an old holder back', async () => {
  const { origin, b, run } = await publishedRun();
  await (await takeOver(b)).discard();
  expect(fences(origin)).toEqual([]);
  expect((await failureOf(run.checkpoint({ push: true }))).code).toBe('LEASE_LOST');

  const next = await startRun(b);
  await next.checkpoint({ push: true });
  expect((await failureOf(run.checkpoint({ push: true }))).code).toBe('LEASE_LOST');
  await run.discard();
  await next.checkpoint({ push: true });
});

test('a take-over continues what the old holder pushed between its fetch and its swap', async () => {
  const { origin, a, b, run } = await publishedRun();
  run.tree.write({ 'second.txt': '2\n' });
  beforeNextPush(origin, b, a, 'checkpoint work --label second --push');

  const moved = await takeOver(b);

  expect([moved.takenOver?.label, moved.tree.read('second.txt')]).toEqual(['second', '2\n']);
});

test('of two take-overs at once, one holds the run', async () => {
  const { origin, b } = await publishedRun();
  const c = origin.clone();
  beforeNextPush(origin, b, c, 'create --branch work --take-over origin');

  expect((await failureOf(takeOver(b))).code).toBe('LEASE_LOST');

  expect([b.branches(), b.worktrees()]).toEqual([['main'], []]);
  expect(await provider().checkpoint('work', { repo: c.path, push: true })).toMatchObject({ pushedTo: 'origin' });
});

test('a take-over just before the final push keeps the branch from moving', async () => {
  const { origin, a, b, run } = await publishedRun();
  beforeNextPush(origin, a, b, 'create --branch work --take-over origin');

  expect((await failureOf(run.finalize({ push: true }))).code).toBe('LEASE_LOST');

  expect([origin.bare.branches(), fences(origin).length]).toEqual([['main'], 1]);
});

test('a branch that would need force stays, and so does its fence', async () => {
  const { origin, run } = await publishedRun();
  const theirs = origin.publish('refs/heads/work', { 'theirs.txt': 't\n' });

  const error = await failureOf(run.finalize({ push: true }));

  expect(error).toMatchObject({ code: 'PUSH_FAILED', refused: true, hint: expect.stringContaining('never forces') });
  expect([origin.bare.rev('work'), fences(origin).length]).toEqual([theirs, 1]);
});

test('a create that fails after the swap leaves a run to take over, and no claim for the late work', async () => {
  const { origin, a, b, run } = await publishedRun();
  await takeOver(b);
  run.tree.commit({ 'late.txt': 'late\n' });
  await run.finalize();
  a.write({ '.coppice.yaml': 'setup: exit 1\n' });
  const cancel = new AbortController();
  const onProgress = ({ step }) => step === 'setup' && cancel.abort();

  const error = await failureOf(takeOver(a, { signal: cancel.signal, onProgress }));

  expect(error).toMatchObject({ code: 'CANCELLED', warnings: [expect.stringContaining('--take-over origin')] });
  expect(a.show('work', 'late.txt')).toBe('late\n');
  expect((await failureOf(provider().finalize('work', { repo: a.path, push: true }))).code).toBe('LEASE_LOST');
  expect((await takeOver(origin.clone())).takenOver?.label).toBe('step 1');
});

test('a run keeps its fence through a release and with keepPublished, and its live holder keeps its worktree', async () => {
  const { origin, a, run } = await publishedRun();
  expect((await failureOf(takeOver(a))).code).toBe('WORKTREE_HELD');
  await run.release();
  const next = await startRun(a);
  await next.checkpoint({ push: true });
  await next.finalize({ keepPublished: true });
  expect(fences(origin)).toHaveLength(1);

  await provider().finalize('work', { repo: a.path, push: true });

  expect([origin.bare.changed('main', 'work'), fences(origin)]).toEqual([WORK, []]);
});

test('a fenced run that changed nothing is told so each time that it is to be pushed', async () => {
  const origin = new Origin();
  const a = origin.clone();
  const run = await startRun(a);
  await run.checkpoint({ push: true });
  const moved = await takeOver(origin.clone());

  expect((await failureOf(run.finalize({ push: true }))).code).toBe('LEASE_LOST');
  const again = provider().finalize('work', { repo: a.path, runId: run.runId, push: true });
  expect((await failureOf(again)).code).toBe('LEASE_LOST');
  expect([(await moved.finalize({ push: true })).branch, fences(origin)]).toEqual([null, []]);
});

test("land skips a fenced branch, and moves the target with the holder's fence", async () => {
  const { origin, a, b, run } = await publishedRun();
  await run.release();
  const before = origin.bare.rev('main');
  beforeNextPush(origin, a, b, 'create --branch work --take-over origin');

  for (const how of [{ push: true }, { push: true }, {}, { dryRun: true }]) {
    expect((await provider().land('work', { repo: a.path, ...how })).skipped).toMatchObject([{ reason: 'taken-over' }]);
  }
  expect([origin.bare.rev('main'), a.rev('main')]).toEqual([before, before]);

  await provider().release('work', { repo: b.path });
  expect(await provider().land('work', { repo: b.path, push: true })).toMatchObject({ skipped: [], warnings: [] });
  expect([origin.bare.changed(before, 'main'), fences(origin)]).toEqual([WORK, []]);
});

test('a remote that is away stops no ending, and prune clears the run later', async () => {
  const { origin, a, b, run } = await publishedRun();
  await whileAway(origin, async () => {
    expect(await failureOf(run.checkpoint({ push: true }))).toMatchObject({ code: 'PUSH_FAILED', refused: false });
    expect((await failureOf(takeOver(b))).code).toBe('FETCH_FAILED');
    expect((await run.finalize()).warnings).toEqual([expect.stringContaining('coppice prune --remote origin')]);
  });
  await provider().prune({ repo: a.path });
  expect(fences(origin)).toHaveLength(1);

  const { removed } = await provider().prune({ repo: a.path, remote: 'origin' });

  expect([removed.map(({ kind }) => kind), fences(origin)]).toEqual([['published'], []]);
  expect((await provider().finalize('work', { repo: a.path, push: true })).pushedTo).toBe('origin');
});

test('a remote that hangs is given up on', async () => {
  const { a, run } = await publishedRun();
  a.git('remote', 'set-url', 'origin', `git://127.0.0.1:${await listen()}/repo`);

  const error = await failureOf(run.checkpoint({ push: true, pushTimeout: '200ms' }));

  expect(error).toMatchObject({ code: 'PUSH_FAILED', message: expect.stringContaining('nothing was heard') });
});

test("prune clears another clone's run only by name, and keeps its state here", async () => {
  const { origin, a, b, run } = await publishedRun();
  const prune = (options = {}) => provider().prune({ repo: b.path, remote: 'origin', dead: ['work'], ...options });
  expect((await prune({ dead: [], olderThan: 0 })).kept).toMatchObject([{ kind: 'published', branch: 'work' }]);
  expect((await prune({ dryRun: true })).removed).toMatchObject([{ kind: 'published', branch: 'work' }]);
  expect([fences(origin).length, b.refs('refs/coppice')]).toEqual([1, []]);
  beforeNextPush(origin, b, a, 'checkpoint work --push');
  expect((await prune()).kept).toMatchObject([{ reason: 'a run has just gone on with it' }]);

  await prune();

  expect(fences(origin)).toEqual([]);
  expect((await failureOf(run.checkpoint({ push: true }))).code).toBe('LEASE_LOST');
  const fork = await startRun(b, { branch: 'rescued', fork: 'work:1' });
  expect((await fork.finalize()).files.map(({ path }) => path)).toEqual(WORK);
});

test('the published checkpoint does not expire, so a discard never deletes the only copy', async () => {
  const { origin, a, run } = await publishedRun();
  await provider().prune({ repo: a.path, expireCheckpoints: 0 });
  await run.release();
  rmSync(run.path, { recursive: true });

  await provider().discard('work', { repo: a.path });

  const [kept] = await provider().listCheckpoints('work', { repo: a.path });
  expect([a.changed('main', kept.ref), fences(origin)]).toEqual([WORK, []]);
});

test('a damaged claim pushes nothing until doctor has set it aside', async () => {
  const { a, run } = await publishedRun();
  const [file] = readdirSync(a.file('.git/coppice/published'));
  a.write({ [`.git/coppice/published/${file}`]: '{' });
  expect((await failureOf(run.finalize({ push: true }))).code).toBe('RECORD_UNREADABLE');

  const { findings } = await provider().doctor({ repo: a.path, fix: true });

  expect(findings).toMatchObject([{ problem: 'damaged-record', fixed: true }]);
  expect((await failureOf(run.checkpoint({ push: true }))).code).toBe('ALREADY_PUBLISHED');
});

test('a partial clone that clears a run has all of its files', async () => {
  const { origin } = await publishedRun();
  origin.bare.git('config', 'uploadpack.allowFilter', 'true');
  const partial = origin.clone('--no-local', '--filter=blob:none');

  await provider().prune({ repo: partial.path, remote: 'origin', dead: ['work'] });
  origin.bare.git('gc', '-q', '--prune=now');

  const fork = await startRun(partial, { branch: 'rescued', fork: 'work:1' });
  expect((await fork.finalize()).files.map(({ path }) => path)).toEqual(WORK);
});

test('a landing without a push moves its target only once the fence is gone', async () => {
  const { origin, a, b, run } = await publishedRun();
  await run.release();
  const before = a.rev('main');
  const land = async (repo, check?: string) => (await provider().land('work', { repo: repo.path, check })).skipped;
  await whileAway(origin, async () => expect(await land(a)).toMatchObject([{ reason: 'push-failed' }]));

  const takeOverMeanwhile = `cd '${b.path}' && '${process.execPath}' '${BIN}' create -b work --take-over origin`;
  expect(await land(a, takeOverMeanwhile)).toMatchObject([{ reason: 'taken-over' }]);

  await provider().release('work', { repo: b.path });
  expect([a.rev('main'), await land(b), fences(origin)]).toEqual([before, [], []]);
});

test('a landing on the branch of a fenced run does not push it', async () => {
  const { origin, a, b, run } = await publishedRun();
  await takeOver(b);
  await run.finalize();
  const child = await startRun(a, { branch: 'child', from: 'work' });
  child.tree.write({ 'child.txt': 'c\n' });
  await child.finalize();

  const { skipped } = await provider().land('child', { repo: a.path, push: true });

  expect([skipped[0]?.reason, origin.bare.branches()]).toEqual(['push-failed', ['main']]);
});

test('late work that starts again under its name is still fenced', async () => {
  const { origin, a, b, run } = await publishedRun();
  await takeOver(b);
  await run.release();

  const again = await startRun(a, { ifExists: 'fresh', fork: 'work:1' });

  expect([(await failureOf(again.finalize({ push: true }))).code, origin.bare.branches()]).toEqual([
    'LEASE_LOST',
    ['main'],
  ]);
});

test('a branch that outlives a fenced run is free once that has ended and the late commits are gone', async () => {
  const origin = new Origin();
  const a = origin.clone();
  a.git('branch', 'work');
  const run = await startRun(a);
  run.tree.write({ 'new.txt': 'n\n' });
  await run.checkpoint({ push: true });
  const moved = await takeOver(origin.clone());
  await run.discard();
  const pushNext = async () => {
    const next = await startRun(a);
    next.tree.write({ 'next.txt': 'n\n' });
    return next.finalize({ push: true });
  };
  expect((await failureOf(pushNext())).code).toBe('LEASE_LOST');
  await moved.finalize({ push: true });
  expect((await failureOf(pushNext())).code).toBe('LEASE_LOST');

  a.git('fetch', '-q', 'origin', '+work:work');

  expect((await pushNext()).pushedTo).toBe('origin');
});

test('a clone that has seen the take-over stays fenced, although its first push had no answer', async () => {
  const origin = new Origin();
  const run = await startRun(origin.clone());
  const comeBack = loseNextAnswer(origin);
  await failureOf(run.checkpoint({ push: true }));
  comeBack();
  const moved = await takeOver(origin.clone());
  expect((await failureOf(run.checkpoint({ push: true }))).code).toBe('LEASE_LOST');

  await moved.discard();

  expect([(await failureOf(run.checkpoint({ push: true }))).code, fences(origin)]).toEqual(['LEASE_LOST', []]);
});

test.for(['finalize', 'land'] as const)(
  'a clone whose %s has seen the take-over stays fenced, although its deletion had no answer',
  async (ending) => {
    const { origin, a, b, run } = await publishedRun();
    const { path } = origin.bare;
    origin.bare.hook('pre-receive', `rm "$0"; mv '${path}' '${path}.away'; kill -9 $PPID`);
    await run.finalize();
    renameSync(`${path}.away`, path);
    const moved = await takeOver(b);
    await provider()
      [ending]('work', { repo: a.path, push: true })
      .catch(() => {});

    await moved.discard();

    expect((await failureOf(provider().finalize('work', { repo: a.path, push: true }))).code).toBe('LEASE_LOST');
  },
);

test('the next run on a branch can publish after a deletion whose answer was lost', async () => {
  const { origin, a, run } = await publishedRun();
  const comeBack = loseNextAnswer(origin);
  await run.finalize();
  comeBack();

  await (await startRun(a)).checkpoint({ push: true });

  expect(fences(origin)).toHaveLength(1);
});

test.for<[string, (clone: Repo) => unknown]>([
  ['its hook failed', (clone) => clone.hook('pre-push', 'exit 1')],
  ['it may only read', (clone) => clone.git('config', 'remote.origin.receivepack', 'false')],
])("a second run is not fenced by another's claim if its push never left because %s", async ([, spoil]) => {
  const { b } = await publishedRun();
  spoil(b);
  const other = await startRun(b);
  other.tree.write({ 'own.txt': 'o\n' });

  expect((await failureOf(other.checkpoint({ push: true }))).code).toBe('ALREADY_PUBLISHED');

  expect((await other.finalize()).warnings).toEqual([]);
});

test('a first claim whose answer was lost holds, although the remote has an older branch of that name', async () => {
  const origin = new Origin();
  const run = await startRun(origin.clone());
  origin.publish('refs/heads/work', { 'old.txt': 'o\n' });
  const comeBack = loseNextAnswer(origin);
  await failureOf(run.checkpoint({ push: true }));
  comeBack();

  expect((await run.checkpoint({ push: true })).pushedTo).toBe('origin');
});

test("a fenced run's branch that was deleted here can be landed on once that run has ended", async () => {
  const { origin, a, b, run } = await publishedRun();
  await (await takeOver(b)).finalize({ push: true });
  await run.finalize();
  a.git('branch', '-D', 'work');
  a.git('fetch', '-q');
  const child = await startRun(a, { branch: 'child', from: 'origin/work' });
  child.tree.write({ 'child.txt': 'c\n' });
  await child.finalize();

  const { skipped } = await provider().land('child', { repo: a.path, push: true, onto: 'origin/work' });

  expect([skipped, origin.bare.show('work', 'child.txt')]).toEqual([[], 'c\n']);
});

test.for(['holds', 'has ended'])(
  'status offers no landing once it is known that another clone %s the run',
  async (how) => {
    const { a, b, run } = await publishedRun();
    const moved = await takeOver(b);
    if (how === 'has ended') await moved.discard();
    await run.finalize();

    const view = execFileSync(process.execPath, [BIN, 'status'], { cwd: a.path, encoding: 'utf8' });

    expect(view).toContain('coppice diff work  # it was taken over');
    expect(view).not.toContain('coppice land');
  },
);

test('a run that seemed lost while its remote had a wrong URL is not shown as fenced after its next push', async () => {
  const { origin, a, run } = await publishedRun();
  const isFenced = async () => (await provider().status({ repo: a.path })).runs[0]?.fenced;
  a.git('remote', 'set-url', 'origin', new Origin().bare.path);
  await failureOf(run.checkpoint({ push: true }));
  expect(await isFenced()).toBe(true);

  a.git('remote', 'set-url', 'origin', origin.bare.path);
  await run.checkpoint({ push: true });

  expect(await isFenced()).toBe(false);
});
