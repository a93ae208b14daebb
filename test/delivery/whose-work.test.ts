import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { failureOf, makeRepo, startRun } from '../../fixtures/index.ts';
import { apply, deliver, diff, text } from './deliver.ts';

const paths = ({ files }) => files.map(({ path }) => path);

test.each([true, false])("what a run merges from a helper's worktree is its work (baseline: %s)", async (dirty) => {
  const repo = makeRepo().write(dirty ? { 'mine.txt': 'm\n' } : {});
  const run = await startRun(repo);
  const helper = await startRun(run.tree, { branch: 'helper' });
  helper.tree.commit({ 'helped.txt': 'h\n', '.multica/brief.md': 'b\n' });
  await helper.release();
  run.tree.git('merge', '-q', 'helper');

  const outcome = await run.finalize({ withoutBaseline: true });

  expect(paths(outcome)).toEqual(['helped.txt']);
  expect(repo.changed('main', 'work')).toEqual(['helped.txt']);
  expect(paths(await apply(repo))).toEqual(['helped.txt']);
});

test('an older branch that a run merges is not its work', async () => {
  const repo = makeRepo();
  const old = 'A <a@example.com> 1000000000 +0000';
  repo.commit({ 'old.txt': 'o\n' });
  const [tree, parent] = [repo.git('rev-parse', 'main^{tree}'), repo.rev('main~')];
  repo.write({ object: `tree ${tree}\nparent ${parent}\nauthor ${old}\ncommitter ${old}\n\nOld\n` });
  repo.git('branch', 'old', repo.git('hash-object', '-wt', 'commit', 'object'));
  repo.write({ object: null }).git('reset', '-q', '--hard', parent);

  const outcome = await deliver(repo, (run) => [run.git('merge', '-q', 'old'), run.write({ 'run.txt': 'r\n' })]);

  expect(paths(outcome)).toEqual(['run.txt']);
});

test('a run that undoes the baseline commit and leaves its files is warned of', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'm\n' });

  const outcome = await deliver(repo, (tree) => tree.git('reset', '-q', 'HEAD~'));

  expect(paths(outcome)).toEqual(['mine.txt']);
  expect(outcome.warnings).toEqual([expect.stringContaining('may also hold your uncommitted work')]);
});

test('an apply is remembered when a later run takes the baseline out', async () => {
  const repo = makeRepo({ 'a.txt': text() }).write({ 'mine.txt': 'm\n' });
  await deliver(repo, { 'a.txt': text({ 5: 'first' }) });
  await apply(repo);
  await deliver(repo, { 'a.txt': text({ 5: 'second' }) }, { withoutBaseline: true });

  await apply(repo);

  expect(repo.read('a.txt')).toBe(text({ 5: 'second' }));
});

test('a branch whose baseline the user took out is pushed after a look, and reported as it is now', async () => {
  const repo = makeRepo().clone('--bare').clone();
  const { baseCommit } = await deliver(repo.write({ 'mine.txt': 'm\n' }), { 'run.txt': 'r\n' });
  repo.write({ 'mine.txt': null }).git('rebase', '-q', '--onto', 'main', baseCommit, 'work');
  const push = (options = {}) => new WorktreeProvider().finalize('work', { repo: repo.path, push: true, ...options });

  const { message, hint } = await failureOf(push());

  expect(message).toContain('may hold');
  expect(hint).not.toContain('--without-baseline');
  expect(repo.git(...(/`git (.*?)`/.exec(hint)?.[1]?.split(' ') ?? []))).toContain('run.txt');
  expect(paths(await push({ pushBaseline: true }))).toEqual(['run.txt']);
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

test.each([
  ['reworded', {}],
  ['amended', { more: 'm' }],
])('a baseline that a run %s is not pushed with a later branch', async (_how, files) => {
  const remote = makeRepo().clone('--bare');
  const repo = remote.clone().write({ secret: 'secret' });
  const amend = (tree) => [tree.write(files).git('add', '-A'), tree.git('commit', '-q', '--amend', '-m', 'Mine')];
  await deliver(repo, amend, { branch: 'earlier' });

  const error = await failureOf(deliver(repo, { x: 'x' }, { from: 'earlier', push: true }));
  await deliver(repo, { x: 'x' }, { branch: 'apart', from: 'main', push: true });

  expect([error.code, remote.branches()]).toEqual(['PUSH_FAILED', ['apart', 'main']]);
});
