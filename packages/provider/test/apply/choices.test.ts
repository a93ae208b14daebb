import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, listDelivered, text } from '../../../../fixtures/delivery.ts';
import { coppice, failureOf, makeRepo } from '../../../../fixtures/index.ts';

const apply = (repo, options) => new WorktreeProvider().apply('work', { repo: repo.path, ...options });
const paths = ({ files }) => files.map(({ path }) => path);

test('a dry run reports or fails as the apply would, and changes nothing', async () => {
  const repo = makeRepo({ 'a.txt': text() });
  await deliver(repo, { 'a.txt': text({ 1: 'run' }) });

  expect(await apply(repo, { dryRun: true })).toMatchObject({ dryRun: true, files: [{ path: 'a.txt' }] });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await listDelivered(repo)).toMatchObject([{ applied: false }]);
  repo.write({ 'a.txt': text({ 1: 'mine' }) });
  expect(await failureOf(apply(repo, { dryRun: true }))).toMatchObject({ code: 'APPLY_CONFLICT', files: ['a.txt'] });
});

test('paths are literal and relative, and the branch is applied only once all of it is', async () => {
  const repo = makeRepo({ 'src/keep': 'k', gone: 'g' });
  await deliver(repo, { 'src/*': '1', 'src/b': '2', 'src2/c': '3', gone: null });
  const inSrc = { path: join(repo.path, 'src') };

  expect(paths(await apply(inSrc, { paths: ['*', '../gone'] }))).toEqual(['gone', 'src/*']);
  expect(paths(await apply(repo, { paths: ['src/'] }))).toEqual(['src/b']);
  expect(await listDelivered(repo)).toMatchObject([{ applied: false }]);
  for (const wrong of [['keep'], ['../..'], [''], []])
    expect(await failureOf(apply(inSrc, { paths: wrong }))).toMatchObject({ code: 'INVALID_ARGUMENT' });
  await apply(repo, { paths: ['src2'] });
  expect(await listDelivered(repo)).toMatchObject([{ applied: true }]);
});

test('--3way writes markers and the rest of the work, and leaves the index alone', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n' });
  await deliver(repo, { 'a.txt': 'run\n', 'b.txt': 'b\n' });
  repo.write({ 'a.txt': 'mine\n' });

  const { status, stderr } = await coppice(repo, 'apply', 'work', '--3way');

  expect([status, stderr]).toEqual([1, expect.stringContaining('markers in a.txt')]);
  expect((await coppice(repo, 'apply', 'work', '--3way')).stderr).toContain('Nothing was changed');
  expect(repo.read('a.txt')).toBe('<<<<<<< yours\nmine\n=======\nrun\n>>>>>>> work\n');
  expect([repo.read('b.txt'), repo.git('diff', '--cached')]).toEqual(['b\n', '']);
});

test.each([
  ['binary', '\0mine'],
  ['deleted', null],
])('--3way changes nothing if a %s file conflicts', async (_kind, mine) => {
  const repo = makeRepo({ a: '\0a', 'b.txt': 'b\n' });
  await deliver(repo, { a: '\0run', 'b.txt': 'run\n' });
  repo.write({ a: mine, 'b.txt': 'mine\n' });

  expect(await failureOf(apply(repo, { threeWay: true }))).toMatchObject({ code: 'APPLY_CONFLICT', files: ['a'] });
  expect(repo.read('b.txt')).toBe('mine\n');
});

test("a squash that undoes others' commits is applied only on request", async () => {
  const repo = makeRepo();
  await deliver(repo, (tree) => {
    repo.commit({ theirs: 't' });
    tree.write({ run: 'r' }).git('reset', '-q', '--soft', 'main');
  });

  expect(await failureOf(apply(repo, {}))).toMatchObject({ code: 'APPLY_CONFLICT', files: ['theirs'] });
  expect(paths(await apply(repo, { paths: ['run'] }))).toEqual(['run']);
  expect(paths(await apply(repo, { allowUndo: true }))).toEqual(['theirs']);
});

test('a baseline that was squashed into the work does not come back once it is thrown away', async () => {
  const repo = makeRepo().write({ draft: 'd' });
  await deliver(repo, (tree) => tree.write({ run: 'r' }).git('reset', '-q', '--soft', 'main'));

  expect(paths(await apply(repo, { dryRun: true }))).toEqual(['run']);
  repo.write({ draft: null });
  expect(await failureOf(apply(repo, {}))).toMatchObject({ code: 'APPLY_CONFLICT', files: ['draft'] });
});
