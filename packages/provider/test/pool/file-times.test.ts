/** @module-tag disk */
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { freshPath, inside, makeRepo, readFiles, startRun, until } from '../../../../fixtures/index.ts';

const FILES = { '.gitignore': 'out/\n*.log\n', 'word.txt': 'original\n', 'src/deep/a.txt': 'a\n', 'lib/b.txt': 'b\n' };
const MANY = Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`many/${at}`, `${at}`]));
const ONLY_SOME = 'pool: { dateAll: false }\n';
const HOUR_MS = 3_600_000;

async function readySpares(repo) {
  const list = () => new WorktreeProvider().listSpares({ repo: repo.path });
  await until(async () => (await list()).every(({ ready }) => ready));
  return list();
}

/** As make does it: the output is written unless it is at least as new as its source. */
function build(checkout, folder) {
  const [source, output] = [checkout.file('word.txt'), join(folder, 'word')];
  mkdirSync(folder, { recursive: true });
  if (!existsSync(output) || statSync(source).mtimeMs > statSync(output).mtimeMs)
    writeFileSync(output, readFileSync(source));
  return readFileSync(output, 'utf8');
}

const inodeOf = (folder) => statSync(join(folder, 'lib/b.txt')).ino;
const setBack = (file, ms) => utimesSync(file, new Date(Date.now() - ms), new Date(Date.now() - ms));

test.each([
  ['a shared folder', {}],
  ['copied output', { '.worktreeinclude': 'out/\n' }],
])("a run in a spare does not take the user's build in %s for its own", async (_where, files) => {
  const repo = makeRepo({ ...FILES, ...files });
  const shared = freshPath();
  const outOf = (checkout) => ('.worktreeinclude' in files ? checkout.file('out') : shared);
  const [spare] = (await new WorktreeProvider().warm({ repo: repo.path, count: 1 })).spares;
  const inode = inodeOf(join(spare.path, 'tree'));
  build(repo.write({ 'word.txt': 'experiment\n' }), outOf(repo));

  const run = await startRun(repo, { replay: false });

  expect([inodeOf(run.path), build(run.tree, outOf(run.tree))]).toEqual([inode, 'original\n']);
  expect(run.tree.lines('diff-files', '--name-only')).toEqual([]);
});

/** A large repository with two spares, and a snapshot for the next create to update. */
async function withLargeSpares(settings = '') {
  const repo = makeRepo({ ...FILES, ...MANY, ...(settings && { '.coppice.yaml': settings }) });
  await new WorktreeProvider().warm({ repo: repo.path });
  return repo;
}

function buildAndUndo(checkout, shared) {
  build(checkout.write({ 'word.txt': 'experiment\n' }), shared);
  // As when a backup is put back.
  checkout.write({ 'word.txt': 'original\n' });
  setBack(checkout.file('word.txt'), HOUR_MS);
  checkout.status();
}

test('without dateAll, only what some checkout has built with other content gets a new time', async () => {
  const [repo, shared] = [await withLargeSpares(ONLY_SOME), freshPath()];
  const warmedAt = Date.now();
  const expectRebuild = async (options = {}) => {
    const run = await startRun(repo, { branch: undefined, ...options });
    expect(build(run.tree, shared)).toBe('original\n');
    expect(statSync(run.tree.file('many/8')).mtimeMs).toBeLessThan(warmedAt);
    expect(run.tree.write({ 'many/7': 'x' }).lines('diff-files', '--name-only')).toEqual(['many/7']);
    return run;
  };
  const experiment = (checkout) => {
    rmSync(shared, { recursive: true, force: true });
    buildAndUndo(checkout, shared);
  };

  // By the user.
  experiment(repo);
  const live = await expectRebuild();
  // By a run that is still going on.
  experiment(live.tree);
  const next = await expectRebuild();
  await next.discard();
  await readySpares(repo);
  // By a run that has ended, and left no spare.
  experiment(live.tree);
  rmSync(join(live.tree.git('rev-parse', '--absolute-git-dir'), 'coppice-index'));
  await live.discard();
  await (await expectRebuild()).discard();
  await readySpares(repo);
  // By the user, whose edit is not replayed.
  build(repo.write({ 'word.txt': 'experiment\n' }), shared);
  await expectRebuild({ replay: false });
});

test.each([
  ['by default', '', {}],
  ['without dateAll, if a variable names the folder', ONLY_SOME, { CARGO_TARGET_DIR: 'shared' }],
])("a large spare is newer than another clone's build %s", async (_when, settings, env) => {
  const [repo, shared] = [await withLargeSpares(settings), freshPath()];
  build(makeRepo({ 'word.txt': 'elsewhere\n' }), shared);
  // The files get the end of the last second, so that git need not read them.
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000 + 20;
  await until(() => Date.now() > nextSecond);

  const { tree } = await startRun(repo, { env });

  expect(build(tree, shared)).toBe('original\n');
  expect(tree.write({ 'many/7': 'x' }).lines('diff-files', '--name-only')).toEqual(['many/7']);
});

test('a large spare is newer than a build that another checkout made a moment before', async () => {
  const [repo, shared] = [makeRepo({ ...FILES, ...MANY }), freshPath()];
  await new WorktreeProvider().warm({ repo: repo.path, count: 1 });
  const other = inside({ path: freshPath() });
  repo.git('worktree', 'add', '-q', '--detach', '--no-checkout', other.path);
  build(other.write({ 'word.txt': 'elsewhere\n' }), shared);

  const { tree } = await startRun(repo.write({ 'lib/b.txt': 'B\n' }));

  expect(build(tree, shared)).toBe('original\n');
  expect(tree.write({ 'many/7': 'x' }).lines('diff-files', '--name-only')).toEqual(['many/7']);
});

test('a kept cache is older than the sources, even if it was dated in the future', async () => {
  const repo = makeRepo({ ...FILES, '.coppice.yaml': 'pool: { keep: [out] }\n' });
  const first = await startRun(repo);
  build(first.tree.write({ 'word.txt': 'by first\n' }), first.tree.file('out'));
  setBack(first.tree.file('out/word'), -HOUR_MS);
  await first.discard();
  await readySpares(repo);

  const { tree } = await startRun(repo);

  expect([tree.read('out/word'), build(tree, tree.file('out'))]).toEqual(['by first\n', 'original\n']);
});

test.each([
  ['a fresh checkout', [], 0, '2'],
  ['a spare', [], 1, '2'],
  ['a spare with SHA-256 and a version 4 index', ['--object-format=sha256'], 1, '4'],
])('a clock that steps back after %s leaks nothing to the next run', async (_what, flags, count, version) => {
  const repo = makeRepo({ ...FILES, [`src/${'é'.repeat(100)}`]: 'long' }, ...flags);
  repo.git('config', 'index.version', version);
  await new WorktreeProvider().warm({ repo: repo.path, count });
  const first = await startRun(repo);
  const inode = inodeOf(first.path);
  // The time of the checkout is that of this file.
  setBack(join(first.tree.git('rev-parse', '--absolute-git-dir'), 'coppice-origin.json'), -HOUR_MS);
  first.tree.write({ 'src/deep/discarded.txt': 'x', 'src/x.log': 'x', 'word.txt': 'ORIGINAL\n' });
  chmodSync(first.tree.file('src/deep/a.txt'), 0o600);
  await first.discard();
  await readySpares(repo);

  const next = await startRun(repo);

  expect([inodeOf(next.path), readFiles(next.path)]).toEqual([inode, readFiles(repo.path)]);
  expect(statSync(next.tree.file('src/deep/a.txt')).mode).toBe(statSync(repo.file('src/deep/a.txt')).mode);
});

test('a spare that an earlier release scrubbed is dropped', async () => {
  const repo = makeRepo(FILES);
  const [spare] = (await new WorktreeProvider().warm({ repo: repo.path, count: 1 })).spares;
  const record = JSON.parse(inside(spare).read('spare.json'));
  inside(spare).write({ 'tree/lib/leaked': 'x' });
  const seal = { kept: [], watched: [], bytes: record.seal.bytes };
  inside(spare).write({ 'spare.json': JSON.stringify({ ...record, seal }) });

  expect(readFiles((await startRun(repo)).path)).toEqual(readFiles(repo.path));
  expect(existsSync(spare.path)).toBe(false);
});
