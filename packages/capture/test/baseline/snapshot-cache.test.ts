/** @module-tag disk */
import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  failureOf,
  findLitter,
  freshPath,
  inside,
  makeRepo,
  readCheckout,
  readFiles,
  until,
} from '../../../../fixtures/index.ts';
import { untilSnapshotHolds } from '../../../../fixtures/worktrees.ts';

const LARGE = 'line\r\n'.repeat(200_000);

/** Returns what a run with no spare sees, and how the snapshot came about. */
async function replay(repo) {
  const logged = [];
  const logger = { info() {}, warn() {}, debug: (fields) => logged.push(fields) };
  const worktree = await new WorktreeProvider({ logger, config: { pool: { size: 0 } } }).create({ repo: repo.path });
  const snapshot = logged.findLast((fields) => fields.snapshot)?.snapshot;
  const { sourceDirty, untrackedCount, warnings } = worktree;
  const seen = { files: readFiles(worktree.path), tree: repo.rev(`${worktree.baseCommit}^{tree}`) };
  expect([repo.rev(worktree.branch), inside(worktree).status()]).toEqual([worktree.baseCommit, []]);
  await worktree.discard();
  return { ...seen, sourceDirty, untrackedCount, warnings, snapshot };
}

/** Expects the same as from a create that knows of no earlier one. */
async function replayAndCompare(repo) {
  const before = readCheckout(repo);
  const repeated = await replay(repo);
  rmSync(repo.file('.git/coppice/snapshot.json'));
  expect(await replay(repo)).toEqual({ ...repeated, snapshot: 'new' });
  expect(readCheckout(repo)).toEqual(before);
  return repeated;
}

async function rememberedSource(more = {}) {
  const repo = makeRepo({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n', 'src/d.txt': 'd\n' });
  await untilSnapshotHolds(repo.write({ 'a.txt': 'A\n', 'c.txt': null, 'new.txt': 'n\n', ...more }));
  return repo;
}

test('a source that has not changed is captured once', async () => {
  const repo = await rememberedSource();

  expect(await replayAndCompare(repo)).toMatchObject({ files: readFiles(repo.path), snapshot: 'reused' });
});

test.each([
  ['a same-size edit of a changed file', 'updated', (repo) => repo.write({ 'a.txt': 'Z\n' })],
  ['a same-size edit of an untracked file', 'updated', (repo) => repo.write({ 'new.txt': 'z\n' })],
  ['an edit of a clean file', 'updated', (repo) => repo.write({ 'b.txt': 'z\n' })],
  ['an edit that was taken back', 'updated', (repo) => repo.write({ 'a.txt': 'a\n' })],
  ['all edits were taken back', 'updated', (repo) => repo.write({ 'a.txt': 'a\n', 'c.txt': 'c\n', 'new.txt': null })],
  ['a new untracked file', 'updated', (repo) => repo.write({ 'deep/other.txt': 'o\n' })],
  ['a mode change', 'updated', (repo) => chmodSync(repo.file('new.txt'), 0o755)],
  ['a file became a folder', 'updated', (repo) => repo.write({ 'b.txt': null, 'b.txt/in': 'i\n' })],
  ['a folder became a file', 'updated', (repo) => repo.write({ src: null }).write({ src: 'file\n' })],
  ['`git add -N`', 'updated', (repo) => repo.git('add', '-N', 'new.txt')],
  ['the pruning of its objects', 'updated', (repo) => repo.git('gc', '-q', '--prune=now')],
  ['a commit', 'updated', (repo) => repo.commit({ 'b.txt': 'z\n' })],
  ['a commit of some of the work', 'updated', (repo) => repo.git('commit', '-qm', 'some', 'a.txt')],
  ['a change of home', 'reused', () => Object.assign(process.env, { COPPICE_HOME: freshPath() })],
  ['a hidden edit', 'new', (repo) => repo.write({ 'b.txt': 'z\n' }).git('update-index', '--assume-unchanged', 'b.txt')],
])('the next run sees the source after %s', async (_what, snapshot, change) => {
  const repo = await rememberedSource();

  change(repo);

  expect(await replay(repo)).toMatchObject({ files: readFiles(repo.path), snapshot });
});

test.each([
  ['has become ignored', 'new.txt', (repo) => repo.write({ '.git/info/exclude': 'new.txt\n' })],
  [
    'left the index and is ignored',
    'a.txt',
    (repo) => repo.write({ '.git/info/exclude': 'a.txt\n' }).git('rm', '-q', '--cached', 'a.txt'),
  ],
  ['is a staged sidecar', '.agent_context/x', (repo) => repo.write({ '.agent_context/x': 'x' }).git('add', '-A')],
  ['is in a nested repository', 'nested/x', (repo) => repo.write({ 'nested/x': 'x' }).git('init', '-q', 'nested')],
])('a file that %s is not replayed', async (_what, path, change) => {
  const repo = await rememberedSource();

  change(repo);

  const { [path]: leftOut, ...files } = readFiles(repo.path);
  expect([leftOut, (await replayAndCompare(repo)).files]).toEqual([expect.any(String), files]);
});

test('a large untracked file is not read again because another file changed', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', '.gitattributes': 'large filter=count\n' }).write({ large: LARGE });
  const reads = freshPath();
  repo.git('config', 'filter.count.clean', `pwd >> '${reads}'; cat`);
  await untilSnapshotHolds(repo);
  writeFileSync(reads, '');

  repo.write({ 'a.txt': 'edited\n' });

  const worktree = await new WorktreeProvider({ config: { pool: { size: 0 } } }).create({ repo: repo.path });

  expect(readFiles(worktree.path)).toEqual(readFiles(repo.path));
  expect(readFileSync(reads, 'utf8').split('\n')).not.toContain(repo.path);
});

test.each([
  ['a same-size edit', (repo) => repo.write({ large: LARGE.replace('line', 'LINE') })],
  ['a change of attributes', (repo) => repo.write({ '.gitattributes': 'large text\n' })],
  ['the pruning of its content', (repo) => repo.write({ 'b.txt': 'z\n' }).git('gc', '-q', '--prune=now')],
])('a large untracked file is read again after %s', async (_what, change) => {
  const repo = await rememberedSource({ large: LARGE });

  change(repo);

  expect((await replayAndCompare(repo)).files).toEqual(readFiles(repo.path));
});

test("files that were checked out ahead of a change of attributes come out as in git's own checkout", async () => {
  const repo = await rememberedSource();

  repo.write({ 'src/.gitattributes': '*.txt eol=crlf\n' });

  expect((await replayAndCompare(repo)).files['src/d.txt']).toBe('file d\r\n');
});

/** Runs `script` in the source once, while git reads the file `pause`, which sorts between `gen/` and `zebra`. */
async function replayDuring(repo, script) {
  const once = freshPath();
  repo.git('config', 'filter.pause.clean', `if rm '${once}' 2>/dev/null; then ${script}; fi; cat`);
  await untilSnapshotHolds(repo.write({ '.gitattributes': 'pause filter=pause\n' }));
  writeFileSync(once, '');
  repo.write({ pause: 'p\n', 'gen/api': 'old\n', zebra: 'z\n' });
  // Files that are this new get no stamp anyway.
  await until(() => Date.now() > lstatSync(repo.file('zebra')).ctimeMs + 100);
  await replay(repo);
  expect(existsSync(once)).toBe(false);
}

test('an untracked file that was away for a moment during one create is there for the next', async () => {
  const repo = makeRepo();
  await replayDuring(repo, 'rm zebra');

  repo.write({ zebra: 'back\n' });

  expect((await replayAndCompare(repo)).files).toEqual(readFiles(repo.path));
});

test('a folder that was swapped during one create is new for the next', async () => {
  const [repo, other] = [makeRepo(), makeRepo(null).write({ 'gen/api': 'new\n' })];

  await replayDuring(repo, `mv gen '${other.file('old')}'; mv '${other.file('gen')}' gen`);

  expect((await replayAndCompare(repo)).files['gen/api']).toBe('file new\n');
});

test('a mode that only the index had goes with its entry', async () => {
  const repo = makeRepo().write({ large: LARGE, 'run.sh': 'true\n' });
  repo.git('config', 'core.fileMode', 'false');
  repo.git('add', '--chmod=+x', 'run.sh');
  await untilSnapshotHolds(repo);

  repo.git('reset', '-q');

  expect((await replayAndCompare(repo)).files['run.sh']).toBe('file true\n');
});

test('ignored attributes count for as long as they are there', async () => {
  const repo = makeRepo({ '.gitignore': '.gitattributes\n' }).write({ '.gitattributes': 'n filter=up\n', n: 'n\n' });
  repo.git('config', 'filter.up.clean', 'tr a-z A-Z');
  await untilSnapshotHolds(repo);

  repo.write({ '.gitattributes': null });

  expect((await replayAndCompare(repo)).files.n).toBe('file n\n');
});

test('the warning of an excluded change goes with the change', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', '.coppice.yaml': 'replay: { exclude: [a.txt] }\n' });
  await untilSnapshotHolds(repo.write({ 'a.txt': 'edited\n' }));

  repo.write({ 'a.txt': 'a\n' });

  expect((await replayAndCompare(repo)).warnings).toEqual([]);
});

test('a link that has come to lead back into the source is refused', async () => {
  const [repo, outside] = [makeRepo(), freshPath()];
  symlinkSync(makeRepo().path, outside);
  symlinkSync(outside, repo.file('data'));
  await until(() => Date.now() > lstatSync(repo.file('data')).ctimeMs + 100);
  await replay(repo);

  unlinkSync(outside);
  symlinkSync(repo.path, outside);

  expect(await failureOf(replay(repo))).toMatchObject({ code: 'REPLAY_FAILED', files: ['data'] });
});

test('a source that can no longer be replayed leaves no branch or checkout of the last snapshot', async () => {
  const repo = await rememberedSource();
  symlinkSync('../outside', repo.file('link'));

  expect((await failureOf(replay(repo))).code).toBe('REPLAY_FAILED');
  expect(findLitter(repo)).toEqual([]);
});
