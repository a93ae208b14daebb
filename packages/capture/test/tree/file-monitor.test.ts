/** @module-tag disk */
import { appendFileSync, cpSync, existsSync, linkSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { WorktreeProvider } from 'coppice';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listMonitorDaemons, turnMonitorOn } from '../../../../fixtures/file-monitor.ts';
import {
  BIN,
  findProgram,
  freshPath,
  inside,
  makeRepo,
  readCheckout,
  readFiles,
  start,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';
import { needsGit } from '../../../../fixtures/newer-git.ts';
import { apply, edits, firstFiles } from '../../../../fixtures/random-edits.ts';
import { THOROUGH } from '../../../../fixtures/worktrees.ts';

const MONITOR = process.platform === 'linux' ? needsGit(2, 55) : { skip: true };

/** `uses` gets the checkouts that were read through the monitor, with an index that was kept from before. */
function watching(config = {}) {
  const uses: string[] = [];
  const logger = { info() {}, warn() {}, debug: (fields) => fields.continued && uses.push(fields.path) };
  return { provider: new WorktreeProvider({ logger, config }), uses };
}

test.for(['on', 'killed'])(
  'with the monitor %s, random edits and commits reach the run and its branch',
  { ...MONITOR, timeout: 3_600_000 },
  async (mode) => {
    turnMonitorOn(mode);
    const { provider, uses } = watching();
    // Flags in the index would turn the monitor off.
    const few = edits.map((all) => all.filter(({ to }) => !to?.startsWith('update-index')).slice(0, 6));
    const rounds = fc.array(fc.tuple(few, fc.boolean(), few), { minLength: 3, maxLength: 3 });
    const property = fc.asyncProperty(firstFiles, rounds, async (first, all) => {
      const repo = makeRepo(null);
      for (const one of first) apply(repo, one);
      repo.commit();
      await provider.warm({ repo: repo.path, count: 1 });
      for (const [byUser, commits, byRun] of all) {
        for (const one of byUser) apply(repo, one);
        if (commits) repo.tryGit('commit', '-qm', 'staged');
        const before = readCheckout(repo);
        const worktree = await provider.create({ repo: repo.path });
        expect(readFiles(worktree.path)).toEqual(before.files);

        await provider.diff(worktree.branch, { repo: repo.path });
        for (const one of byRun) apply(inside(worktree), one);
        const left = readFiles(worktree.path);
        const { commit } = await worktree.finalize();
        const check = repo.clone();
        check.git('checkout', '-q', '--detach', commit);
        expect([readFiles(check.path), readCheckout(repo)]).toEqual([left, before]);
      }
    });

    await fc.assert(property, { seed: 20_261_227, numRuns: THOROUGH ? 100 : 2 });

    expect(uses.length).toBeGreaterThan(6);
  },
);

async function monitoredRun(repo, provider) {
  const worktree = await provider.create({ repo: repo.path });
  await provider.diff(worktree.branch, { repo: repo.path });
  return worktree;
}

test("a worktree's daemon starts by itself, unless the run has been released by then", MONITOR, async () => {
  const [{ provider }, repo] = [watching({ fileMonitor: true }), makeRepo()];
  const has = (run, name) => existsSync(`${inside(run).git('rev-parse', '--absolute-git-dir')}/${name}`);
  const released = await provider.create({ repo: repo.path });
  await released.release();
  // On a slow machine it may have begun before the release.
  const hadBegun = has(released, 'coppice/monitored-folder');

  const held = await provider.create({ repo: repo.path });
  await until(() => has(held, 'fsmonitor--daemon'));

  expect(has(released, 'coppice/monitored-folder')).toBe(hadBegun);
});

test('a write that the monitor misses is delivered all the same', MONITOR, async () => {
  const [repo, link] = [makeRepo({ 'a.txt': 'a\n' }), freshPath()];
  const { provider, uses } = watching({ fileMonitor: true });
  const worktree = await provider.create({ repo: repo.path });
  linkSync(inside(worktree).file('a.txt'), link);
  const diff = () => provider.diff(worktree.branch, { repo: repo.path });
  // Git goes on looking at a file that is of the same second as its index.
  const later = Date.now() + 1100;
  await until(() => Date.now() > later);
  for (const _ of [1, 2]) await diff();

  appendFileSync(link, 'through the link\n');
  uses.length = 0;
  const { commit } = await worktree.finalize();

  expect([uses.includes(worktree.path), repo.show(commit, 'a.txt')]).toEqual([true, 'a\nthrough the link\n']);
});

/** A daemon goes on watching the old folder. */
function replaceWithCopy(folder: string): void {
  const away = freshPath();
  renameSync(folder, away);
  cpSync(away, folder, { recursive: true });
}

test('a checkout whose folder was replaced under its daemon is read as it is', MONITOR, async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const source = inside({ path: freshPath() });
  repo.git('worktree', 'add', '-q', '--detach', source.path);
  const { provider, uses } = watching({ fileMonitor: true });
  const worktree = await provider.create({ repo: source.path });
  // Coppice cannot know which folder this daemon watches, so only the ending's last look finds the deletion.
  inside(worktree).git('-c', 'core.fsmonitor=true', 'status');
  replaceWithCopy(worktree.path);
  const later = Date.now() + 1100;
  await until(() => Date.now() > later);
  for (const _ of [1, 2]) {
    await provider.diff(worktree.branch, { repo: repo.path });
    await (await provider.create({ repo: source.path })).discard();
  }

  rmSync(inside(worktree).file('a.txt'));
  uses.length = 0;
  expect((await worktree.finalize()).files).toMatchObject([{ path: 'a.txt', status: 'deleted' }]);
  expect(uses).toContain(worktree.path);

  replaceWithCopy(source.path);
  const next = await provider.create({ repo: source.write({ 'b.txt': 'edited\n', 'new.txt': 'n\n' }).path });
  expect([uses.includes(source.path), readFiles(next.path)]).toEqual([true, readFiles(source.path)]);
  await next.discard();
});

test("a daemon that the run's git started is ended in silence, and not started again", MONITOR, async () => {
  turnMonitorOn();
  const repo = makeRepo();
  const { provider, uses } = watching();
  const worktree = await provider.create({ repo: repo.path });
  await worktree.exec('git', ['status']);
  await provider.diff(worktree.branch, { repo: repo.path });
  uses.length = 0;

  const { endedProcesses } = await worktree.finalize();

  expect([endedProcesses, uses.includes(worktree.path)]).toEqual([[], false]);
  await until(() => listMonitorDaemons().length === 1);
});

test('a folder of the source that becomes a repository, or stops being one, is seen', MONITOR, async () => {
  const repo = makeRepo().write({ 'tool/deep/a.txt': 'a\n' });
  const { provider, uses } = watching({ fileMonitor: true });
  const countReplayed = async (times: number): Promise<number[]> => {
    const counts: number[] = [];
    while (counts.length < times) {
      const worktree = await provider.create({ repo: repo.path });
      counts.push(worktree.untrackedCount);
      await worktree.discard();
    }
    return counts;
  };
  expect(await countReplayed(2)).toEqual([1, 1]);

  repo.git('init', '-q', 'tool');
  expect(await countReplayed(2)).toEqual([0, 0]);
  rmSync(repo.file('tool/.git'), { recursive: true });
  expect(await countReplayed(1)).toEqual([1]);

  expect(uses).toContain(repo.path);
});

test('the files of a folder that was moved away and made anew no longer count', MONITOR, async () => {
  const repo = makeRepo().write({ 'logs/1.txt': '1\n' });
  const { provider, uses } = watching({ fileMonitor: true, replay: { maxFiles: 1 } });
  for (let times = 0; times < 3; times++) await (await provider.create({ repo: repo.path })).discard();
  repo.write({ 'logs/2.txt': '2\n' });
  await expect(provider.create({ repo: repo.path })).rejects.toMatchObject({ code: 'REPLAY_FAILED' });
  expect(uses).toContain(repo.path);

  renameSync(repo.file('logs'), freshPath());
  mkdirSync(repo.file('logs'));

  expect((await provider.create({ repo: repo.path })).untrackedCount).toBe(0);
});

test.for(['stages', 'stages with a monitor and a list of their own, and Coppice has no index'])(
  'a file made while the daemon was dead is replayed, although the user then %s',
  MONITOR,
  async (how) => {
    const repo = makeRepo().write({ 'notes/first.txt': '1\n' });
    const { provider, uses } = watching({ fileMonitor: true });
    const own = ['core.fsmonitor=true', 'core.untrackedCache=true', 'status.showUntrackedFiles=all'];
    const asUser = (...args) => repo.git(...(how === 'stages' ? [] : own.flatMap((one) => ['-c', one])), ...args);
    for (let times = 0; times < 3; times++) await (await provider.create({ repo: repo.path })).discard();
    for (let times = 0; times < 2; times++) asUser('status');
    expect(uses).toContain(repo.path);

    for (const pid of listMonitorDaemons()) process.kill(pid, 'SIGKILL');
    await until(() => listMonitorDaemons().length === 0);
    repo.write({ 'notes/second.txt': '2\n', 'staged.txt': 's\n' });
    asUser('update-index', '--add', 'staged.txt');
    if (how !== 'stages') rmSync(repo.file('.git/coppice/monitored-index'));

    expect(readFiles((await provider.create({ repo: repo.path })).path)).toEqual(readFiles(repo.path));
  },
);

test(
  'a file made just after a slow git has read its folder is replayed, although the daemon dies',
  MONITOR,
  async () => {
    const repo = makeRepo().write({ 'notes/first.txt': '1\n' });
    const { provider, uses } = watching({ fileMonitor: true });
    for (let times = 0; times < 3; times++) await (await provider.create({ repo: repo.path })).discard();
    expect(uses).toContain(repo.path);
    // Git compares whole seconds. The folder changes twice in one, and the index is written in the next.
    const script = `case " $* " in *" core.fsmonitor=true "*" status "*) rm "$0" ;; *) exec "$GIT" "$@" ;; esac
disk_second() { touch .git/clock; date -r .git/clock +%s; }
next_second() { now=$(disk_second); while [ "$(disk_second)" = "$now" ]; do sleep 0.05; done; }
next_second; touch notes/second.txt; "$GIT" "$@"; touch notes/third.txt; next_second; touch "$GIT_INDEX_FILE"`;
    const wrapper = writeScript(freshPath('git'), `GIT='${findProgram('git')}'\n${script}`);
    process.env.PATH = dirname(wrapper) + delimiter + process.env.PATH;
    await provider.create({ repo: repo.path });
    for (const pid of listMonitorDaemons()) process.kill(pid, 'SIGKILL');
    await until(() => listMonitorDaemons().length === 0);

    const { path } = await provider.create({ repo: repo.path });

    expect(readdirSync(`${path}/notes`)).toEqual(['first.txt', 'second.txt', 'third.txt']);
  },
);

test('a create does not wait for ever for a paused daemon', MONITOR, async () => {
  turnMonitorOn();
  const repo = makeRepo();
  const collecting = ['--expose-gc', '--import', 'data:text/javascript,setInterval(gc, 2000).unref()'];
  const create = () => start(process.execPath, [...collecting, BIN, 'create', '--json'], { cwd: repo.path }).done;
  for (const _ of [1, 2]) await create();
  const daemons = listMonitorDaemons();
  expect(daemons).not.toEqual([]);
  for (const pid of daemons) process.kill(pid, 'SIGSTOP');
  repo.write({ 'new.txt': 'n\n' });

  const { stdout } = await create();

  expect(readFiles(JSON.parse(stdout).path)).toEqual(readFiles(repo.path));
});

test("a worktree's daemon goes with it, and the source's with the setting", MONITOR, async () => {
  const repo = makeRepo();
  const before = readCheckout(repo);
  const { provider } = watching({ fileMonitor: true });
  const [ended, deleted] = [await monitoredRun(repo, provider), await monitoredRun(repo, provider)];
  const plain = await new WorktreeProvider().create({ repo: makeRepo().path });
  inside(plain).git('-c', 'core.fsmonitor=true', 'status');
  expect(listMonitorDaemons()).toHaveLength(4);

  await ended.finalize();
  await plain.finalize();
  await deleted.release();
  rmSync(deleted.path, { recursive: true });
  await provider.prune({ repo: repo.path });
  await until(() => listMonitorDaemons().length === 1);

  await (await new WorktreeProvider().create({ repo: repo.path })).finalize();
  await until(() => listMonitorDaemons().length === 0);
  expect(readCheckout(repo)).toEqual(before);
});

test("the user's own monitor hook is asked about the source", async () => {
  const [repo, hook] = [makeRepo({ 'a.txt': 'a\n' }), freshPath()];
  // A token, and then a path that stands for every file.
  writeScript(hook, "printf 'token\\0/\\0'");
  repo.git('config', 'core.fsmonitor', hook);
  const { provider, uses } = watching();
  for (const _ of [1, 2]) await (await provider.create({ repo: repo.path })).finalize();
  uses.length = 0;

  const worktree = await provider.create({ repo: repo.write({ 'a.txt': 'edited\n', 'new.txt': 'n\n' }).path });

  expect([uses, readFiles(worktree.path)]).toEqual([[repo.path], readFiles(repo.path)]);
  await worktree.finalize();
});
