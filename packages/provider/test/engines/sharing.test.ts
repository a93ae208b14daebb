import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { startEngine } from '../../../../fixtures/engines.ts';
import { beforeGit } from '../../../../fixtures/git-wrapper.ts';
import { Barrier, failureOf, inside, isAlive, killAll, makeRepo } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { say } from '../../../../fixtures/sandbox.ts';
import { create, editJson, provider, recordFile } from '../../../../fixtures/worktrees.ts';

const codeOf = async (call: Promise<unknown>) => (await failureOf(call)).code;

test('with a ttl too, only the last process to dispose of its handle releases the run', async () => {
  const repo = makeRepo();
  const options = { key: 'k', ttl: '1h', branch: 'work' };
  const gate = new Barrier();
  const first = startEngine(repo, ['create', options], ['barrier', gate.path], ['dispose']);
  await gate.reached();
  const retry = await create(repo, 'work', options);
  const server = Number(await say(retry, 'sleep 600 >/dev/null 2>&1 & echo $!'));
  gate.open();
  await first.result(2);
  expect([isAlive(server), await say(retry, 'echo held')]).toEqual([true, 'held']);

  await retry[Symbol.asyncDispose]();
  expect([isAlive(server), (await provider().get('work', { repo: repo.path })).state]).toEqual([false, 'idle']);
});

test('an ending under way shuts out the other handles, and they finish it if it is cut off', async () => {
  const teardown = new Barrier();
  const repo = makeRepo({ '.coppice.yaml': JSON.stringify({ teardown: teardown.script }) });
  const gate = new Barrier();
  const first = startEngine(repo, ['create', { branch: 'work' }], ['barrier', gate.path], ['finalize']);
  const { runId } = await first.result(0);
  const attach = () => provider().attach('work', { repo: repo.path, runId });
  const [late, other] = [await attach(), await attach()];
  await late.exec('touch', ['new.txt']);
  await gate.reached();
  gate.open();
  await teardown.reached();

  const calls = [() => late.exec('touch', ['lost.txt']), () => late.writeSidecar('a.md', ''), () => late.release()];
  for (const call of calls) expect(await codeOf(call())).toBe('LEASE_LOST');
  await killAll(first.pid);
  teardown.open();
  expect((await other.finalize()).files).toEqual([{ path: 'new.txt', status: 'added' }]);
});

test("the first handle's ending waits for another's, and leaves its teardown running", async () => {
  const teardown = new Barrier();
  const repo = makeRepo({ '.coppice.yaml': JSON.stringify({ teardown: teardown.script }) });
  const first = await create(repo);
  const other = startEngine(repo, ['attach', 'work', { runId: first.runId }], ['finalize']);
  const [pid] = await teardown.reached();
  let wasRunning = false;
  const outcome = await first.finalize({
    onProgress: ({ step }) => {
      if (step !== 'wait') return;
      wasRunning = isAlive(pid);
      teardown.open();
    },
  });
  expect([wasRunning, outcome.warnings, outcome]).toEqual([true, [], await other.result(1)]);
});

test('a handle pushes the branch that another has delivered', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const run = await create(repo);
  inside(run).write({ 'new.txt': 'n\n' });
  const { commit } = await provider().finalize('work', { repo: repo.path, runId: run.runId });
  expect([(await run.finalize({ push: true })).pushedTo, origin.bare.rev('work')]).toEqual(['origin', commit]);
});

test('an ending with a stale id leaves a later run whose ttl has passed as it is', async () => {
  const repo = makeRepo();
  const old = await create(repo);
  await old.release();
  const lapsed = await create(repo, 'work', { ttl: 0 });
  for (const ending of ['finalize', 'discard'] as const)
    expect(await codeOf(provider()[ending]('work', { repo: repo.path, runId: old.runId }))).toBe('LEASE_LOST');
  expect(await lapsed.renew('1h')).toMatchObject({ runId: lapsed.runId });
});

test('attach finishes a restore that was cut off, so that the ending does not undo later work', async () => {
  const repo = makeRepo();
  const first = await create(repo, 'work', { ttl: '1h' });
  const tree = inside(first).write({ 'kept.txt': 'k\n' });
  await first.checkpoint();
  tree.write({ 'undone.txt': 'u\n' });
  await first.checkpoint();
  const [to, saved] = (await first.listCheckpoints()).map(({ ref }) => ref);
  editJson(recordFile(repo, 'work'), { restoring: { to, saved, leftOut: [] } });

  const run = await provider().attach('work', { repo: repo.path, runId: first.runId });
  tree.write({ 'later.txt': 'l\n' });
  expect((await run.finalize()).files.map(({ path }) => path)).toEqual(['kept.txt', 'later.txt']);
  expect(run.warnings).toEqual([expect.stringContaining('was cut off, and is now finished')]);
});

test('a handle ends the run as a restore by name has left it', async () => {
  const repo = makeRepo();
  const byName = { repo: repo.path };
  repo.write({ 'private.txt': 'p\n' });
  const earlier = await create(repo);
  inside(earlier).write({ 'new.txt': 'n\n' });
  await earlier.checkpoint();
  await earlier.discard();
  const run = await create(repo, 'work', { ttl: '1h', replay: false });
  await provider().restore('work', { ...byName, to: '1' });
  expect((await run.finalize()).files.map(({ path }) => path)).toEqual(['new.txt']);

  const cutOff = await create(repo, 'other', { ttl: '1h' });
  const tree = inside(cutOff).write({ 'kept.txt': 'k\n' });
  await cutOff.checkpoint();
  tree.write({ 'undone.txt': 'u\n' });
  await cutOff.checkpoint();
  const [to, saved] = (await cutOff.listCheckpoints()).map(({ ref }) => ref);
  editJson(recordFile(repo, 'other'), { restoring: { to, saved, leftOut: [] } });
  expect((await cutOff.finalize()).files.map(({ path }) => path)).toEqual(['kept.txt']);
});

test("an abort during another handle's write of a sidecar holds", async () => {
  const repo = makeRepo();
  const gate = new Barrier();
  beforeGit('notes.md', gate.script);
  const first = await create(repo);
  const other = await provider().attach('work', { repo: repo.path, runId: first.runId });
  inside(first).write({ 'bad.txt': 'b\n' });
  const writing = first.writeSidecarBlock('notes.md', 'notes');
  await gate.reached();
  other.abort('it went wrong');
  gate.open();
  await writing;
  expect(await failureOf(first.finalize())).toMatchObject({ code: 'FINALIZE_FAILED', reason: 'it went wrong' });
});

test('odd values from the caller harm no run', async () => {
  const repo = makeRepo();
  const onEvent = () => Promise.reject(Object.create(null));
  const watched = new WorktreeProvider({ onEvent });
  const nest = (depth: number) => JSON.parse(`${'{"":'.repeat(depth)}1${'}'.repeat(depth)}`);
  expect(await codeOf(watched.create({ repo: repo.path, metadata: nest(2000) }))).toBe('INVALID_ARGUMENT');
  expect(await watched.list({ repo: repo.path })).toEqual([]);
  const run = await watched.create({ repo: repo.path, metadata: nest(100) });
  expect((await run.discard()).branchDeleted).toBe(true);
});
