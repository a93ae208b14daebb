/** @module-tag disk */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, onTestFinished, test } from 'vitest';
import {
  Barrier,
  BIN,
  coppice,
  freshPath,
  inside,
  makeRepo,
  readFiles,
  start,
  until,
} from '../../../../fixtures/index.ts';

const FILES = { '.gitignore': 'cache\n', 'old/sub/a.txt': 'a\n', 'new/sub/b.txt': 'b\n' };
const KEEP = 'pool: { keep: [cache] }\n';
const create = (repo, options = {}) => new WorktreeProvider().create({ repo: repo.path, ...options });

/** Ends a run after `use`, and returns the spares once they are scrubbed. */
async function afterRun(repo, use, options = {}) {
  const worktree = await create(repo, options);
  await use(inside(worktree), worktree);
  await worktree.finalize();
  const list = () => new WorktreeProvider().listSpares({ repo: repo.path });
  await until(async () => (await list()).every(({ ready }) => ready));
  return list();
}

test("a folder that took another's name brings none of its subfolders' files to the next run", async () => {
  const repo = makeRepo(FILES);
  await afterRun(repo, () => {});
  const spares = await afterRun(repo, (tree) => {
    tree.git('rm', '-rq', 'old');
    tree.git('mv', 'new', 'old');
  });

  await using next = await create(repo);

  expect(spares).toHaveLength(1);
  expect(readFiles(next.path)).toEqual(readFiles(repo.path));
});

test('a run that is finalized under another umask does not give the next one its modes', async () => {
  const repo = makeRepo(FILES);
  const modesIn = (tree) => ['.', 'old/sub/a.txt'].map((path) => statSync(tree.file(path)).mode);
  const umask = process.umask(0o022);
  onTestFinished(() => void process.umask(umask));
  let fresh: number[] = [];
  await afterRun(repo, (tree) => {
    fresh = modesIn(tree);
    tree.write({ 'old/sub/a.txt': 'edited\n' });
    process.umask(0o077);
  });
  process.umask(0o022);

  await using next = await create(repo);

  expect(modesIn(inside(next))).toEqual(fresh);
});

test('a kept cache holds no sidecar and no copied secret of the last run', async () => {
  const repo = makeRepo({ ...FILES, '.coppice.yaml': `${KEEP}copyFiles: [cache/token]\n` });
  repo.write({ 'cache/token': 'revoked' });
  await afterRun(repo, async (tree, worktree) => {
    tree.write({ 'cache/built': 'built' });
    await worktree.writeSidecar('cache/brief.md', 'brief');
  });
  repo.write({ 'cache/token': 'renewed' });

  await using next = await create(repo);

  expect(readFiles(inside(next).file('cache'))).toEqual({ built: 'file built', token: 'file renewed' });
});

test('a sidecar is not looked for through a link in a kept cache', async () => {
  const repo = makeRepo({ ...FILES, '.coppice.yaml': KEEP });
  repo.write({ 'cache/sub/brief.md': "the user's" });

  const spares = await afterRun(repo, async (tree, worktree) => {
    await worktree.writeSidecar('cache/sub/brief.md', 'brief');
    rmSync(tree.file('cache/sub'), { recursive: true });
    symlinkSync(repo.file('cache/sub'), tree.file('cache/sub'));
  });

  expect(spares).toHaveLength(1);
  expect(existsSync(repo.file('cache/sub/brief.md'))).toBe(true);
});

test("a kept cache that git has stopped ignoring is not delivered as the next run's work", async () => {
  const repo = makeRepo({ '.coppice.yaml': KEEP });
  repo.write({ '.git/info/exclude': 'cache\n' });
  await afterRun(repo, (tree) => tree.write({ 'cache/built': 'built' }));
  repo.write({ '.git/info/exclude': '' });

  expect((await (await create(repo)).finalize()).branch).toBeNull();
});

test.skipIf(spawnSync('unshare', ['-rm', 'true']).status !== 0)(
  'a folder that a container has mounted does not become a spare',
  async () => {
    const app = freshPath();
    mkdirSync(app);

    const spares = await afterRun(makeRepo(FILES), async (tree) => {
      const script = 'mount --bind "$0" "$1" && cd "$1" && echo up && read line';
      const container = spawn('unshare', ['-rm', 'sh', '-c', script, tree.file('old/sub'), app], { cwd: '/' });
      onTestFinished(() => void container.kill());
      await once(container.stdout, 'data');
    });

    expect(spares).toEqual([]);
  },
);

const CONTAINER = ['-rpf', '--mount-proc', '--kill-child'];
const canContain = spawnSync('unshare', [...CONTAINER, 'true']).status === 0;

test.skipIf(!canContain)(
  'a container reuses its folders, and a process outside cannot write to the next run',
  async () => {
    const repo = makeRepo({ ...FILES, '.coppice.yaml': KEEP });
    const [first, between, second, outside] = [new Barrier(), new Barrier(), new Barrier(), new Barrier()];
    const runs = '"$0" "$1" run -b one -- sh -c "$2" && sh -c "$3" && "$0" "$1" run -b two -- sh -c "$4"';
    const scripts = [`mkdir -p cache/sub; ${first.script}`, between.script, second.script];
    const container = start('unshare', [...CONTAINER, 'sh', '-c', runs, process.execPath, BIN, ...scripts], {
      cwd: repo.path,
    });
    await first.reached();
    const one = inside({ path: repo.worktrees()[0] });
    const { ino } = statSync(one.file('old/sub/a.txt'));
    const write = `${outside.script}; for file in late ../late a.txt; do echo late > $file; done`;
    const writers = ['old/sub', 'cache/sub'].map((folder) => start('sh', ['-c', write], { cwd: one.file(folder) }));
    await outside.reached(2);
    first.open();
    await between.reached();
    // A create does not wait for a spare that is still being scrubbed.
    await until(async () => (await new WorktreeProvider().listSpares({ repo: repo.path })).every(({ ready }) => ready));
    between.open();
    await second.reached();

    outside.open();
    await Promise.all(writers.map(({ done }) => done));

    const two = inside({ path: repo.worktrees()[0] });
    expect([statSync(two.file('old/sub/a.txt')).ino, existsSync(two.file('cache/sub'))]).toEqual([ino, true]);
    expect(readFiles(two.path)).toEqual(readFiles(repo.path));
    second.open();
    expect((await container.done).status).toBe(0);
  },
);

test.skipIf(!canContain)('a run that is ended from where its processes cannot be seen leaves no spare', async () => {
  const repo = makeRepo(FILES);
  await coppice(repo, 'create', '-b', 'one');

  const ended = await start('unshare', [...CONTAINER, process.execPath, BIN, 'finalize', 'one'], { cwd: repo.path })
    .done;

  expect([ended.status, await new WorktreeProvider().listSpares({ repo: repo.path })]).toEqual([0, []]);
});
