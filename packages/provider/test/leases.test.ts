import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  abandonRun,
  Barrier,
  coppice,
  coppiceJson,
  failureOf,
  findLitter,
  freshPath,
  inside,
  killAll,
  makeRepo,
  start,
  startAgent,
  startCoppice,
  startLiveRun,
  startRun,
  until,
} from '../../../fixtures/index.ts';

const stateOf = async (repo, branch = 'work') => (await new WorktreeProvider().get(branch, { repo: repo.path }))?.state;

function editClaim(repo, edit) {
  const leases = repo.file('.git/coppice/leases');
  const slot = join(leases, readdirSync(leases)[0]);
  const [token] = readdirSync(slot);
  const file = join(slot, token, `${token}.json`);
  writeFileSync(file, JSON.stringify(edit(JSON.parse(readFileSync(file, 'utf8')))));
}

test("a second run is refused with the holder's run, PID, command and age", async () => {
  const repo = makeRepo();
  const first = await startLiveRun(repo, 'work');

  const { status, json } = await coppiceJson(repo, 'run', '--branch', 'work', '--', 'true');

  expect(status).toBe(75);
  expect(json.error).toMatchObject({
    code: 'WORKTREE_HELD',
    holder: { pid: first.pid, command: expect.stringMatching(/^sh -c /) },
  });
  expect(json.error.message).toMatch(
    new RegExp(`run ${json.error.holder.runId} \\(PID ${first.pid}, for \\d+[sm]: sh -c `),
  );
  first.barrier.open();
  expect(JSON.parse((await first.done).stdout).runId).toBe(json.error.holder.runId);
});

test('--wait queues behind the holder and then continues its branch', async () => {
  const repo = makeRepo();
  const first = await startLiveRun(repo, 'work', 'echo 1 > one.txt');
  const second = startCoppice(repo, ['run', '--branch', 'work', '--wait', '600', '--', 'cp', 'one.txt', 'two.txt']);
  await until(() => second.output.stderr.includes('Waiting for run'));

  first.barrier.open();

  expect((await second.done).status).toBe(0);
  expect(repo.changed('main', 'work')).toEqual(['one.txt', 'two.txt']);
});

test('a wait ends at its limit, and when it is cancelled', async () => {
  const repo = makeRepo();
  await startRun(repo);
  const cancel = new AbortController();

  expect((await failureOf(startRun(repo, { wait: 0.05 }))).code).toBe('WORKTREE_HELD');
  expect(
    (await failureOf(startRun(repo, { wait: '1h', signal: cancel.signal, onProgress: () => cancel.abort() }))).code,
  ).toBe('CANCELLED');
});

test('another COPPICE_HOME sees the same lease, and adopts the same folder', async () => {
  const repo = makeRepo();
  const first = await startRun(repo);
  const create = () => new WorktreeProvider({ home: freshPath() }).create({ repo: repo.path, branch: 'work' });

  expect((await failureOf(create())).code).toBe('WORKTREE_HELD');
  await first.release();
  await using second = await create();
  expect(second.path).toBe(first.path);
});

test('a paused holder keeps its lease, however old its heartbeat looks', async () => {
  const repo = makeRepo();
  const first = await startLiveRun(repo, 'work', 'echo 1 > one.txt');
  for (const pid of [first.pid, first.commandPid]) process.kill(pid, 'SIGSTOP');
  await start('find', [repo.file('.git/coppice/leases'), '-exec', 'touch', '-t', '200001010000', '{}', '+']).done;

  expect((await failureOf(startRun(repo))).code).toBe('WORKTREE_HELD');

  for (const pid of [first.pid, first.commandPid]) process.kill(pid, 'SIGCONT');
  first.barrier.open();
  expect((await first.done).status).toBe(0);
  expect(repo.changed('main', 'work')).toEqual(['one.txt']);
});

test('a holder that lost its lease while it was paused can change nothing', async () => {
  const repo = makeRepo();
  const [go, end] = [new Barrier(), new Barrier()];
  go.open();
  const first = startAgent('contender', [repo.path, 'work', go.path, end.path]);
  await end.reached();
  process.kill(first.pid, 'SIGSTOP');
  const provider = new WorktreeProvider();
  await provider.release('work', { repo: repo.path, runId: (await provider.get('work', { repo: repo.path })).runId });
  const second = await startRun(repo);

  process.kill(first.pid, 'SIGCONT');
  end.open();

  const result = JSON.parse((await first.done).stdout);
  expect(result).toMatchObject({ code: 'LEASE_LOST', lost: true });
  expect(repo.rev('work')).toBe(repo.rev('main'));
  expect((await second.finalize()).files).toEqual([{ path: result.file, status: 'added' }]);
});

test('the signal of a worktree aborts by itself once its lease is gone', async () => {
  const repo = makeRepo();
  const first = await startRun(repo);

  await new WorktreeProvider().release('work', { repo: repo.path, runId: first.runId });

  await until(() => first.signal.aborted);
  expect(first.signal.reason.code).toBe('LEASE_LOST');
  expect((await failureOf(first.writeSidecar('x.md', 'x'))).code).toBe('LEASE_LOST');
  expect((await failureOf(first.exec('true'))).code).toBe('LEASE_LOST');
  expect((await failureOf(first.discard())).code).toBe('LEASE_LOST');
  expect(existsSync(first.path)).toBe(true);
});

test("a killed holder's worktree is adopted at once, with its files and its first base", async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n' });
  await abandonRun(repo, 'work', 'echo 1 > one.txt');
  const baseline = repo.rev('work');
  repo.commit({ 'later.txt': 'later\n' });
  expect(await stateOf(repo)).toBe('abandoned');

  const second = await startRun(repo);

  expect(second).toMatchObject({ adopted: true, baseCommit: baseline });
  expect(second.tree.status()).toEqual(['?? one.txt']);
});

test('a PID that another process has now does not keep a lease alive', async () => {
  const repo = makeRepo();
  await abandonRun(repo, 'work');
  editClaim(repo, (claim) => ({ ...claim, owner: { pid: process.pid, started: 'another time' } }));

  expect((await startRun(repo)).adopted).toBe(true);
});

test('a holder on another machine is live until its heartbeat stops', async () => {
  const repo = makeRepo();
  await abandonRun(repo, 'work');
  editClaim(repo, (claim) => ({ ...claim, machine: { host: 'elsewhere', boot: 'other', pidSpace: '' } }));
  const touch = (...when) =>
    start('find', [repo.file('.git/coppice/leases'), '-exec', 'touch', ...when, '{}', '+']).done;

  await touch();
  expect((await failureOf(startRun(repo))).message).toContain(' on elsewhere');
  await touch('-t', '200001010000');
  expect((await startRun(repo)).adopted).toBe(true);
});

test('a run whose coppice was killed is held for as long as its command lives', async () => {
  const repo = makeRepo();
  const first = await startLiveRun(repo, 'work');

  await killAll(first.pid);
  expect((await failureOf(startRun(repo))).holder.pid).toBe(first.commandPid);

  await killAll(first.commandPid);
  expect((await startRun(repo)).adopted).toBe(true);
});

test('a command whose PID was never written down still holds the lease', async () => {
  const repo = makeRepo();
  const first = await startLiveRun(repo, 'work');
  await killAll(first.pid);
  editClaim(repo, (claim) => ({ ...claim, commands: [], starting: `COPPICE_RUN_ID=${claim.runId}` }));

  expect((await failureOf(startRun(repo))).code).toBe('WORKTREE_HELD');
});

test('a bare create holds without a process, and is ended by name', async () => {
  const repo = makeRepo();
  const path = (await coppice(repo, 'create', '--branch', 'work')).stdout.trimEnd();
  inside({ path }).write({ 'new.txt': 'new\n' });

  expect((await failureOf(startRun(repo))).holder).toMatchObject({ pid: null, command: 'coppice create' });
  expect((await coppiceJson({ path: '/' }, 'finalize', path)).json).toMatchObject({
    branch: 'work',
    autoCommitted: true,
  });
  expect(findLitter(repo)).toEqual(['work']);
});

test('a worktree whose ttl has passed is idle, and is adopted', async () => {
  const repo = makeRepo();
  await coppice(repo, 'create', '--branch', 'work', '--ttl', '1ms');

  await until(async () => (await stateOf(repo)) === 'idle');
  expect((await startRun(repo)).adopted).toBe(true);
});

test('a lease that a process holds is ended only with its run id, and lasts as long as that process', async () => {
  const repo = makeRepo();
  const owner = start('sleep', ['600']);
  const create = (branch) => coppiceJson(repo, 'create', '--branch', branch, '--owner-pid', String(owner.pid));
  const [{ json }] = await Promise.all([create('work'), create('other')]);

  expect((await coppice(repo, 'release', 'work')).status).toBe(75);
  expect((await coppice(repo, 'release', 'work', '--run-id', 'wrong')).status).toBe(75);
  expect((await coppice(repo, 'release', 'work', '--run-id', json.runId)).status).toBe(0);
  expect([await stateOf(repo), await stateOf(repo, 'other')]).toEqual(['idle', 'held']);
  await killAll(owner.pid);
  expect(await stateOf(repo, 'other')).toBe('abandoned');
});

test("a stale run id cannot end a later run's work", async () => {
  const repo = makeRepo();
  const first = await startRun(repo);
  await first.release();
  await (await startRun(repo)).release();

  const error = await failureOf(new WorktreeProvider().discard('work', { repo: repo.path, runId: first.runId }));

  expect(error.code).toBe('LEASE_LOST');
  expect(await stateOf(repo)).toBe('idle');
});

test("a held worktree is locked against git's own removal, and a released one is not", async () => {
  const repo = makeRepo();
  const run = await startRun(repo);

  expect(repo.tryGit('worktree', 'remove', '--force', run.path)).toBe(false);
  await run.release();
  expect(repo.tryGit('worktree', 'remove', '--force', run.path)).toBe(true);
});

test("the run's git clean does not reach its lease", async () => {
  const repo = makeRepo();
  const run = await startRun(repo);

  await run.exec('git', ['clean', '-ffdx']);

  expect((await failureOf(startRun(repo))).code).toBe('WORKTREE_HELD');
});

test('a live run whose folder was deleted loses its lease to the next create', async () => {
  const repo = makeRepo();
  const first = await startRun(repo);
  rmSync(first.path, { recursive: true });
  expect(await stateOf(repo)).toBe('missing');

  const second = await startRun(repo);
  second.tree.write({ 'new.txt': 'new\n' });

  expect((await failureOf(first.finalize())).code).toBe('LEASE_LOST');
  expect((await second.finalize()).files).toHaveLength(1);
});
