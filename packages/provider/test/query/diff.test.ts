import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, diff, listDelivered, text } from '../../../../fixtures/delivery.ts';
import {
  BIN,
  coppice,
  coppiceJson,
  failureOf,
  makeRepo,
  readCheckout,
  readFiles,
  startRun,
  testHome,
} from '../../../../fixtures/index.ts';

const pathsOf = ({ files }) => files.map(({ path }) => path);
const paths = ({ files }) => files.map(({ path }) => path);

test("a diff has the run's work alone, with counts and renames", async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', old: text() }).write({ 'a.txt': 'mine\n', 'private.txt': 'secret\n' });
  await deliver(repo, { 'a.txt': 'mine\nrun\n', old: null, 'new\tname': text(), z: '\0' });

  const found = await diff(repo);

  expect(found.files).toEqual([
    { path: 'a.txt', status: 'modified', oldPath: null, insertions: 1, deletions: 0, binary: false },
    { path: 'new\tname', status: 'renamed', oldPath: 'old', insertions: 0, deletions: 0, binary: false },
    { path: 'z', status: 'added', oldPath: null, insertions: 0, deletions: 0, binary: true },
  ]);
  expect(found.patch).toContain(' mine\n+run\n');
  expect(found.patch).not.toContain('secret');
  expect((await coppice(repo, 'diff', 'work', '--stat')).stdout).toBe(
    ' a.txt            |   1 +\n old => new\\tname |   0\n z                | Bin\n 3 files changed, 1 insertion(+), 0 deletions(-)\n',
  );
});

test("in a pipe it is a patch for git apply, byte for byte, whatever the user's config says", async () => {
  const repo = makeRepo({ 'src/a.txt': text({ 4: '' }) });
  let expected = {};
  await deliver(repo, (tree) => {
    tree.write({ 'src/a.txt': text({ 4: '', 5: '\x1b[2J\r' }), é: Buffer.from('caf\xe9', 'latin1'), bin: '\0\x01' });
    expected = readFiles(tree.path);
  });
  const plain = await diff(repo);
  const config = 'noprefix = true\ncontext = 0\nexternal = false\nrelative = true\nsuppressBlankEmpty = true';
  appendFileSync(testHome().gitConfig, `[diff]\n${config}\n[color]\nui = always\n[core]\nabbrev = 20\n`);
  Object.assign(process.env, { GIT_DIFF_OPTS: '-u0', FORCE_COLOR: '1' });

  const patch = execFileSync(process.execPath, [BIN, 'diff', 'work'], { cwd: repo.file('src') });
  const { json } = await coppiceJson(repo, 'diff', 'work');

  expect(patch).toEqual(Buffer.from(plain.patch ?? '', plain.patchEncoding));
  expect(json).toEqual(plain);
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: repo.path, input: patch });
  expect(readFiles(repo.path)).toEqual(expected);
});

test('a live worktree shows committed and uncommitted work without sidecars, and is not touched', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  const run = await startRun(repo);
  run.tree.commit({ 'one.txt': '1\n' });
  await run.writeSidecar('brief.md', 'engine');
  await run.writeSidecarBlock('a.txt', 'engine');
  const before = readCheckout(run.tree.write({ 'two.txt': '2\n' }));

  const found = await diff(repo);

  expect(pathsOf(found)).toEqual(['one.txt', 'two.txt']);
  expect(found.warnings).toEqual([expect.stringContaining('still held')]);
  expect(readCheckout(run.tree)).toEqual(before);
  expect(pathsOf(await run.finalize())).toEqual(['one.txt', 'two.txt']);
});

test('the work is still told apart after the user rebases the branch, or merges it', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  await deliver(repo, { 'run.txt': 'r\n' });
  await deliver(repo.write({ 'mine.txt': null }), { 'other.txt': 'o\n' }, { branch: 'merged' });
  repo.git('merge', '-q', 'merged');
  repo.git('rebase', '-q', 'main', 'work');
  repo.git('switch', '-q', 'main');

  expect(pathsOf(await diff(repo))).toEqual(['run.txt']);
  expect(pathsOf(await diff(repo, 'merged'))).toEqual(['other.txt']);
});

test.each(['--output=x', 'main~1', '*', 'fix'])('%s is no branch', async (name) => {
  const repo = makeRepo();
  repo.git('branch', 'fix/one');

  expect(await failureOf(diff(repo, name))).toMatchObject({ code: 'INVALID_REF' });
});

test('the diff of a live worktree writes no ref in its submodule', async () => {
  const repo = makeRepo();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', makeRepo().path, 'lib');
  repo.commit();
  const { tree } = await startRun(repo);
  const before = tree.write({ 'lib/new.txt': 'n\n' }).git('-C', 'lib', 'for-each-ref');

  expect(paths(await diff(repo))).toEqual(['lib']);
  expect(tree.git('-C', 'lib', 'for-each-ref')).toBe(before);
});

test('a rename counts alike in diffStat, the list and the summary of a run', async () => {
  const repo = makeRepo({ 'old.txt': text() });
  const { stderr } = await coppice(repo, 'run', '-b', 'work', '--', 'git', 'mv', 'old.txt', 'new.txt');
  const change = { files: 1, insertions: 0, deletions: 0 };
  expect(stderr).toContain('1 file changed (+0 -0)');
  expect(await listDelivered(repo)).toMatchObject([{ change }]);
  expect(await new WorktreeProvider().diffStat('main', 'work', { repo: repo.path })).toEqual(change);
});

test('diffStat takes safe.bareRepository and safe.directory from the environment', async () => {
  const repo = makeRepo();
  const linked = repo.clone('--bare');
  linked.git('worktree', 'add', '-q', '../checkout');
  Object.assign(process.env, {
    GIT_TEST_ASSUME_DIFFERENT_OWNER: '1',
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GIT_CONFIG_VALUE_0: '*',
    GIT_CONFIG_KEY_1: 'safe.bareRepository',
    GIT_CONFIG_VALUE_1: 'explicit',
  });
  for (const path of [repo.path, linked.file('../checkout')]) {
    const { baseCommit, commit } = await deliver({ path }, { 'x.txt': 'x\n' });
    const stat = await new WorktreeProvider().diffStat(baseCommit, commit, { repo: path });
    expect(stat).toEqual({ files: 1, insertions: 1, deletions: 0 });
  }
});
