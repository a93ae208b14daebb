/** @module-tag disk */
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  Barrier,
  coppice,
  coppiceJson,
  failureOf,
  freshPath,
  inside,
  makeRepo,
  readFiles,
  start,
  until,
} from '../../../../fixtures/index.ts';
import { THOROUGH } from '../../../../fixtures/worktrees.ts';

const FILES = {
  '.gitignore': '*.log\nnode_modules/\n',
  'a.txt': 'a\n',
  'src/b.txt': 'b\n',
  'src/deep/c.txt': 'c\n',
  'lib/b.txt': 'x\n',
};

/** A run that also says whether it was made from a spare. */
async function create(repo, { config, ...options } = {}) {
  const messages = [];
  const logger = { debug() {}, warn() {}, info: (_fields, message) => messages.push(message) };
  const worktree = await new WorktreeProvider({ logger, config }).create({ repo: repo.path, ...options });
  return { ...worktree, tree: inside(worktree), fromSpare: messages.includes('used a spare') };
}

async function settledSpares(repo) {
  const list = () => new WorktreeProvider().listSpares({ repo: repo.path });
  await until(async () => (await list()).every(({ ready }) => ready));
  return list();
}

async function leaveSpare(repo, use = () => {}, options = {}) {
  const run = await create(repo, options);
  await use(run);
  await run.discard();
  return (await settledSpares(repo))[0];
}

/** All that a run could tell two worktrees apart by, other than times and inode numbers. */
function describeWorktree({ tree }) {
  const entries = ['.', ...readdirSync(tree.path, { recursive: true })].filter((path) => path !== '.git').toSorted();
  const describe = (path) => {
    const stats = lstatSync(tree.file(path));
    const content = stats.isFile()
      ? readFileSync(tree.file(path), 'latin1')
      : stats.isSymbolicLink() && readlinkSync(tree.file(path));
    return [path, stats.mode.toString(8), stats.isFile() && stats.nlink, content];
  };
  return {
    entries: entries.map(describe),
    index: tree.git('ls-files', '-v', '--stage'),
    status: tree.git('status', '--porcelain', '--ignored'),
  };
}

/** Creates with the pool and without it, and expects the same. Returns whether a spare was used. */
async function expectLikeFresh(repo, options = {}) {
  const [pooled, fresh] = [
    await create(repo, options),
    await create(repo, { ...options, config: { pool: { size: 0 } } }),
  ];
  expect(fresh.fromSpare).toBe(false);
  expect(describeWorktree(pooled)).toEqual(describeWorktree(fresh));
  expect((await pooled.finalize()).branch).toBeNull();
  await fresh.finalize();
  return pooled.fromSpare;
}

test("a finalized worktree's folder becomes the next worktree, and only what differs is written", async () => {
  const repo = makeRepo(FILES);
  await leaveSpare(repo);
  const first = await create(repo);
  const { ino, birthtimeMs } = lstatSync(first.tree.file('lib/b.txt'));
  first.tree.write({ 'a.txt': 'by the first run\n' });
  await first.finalize();
  expect(await settledSpares(repo)).toHaveLength(1);
  expect(repo.worktrees()).toEqual([]);
  repo.commit({ 'src/b.txt': 'newer\n', 'src/deep/c.txt': null });
  repo.write({ 'untracked.txt': 'u\n' });

  const second = await create(repo);

  expect(second.fromSpare).toBe(true);
  expect(lstatSync(second.tree.file('lib/b.txt'))).toMatchObject({ ino, birthtimeMs });
  expect(readFiles(second.path)).toEqual(readFiles(repo.path));
  expect(second.tree.status()).toEqual([]);
  expect(repo.rev(second.branch)).toBe(second.baseCommit);
  await second.discard();
});

const attempt = (step) => {
  try {
    step();
  } catch {
    // An earlier step of the same sequence took away what this one needs.
  }
};

const MISCHIEF = {
  edit: (tree, path) => tree.write({ [path]: 'z\n' }),
  remove: (tree, path) => rmSync(tree.file(path), { recursive: true }),
  'make private': (tree, path) => chmodSync(tree.file(path), 0o700),
  'make shared': (tree, path) => chmodSync(tree.file(dirname(path)), 0o2777),
  'add an ignored file': (tree, path) => tree.write({ [`${dirname(path)}/secret.log`]: 'secret' }),
  'add a cache': (tree, path) => tree.write({ [`${dirname(path)}/node_modules/x/y.js`]: 'y' }),
  'add a sidecar': (tree, path) => tree.write({ [`${dirname(path)}/.agent_context/brief.md`]: 'brief' }),
  'add an empty folder': (tree, path) => mkdirSync(tree.file(`${dirname(path)}/empty`)),
  'hide a repository': (tree) => tree.write({ 'src/.git/config': 'secret' }),
  'link from outside': (tree, path) => linkSync(tree.file(path), freshPath()),
  'replace by a link': (tree, path) => [
    rmSync(tree.file(path), { recursive: true }),
    symlinkSync('/', tree.file(path)),
  ],
  'replace by a folder': (tree, path) => tree.write({ [path]: null, [`${path}/inner`]: 'i' }),
  'swap folders': (tree) =>
    [
      ['src', 'x'],
      ['lib', 'src'],
      ['x', 'lib'],
    ].map(([from, to]) => renameSync(tree.file(from), tree.file(to))),
};

const GIT_MISCHIEF = {
  'assume unchanged': (tree, path) => tree.git('update-index', '--assume-unchanged', path),
  'skip worktree': (tree, path) => tree.git('update-index', '--skip-worktree', path),
  commit: (tree) => tree.commit(),
  stage: (tree) => tree.git('add', '-f', '.'),
};

const steps = (kinds, maxLength) =>
  fc.array(
    fc.tuple(
      fc.constantFrom(...Object.keys(kinds)),
      fc.constantFrom('a.txt', 'src/b.txt', 'src/deep/c.txt', 'src/deep', 'lib/b.txt'),
    ),
    { maxLength },
  );

test('whatever the last run did, and whatever happened to the spare since, a worktree is like a fresh one', async () => {
  const ALL = { ...MISCHIEF, ...GIT_MISCHIEF };
  const SOURCE = {
    edit: MISCHIEF.edit,
    remove: MISCHIEF.remove,
    folder: MISCHIEF['replace by a folder'],
    commit: GIT_MISCHIEF.commit,
  };
  let reused = 0;
  const property = fc.asyncProperty(
    steps(ALL, 6),
    fc.oneof({ arbitrary: fc.constant([]), weight: 2 }, steps(MISCHIEF, 2)),
    steps(SOURCE, 2),
    async (byRun, bySomeone, byUser) => {
      const repo = makeRepo(FILES);
      // A worktree that was itself made from a spare is scrubbed with less to go by.
      if (byRun.length % 2 === 0) await leaveSpare(repo);
      const spare = await leaveSpare(repo, ({ tree }) => {
        for (const [kind, path] of byRun) attempt(() => ALL[kind](tree, path));
      });
      for (const [kind, path] of byUser) attempt(() => SOURCE[kind](repo, path));
      for (const [kind, path] of spare ? bySomeone : [])
        attempt(() => MISCHIEF[kind](inside({ path: join(spare.path, 'tree') }), path));
      if (await expectLikeFresh(repo)) reused++;
    },
  );

  const numRuns = Number(process.env.PROPERTY_RUNS ?? (THOROUGH ? 100 : 10));
  await fc.assert(property, { seed: 6, numRuns });

  expect(reused).toBeGreaterThan(numRuns / 2);
});

test('nothing of the last run is left in the spare itself', async () => {
  const repo = makeRepo(FILES);

  const spare = await leaveSpare(repo, async ({ tree, writeSidecar, writeSidecarBlock }) => {
    await writeSidecar('brief.md', 'secret');
    await writeSidecarBlock('a.txt', 'secret');
    tree.commit({ 'new.txt': 'secret' });
    tree.write({ 'src/.git/config': 'secret', 'x.log': 'secret' });
  });

  expect(readFiles(join(spare.path, 'tree'))).toEqual(readFiles(repo.path));
  expect(existsSync(join(spare.path, 'tree/src/.git'))).toBe(false);
});

test.each([
  ['its directory', (path) => `cd '${path}/src'`],
  ['an open file', (path) => `exec 3>> '${path}/a.txt'`],
])('a folder in which a process still has %s makes no spare', async (_what, enter) => {
  const barrier = new Barrier();

  const spare = await leaveSpare(makeRepo(FILES), async ({ path }) => {
    start('sh', ['-c', `${enter(path)}; ${barrier.script}`]);
    await barrier.reached();
  });

  expect(spare).toBeUndefined();
});

test.each([
  ['.gitattributes', (repo) => repo.commit({ 'src/.gitattributes': '*.txt eol=crlf\n' })],
  ['info/attributes', (repo) => repo.write({ '.git/info/attributes': '*.txt eol=crlf\n' })],
  ['core.autocrlf', (repo) => repo.git('config', 'core.autocrlf', 'true')],
  ['the sparse patterns', (repo) => repo.git('sparse-checkout', 'set', 'lib')],
])('a change of %s falls back to a fresh checkout', async (_what, change) => {
  const repo = makeRepo(FILES);
  await leaveSpare(repo);

  change(repo);

  expect(await expectLikeFresh(repo)).toBe(false);
});

test('filters and the post-checkout hook run for each worktree, and submodules come out the same', async () => {
  const repo = makeRepo({ ...FILES, '.gitattributes': 'c.txt filter=stamp\n' });
  repo.git('submodule', 'add', '-q', makeRepo({ 'inner.txt': 'i\n' }).path, 'vendor/sub');
  repo.commit();
  const stamp = freshPath();
  repo.git('config', 'filter.stamp.smudge', `cat; cat '${stamp}'`);
  repo.git('config', 'filter.stamp.clean', 'head -n 1');
  repo.hook('post-checkout', `cat '${stamp}' >> hook.log`);
  writeFileSync(stamp, 'first\n');
  await leaveSpare(repo, ({ tree }) => tree.write({ 'vendor/sub/inner.txt': 'edited\n' }));
  writeFileSync(stamp, 'second\n');

  const run = await create(repo);

  expect(run.fromSpare).toBe(true);
  expect(['src/deep/c.txt', 'hook.log', 'vendor/sub/inner.txt'].map((path) => run.tree.read(path))).toEqual([
    'c\nsecond\n',
    'second\n',
    'i\n',
  ]);
  expect(run.tree.status()).toEqual([]);
  await run.discard();
});

test('creates at once never share a spare, and the pool stays within its size', async () => {
  const repo = makeRepo(FILES);
  await new WorktreeProvider().warm({ repo: repo.path });

  const runs = await Promise.all(Array.from({ length: 6 }, () => create(repo)));

  expect(runs.filter(({ fromSpare }) => fromSpare)).toHaveLength(2);
  for (const run of runs) expect(readFiles(run.path)).toEqual(readFiles(repo.path));
  await Promise.all(runs.map((run) => run.finalize()));
  expect(await settledSpares(repo)).toHaveLength(2);
});

test('a size of 0 turns the pool off', async () => {
  const repo = makeRepo({ ...FILES, '.coppice.yaml': 'pool: { size: 0 }' });

  expect(await leaveSpare(repo)).toBeUndefined();
  expect(await new WorktreeProvider().warm({ repo: repo.path })).toEqual({
    spares: [],
    installs: [],
    warnings: [expect.stringContaining('turned off')],
  });
});

test('a create that fails puts its spare back', async () => {
  const repo = makeRepo(FILES);
  await leaveSpare(repo);
  symlinkSync('../outside', repo.file('link'));

  expect((await failureOf(create(repo))).code).toBe('REPLAY_FAILED');

  expect(await expectLikeFresh(repo, { replay: false })).toBe(true);
});

test('a large worktree is scrubbed by another process, after the command has exited', async () => {
  const repo = makeRepo({
    ...FILES,
    ...Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`many/${at}.txt`, `${at}\n`])),
  });

  await coppice(repo, 'run', '--', 'sh', '-c', 'chmod 600 many/1.txt; mkdir node_modules; touch node_modules/x');

  await settledSpares(repo);
  expect(await expectLikeFresh(repo)).toBe(true);
  await until(() => readdirSync(join(process.env.COPPICE_HOME, 'removed')).length === 0);
});

test('pool.keep carries ignored caches from run to run, and never to or from a pull request', async () => {
  const remote = makeRepo({ ...FILES, '.coppice.yaml': 'pool: { size: 1, keep: [node_modules, unignored] }' });
  remote.git('update-ref', 'refs/pull/1/head', 'HEAD');
  const repo = remote.clone();
  const install = ({ tree }) => tree.write({ 'src/node_modules/x.js': 'x', 'unignored/y': 'y' });
  const cachesOf = ({ tree }) => ['src/node_modules', 'unignored'].filter((path) => existsSync(tree.file(path)));
  await leaveSpare(repo, install);

  const fork = await create(repo, { pr: 1 });
  const next = await create(repo);
  expect([cachesOf(fork), cachesOf(next)]).toEqual([[], ['src/node_modules']]);
  install(fork);
  await fork.discard();
  await settledSpares(repo);

  const last = await create(repo);
  expect([last.fromSpare, cachesOf(last)]).toEqual([true, []]);
  expect(await next.finalize()).toMatchObject({ branch: null, warnings: [] });
  await last.finalize();
});

test('a change that only a later second gives away is scrubbed from a worktree that was a spare', async () => {
  const repo = makeRepo(FILES);
  await leaveSpare(repo);
  // Once the files are this old, the scrub leaves it to git to notice what changed in them.
  const old = Date.now() + 3100;
  await until(() => Date.now() > old);

  await leaveSpare(repo, ({ tree, fromSpare }) => {
    expect(fromSpare).toBe(true);
    chmodSync(tree.file('src/deep/c.txt'), 0o600);
    linkSync(tree.file('lib/b.txt'), freshPath());
  });

  expect(await expectLikeFresh(repo)).toBe(true);
});

test('a cache is kept over several runs, and the folder around it goes once git no longer tracks it', async () => {
  const repo = makeRepo({ ...FILES, '.coppice.yaml': 'pool: { size: 1, keep: [node_modules] }' });
  const cacheIn = (spare) => existsSync(join(spare.path, 'tree/src/deep/node_modules/x.js'));
  await leaveSpare(repo, ({ tree }) => tree.write({ 'src/deep/node_modules/x.js': 'x' }));
  expect(cacheIn(await leaveSpare(repo))).toBe(true);
  repo.commit({ 'src/deep/c.txt': null });

  const spare = await leaveSpare(repo, ({ tree }) => tree.write({ 'src/deep/secret.log': 'secret' }));

  expect(existsSync(join(spare.path, 'tree/src/deep'))).toBe(false);
});

test('warm fills the pool up to its size, and list shows it', async () => {
  const repo = makeRepo(FILES).write({ 'a.txt': 'dirty\n' });

  expect((await coppiceJson(repo, 'warm', '--count', '1')).json.spares).toMatchObject([
    { ready: true, repo: repo.path },
  ]);
  expect((await coppice(repo, 'warm', '--count', '5')).stderr).toContain('at most 2 spares');

  expect((await coppice(repo, 'list')).stdout).toMatch(/2 spares in the pool, taking [1-9][\d.]* KiB/);
  expect(repo.worktrees()).toEqual([]);
  expect(await expectLikeFresh(repo)).toBe(true);
});
