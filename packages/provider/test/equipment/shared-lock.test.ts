import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  abandonRun,
  Barrier,
  coppice,
  coppiceJson,
  failureOf,
  freshPath,
  killAll,
  makeRepo,
  start,
  startCoppice,
  startLiveRun,
  startRun,
  testHome,
  until,
  untilRecorded,
} from '../../../../fixtures/index.ts';
import { COPPICE } from '../../../../fixtures/runtime.ts';

const nowhere = () => ({ path: testHome().root });
const withLock = (...args) => new WorktreeProvider().withLock(...args);
const isFree = (name) => withLock(name, () => true, { wait: 0 }).catch(({ code }) => code !== 'LOCK_HELD');

async function holdLock(name) {
  const barrier = new Barrier();
  const started = startCoppice(nowhere(), ['lock', name, '--', 'sh', '-c', barrier.script]);
  const [commandPid] = await barrier.reached();
  return { ...started, barrier, commandPid };
}

test('commands with different homes take turns, outside any repository', async () => {
  delete process.env.COPPICE_RUNTIME_DIR;
  const log = freshPath('log');
  const name = log;
  const holder = await holdLock(name);
  const script = `echo in >> '${log}'; git --version; echo out >> '${log}'`;
  const waiters = [1, 2, 3].map(() =>
    startCoppice(nowhere(), ['lock', name, '--', 'sh', '-c', script], { env: { COPPICE_HOME: freshPath('home') } }),
  );
  await until(() => waiters.every(({ output }) => output.stderr.includes(`PID ${holder.pid}`)));
  expect(existsSync(log)).toBe(false);
  holder.barrier.open();
  await Promise.all([holder, ...waiters].map(({ done }) => done));
  expect(readFileSync(log, 'utf8')).toBe('in\nout\n'.repeat(3));
});

test('--wait bounds the wait and names the holder, and a signal ends it', async () => {
  const holder = await holdLock('db');
  const { status, json } = await coppiceJson(nowhere(), 'lock', 'db', '--wait', '0.05', '--', 'true');
  expect(status).toBe(75);
  expect(json.error).toMatchObject({
    code: 'LOCK_HELD',
    holder: { pid: holder.pid, command: expect.stringMatching(/^sh -c/) },
  });
  expect(await isFree('DB')).toBe(true);

  const waiter = startCoppice(nowhere(), ['lock', 'db', '--', 'true']);
  await until(() => waiter.output.stderr.includes('Waiting for the lock "db"'));
  waiter.child.kill('SIGINT');
  expect((await waiter.done).status).toBe(130);
});

test('a lock is held while its command lives, and a dead holder frees it', async () => {
  const { pid, commandPid } = await holdLock('db');
  await untilRecorded(process.env.COPPICE_RUNTIME_DIR, commandPid);
  await killAll(pid);
  expect(await isFree('db')).toBe(false);
  await killAll(commandPid);
  expect(await isFree('db')).toBe(true);
});

test('a nested lock does not deadlock, even without its variable, and passes on words and status', async () => {
  const inner = `env -u COPPICE_LOCKS ${COPPICE} lock db --wait 0 -- sh -c 'echo "$1"; exit 7' sh --json`;
  const ended = await coppice(nowhere(), 'lock', 'db', '--', 'sh', '-c', `${COPPICE} lock db --wait 0 -- ${inner}`);
  expect(ended).toMatchObject({ status: 7, stdout: '--json\n' });
  expect((await coppice(nowhere(), 'lock', 'db', '--', './no-such-program')).status).toBe(127);
  expect((await coppice(nowhere(), 'lock', 'db')).status).toBe(2);
  expect(await isFree('db')).toBe(true);
});

test("withLock() nests in code, in a run's commands and in a process that is given its variables", async () => {
  const run = await startRun(makeRepo());
  const nested = ['-c', `${COPPICE} lock db --wait 0 -- true`];
  const statuses = await withLock('db', async ({ env }) => [
    await withLock('db', () => 0, { wait: 0 }),
    (await run.exec('sh', nested)).exitCode,
    (await start('sh', nested, { env }).done).status,
    (await start('sh', nested).done).status,
  ]);
  expect(statuses).toEqual([0, 0, 0, 75]);
});

test('calls in one process take turns, also side by side inside a holder', async () => {
  const file = freshPath('counter');
  writeFileSync(file, '0');
  const add = async () => {
    const count = Number(readFileSync(file, 'utf8'));
    await yieldTurn();
    writeFileSync(file, String(count + 1));
  };
  const addThrice = () => Promise.all([1, 2, 3].map(() => withLock('db', add)));
  await Promise.all([addThrice(), withLock('db', addThrice), addThrice()]);
  expect(readFileSync(file, 'utf8')).toBe('9');
});

test('the variables of a lock that was given up open no later one', async () => {
  const stale = await withLock('db', ({ env }) => env);
  const nested = ['lock', 'db', '--wait', '0', '--', 'true'];
  expect((await withLock('db', () => startCoppice(nowhere(), nested, { env: stale }).done)).status).toBe(75);
});

test("a step's own error comes back as it is, and frees the lock", async () => {
  const error = new RangeError('mine');
  expect(await failureOf(withLock('db', () => Promise.reject(error)))).toBe(error);
  expect(await isFree('db')).toBe(true);
  expect((await failureOf(withLock('', () => {}))).code).toBe('INVALID_ARGUMENT');
});

test('an outcome names the runs of its clone that were live during it, however they ended', async () => {
  const repo = makeRepo();
  await (await startRun(repo, { branch: 'idle' })).release();
  await abandonRun(repo, 'dead-before');
  const earlier = await startRun(repo, { branch: 'earlier' });
  const run = await startRun(repo, { command: 'the suite' });
  const { overlappingRuns } = await earlier.finalize();
  await (await startRun(repo, { branch: 'within' })).discard();
  await abandonRun(repo, 'killed');
  await startRun(makeRepo(), { branch: 'other-clone' });
  const later = await startLiveRun(repo, 'later');

  expect(overlappingRuns).toEqual([{ runId: run.runId, branch: 'work', command: 'the suite' }]);
  const branches = (await run.finalize()).overlappingRuns.map(({ branch }) => branch);
  expect(branches).toEqual(['earlier', 'within', 'killed', 'later']);
  const { runId } = JSON.parse((await coppice(repo, 'list', '--json')).stdout).worktrees.at(-1);
  expect((await coppice(repo, 'run', '--', 'true')).stderr).toContain(`live during this one: ${runId} on later`);
  later.barrier.open();
  expect(JSON.parse((await later.done).stdout).overlappingRuns).toHaveLength(2);
});
