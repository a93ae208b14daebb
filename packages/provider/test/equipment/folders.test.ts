import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  abandonRun,
  coppice,
  failureOf,
  findLitter,
  freshPath,
  inside,
  makeRepo,
  startRun,
} from '../../../../fixtures/index.ts';

const sh = async (run, script) => (await run.exec('sh', ['-ec', script])).stdout;

test.each(['finalize', 'discard'])('the state folder and TMPDIR go at %s, and the task folder stays', async (end) => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const { COPPICE_STATE_DIR, TMPDIR, COPPICE_TASK_DIR } = run.env;
  for (const folder of [COPPICE_STATE_DIR, TMPDIR, COPPICE_TASK_DIR]) {
    expect([readdirSync(folder), statSync(folder).mode & 0o777]).toEqual([[], 0o700]);
  }
  await sh(run, 'for d in "$COPPICE_STATE_DIR" "$TMPDIR" "$COPPICE_TASK_DIR"; do mkdir "$d/x"; : > "$d/x/y"; done');
  expect(run.tree.status()).toEqual([]);

  expect((await run[end]()).warnings).toEqual([]);
  expect([COPPICE_STATE_DIR, TMPDIR, `${COPPICE_TASK_DIR}/x/y`].map(existsSync)).toEqual([false, false, true]);
  expect(findLitter(repo)).toEqual([]);
});

test('a run that adopts a worktree finds its state, and another process can remove it', async () => {
  const repo = makeRepo();
  await abandonRun(repo, 'work', 'echo kept > "$COPPICE_STATE_DIR/note"');
  const run = await startRun(repo);
  expect(await sh(run, 'cat "$COPPICE_STATE_DIR/note"')).toBe('kept\n');
  await run.release();
  await new WorktreeProvider({ home: freshPath('home') }).discard('work', { repo: repo.path });
  expect([run.env.COPPICE_STATE_DIR, run.env.TMPDIR].map(existsSync)).toEqual([false, false]);
});

test("a copy of a clone leaves the state of the original's runs alone", async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  await run.release();
  const copy = { path: freshPath('copy') };
  cpSync(repo.path, copy.path, { recursive: true });
  await (await startRun(copy)).discard();
  expect([run.env.COPPICE_STATE_DIR, run.env.TMPDIR].map(existsSync)).toEqual([true, true]);
});

test("TMPDIR leaves room for a socket's path, however deep the home and the caller's TMPDIR are", async () => {
  const repo = makeRepo();
  delete process.env.COPPICE_RUNTIME_DIR;
  process.env.COPPICE_HOME = freshPath('h'.repeat(120));
  process.env.TMPDIR = inside({ path: freshPath('t'.repeat(120)) }).write({ x: '' }).path;
  const run = await startRun(repo, { branch: 'b'.repeat(120) });
  const socket = join(run.env.TMPDIR, `${'s'.repeat(55)}.sock`);
  const server = createServer().listen(socket);
  await once(server, 'listening');
  const isWhole = statSync(socket).isSocket();
  server.close();
  await run.discard();
  expect(isWhole).toBe(true);
  expect(socket.length).toBeLessThan(104);
});

test('the task folder is keyed by clone and task, and by default by the branch', async () => {
  const repo = makeRepo();
  await coppice(repo, 'run', '--task', '../issue 7', '--', 'sh', '-c', 'echo hello > "$COPPICE_TASK_DIR/chat"');
  const folderOf = async (place, options) => {
    const run = await startRun(place, options);
    await run.finalize();
    return run.env.COPPICE_TASK_DIR;
  };
  const followUp = await folderOf(repo, { task: '../issue 7' });
  expect(readFileSync(join(followUp, 'chat'), 'utf8')).toBe('hello\n');
  expect(await folderOf(repo)).toBe(await folderOf(repo, { branch: 'other', task: 'work' }));
  expect(await folderOf(repo, { task: '../issue-7' })).not.toBe(followUp);
  expect(await folderOf(repo.clone(), { task: '../issue 7' })).not.toBe(followUp);
  expect((await failureOf(startRun(repo, { task: '' }))).code).toBe('INVALID_ARGUMENT');
});

test('prune takes empty task folders, one with content only when it is old, and none that is in use', async () => {
  const repo = makeRepo();
  const folders = {};
  for (const task of ['empty', 'old', 'edited', 'live']) {
    const run = await startRun(repo, { task });
    folders[task] = run.env.COPPICE_TASK_DIR;
    if (task !== 'empty') writeFileSync(join(folders[task], 'chat'), 'hello');
    if (task !== 'live') await run.finalize();
  }
  for (const path of [...Object.values(folders), `${folders.old}/chat`, `${folders.live}/chat`]) utimesSync(path, 1, 1);
  const leftBy = async (options) => {
    await new WorktreeProvider().prune({ repo: repo.path, ...options });
    return Object.keys(folders).filter((task) => existsSync(folders[task]));
  };
  expect(await leftBy({ olderThan: '7d', dryRun: true })).toEqual(['empty', 'old', 'edited', 'live']);
  expect(await leftBy({ merged: true })).toEqual(['old', 'edited', 'live']);
  expect(await leftBy({ olderThan: '7d' })).toEqual(['edited', 'live']);
});
