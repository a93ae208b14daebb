import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { deliver, text } from '../../../../fixtures/delivery.ts';
import {
  failureOf,
  findLitter,
  findProgram,
  freshPath,
  inside,
  makeRepo,
  readCheckout,
} from '../../../../fixtures/index.ts';
import { deliverAll, fates, land } from '../../../../fixtures/landing.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { create, provider, released } from '../../../../fixtures/worktrees.ts';

const log = (repo, format = '%s') => repo.lines('log', '--reverse', `--format=${format}`, 'main').slice(1);

test('commits land with their authors and messages, and the branch goes', async () => {
  const repo = makeRepo();
  await deliver(repo, (tree) => {
    tree.write({ 'one.txt': '1\n' }).git('add', '.');
    tree.git('commit', '-qm', 'Add one', '--author', 'Ann <ann@example.com>', '--date', '@1000000000 +0200');
    tree.write({ 'two.txt': '2\n' });
  });
  repo.commit({ 'main.txt': 'm\n' }, 'Main moves');

  const landing = await land(repo);

  expect(landing).toMatchObject({
    landed: [{ commit: repo.rev('main'), onto: 'main', commits: 2, removed: true }],
    warnings: [],
  });
  expect(log(repo)).toEqual(['Main moves', 'Add one', 'work']);
  expect(log(repo, '%an %ai')[1]).toBe('Ann 2001-09-09 03:46:40 +0200');
  expect([repo.status(), findLitter(repo), repo.read('two.txt')]).toEqual([[], [], '2\n']);
});

test("Coppice's own message gives way to the one that is given, or to the task", async () => {
  const repo = makeRepo();
  const run = await create(repo, 'first', { task: 'PROJ-12' });
  inside(run).write({ 'one.txt': '1\n' });
  await run.finalize();
  await deliver(repo, { 'two.txt': '2\n' });

  await land(repo, 'first');
  await land(repo, 'work', { message: 'Add two' });

  expect(log(repo)).toEqual(['PROJ-12', 'Add two']);
});

test('a squash is one commit that keeps what its commits said, and their authors', async () => {
  const repo = makeRepo();
  await deliver(repo, (tree) => {
    tree.commit({ 'one.txt': '1\n' }, 'Add one');
    tree.write({ 'one.txt': '2\n' }).git('commit', '-qam', 'Mend one', '--author', 'Ann <ann@example.com>');
    tree.write({ 'two.txt': '2\n' });
  });

  await land(repo, 'work', { squash: true });

  expect(log(repo, '%B')).toEqual(['work', 'Add one', 'Mend one', 'Co-authored-by: Ann <ann@example.com>']);
  expect(repo.changed('main^', 'main')).toEqual(['one.txt', 'two.txt']);
});

test.skipIf(!findProgram('ssh-keygen'))('moved commits are signed if the config says so', async () => {
  const repo = makeRepo();
  const key = freshPath('key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  await deliverAll(repo, { one: { 'one.txt': '1\n' }, two: { 'two.txt': '2\n' } });
  for (const pair of [
    ['gpg.format', 'ssh'],
    ['user.signingKey', key],
    ['commit.gpgSign', 'true'],
  ])
    repo.git('config', ...pair);

  await land(repo, ['one', 'two']);

  for (const commit of ['main', 'main^']) expect(repo.git('cat-file', 'commit', commit)).toContain('gpgsig');
});

test('a branch that conflicts, is held or does not exist is skipped with its way out, and the others land', async () => {
  const repo = makeRepo();
  await deliverAll(repo, { one: { 'a.txt': '1\n' }, two: { 'a.txt': '2\n' }, three: { 'c.txt': '3\n' } });
  await create(repo, 'live');
  const before = repo.rev('two');

  const landing = await land(repo, ['one', 'two', 'live', 'thre', 'three']);

  expect(fates(landing)).toEqual({ one: 'landed', two: 'conflict', live: 'held', thre: 'not-found', three: 'landed' });
  expect(landing.skipped[0]).toMatchObject({
    files: ['a.txt'],
    hint: expect.stringContaining('coppice sync two --resolve'),
  });
  expect(repo.rev('two')).toBe(before);
});

test('a conflict that the run settled by merging main stays settled, and main is not landed twice', async () => {
  const repo = makeRepo().write({ 'notes.txt': 'private notes\n' });
  await deliver(repo, (tree) => tree.commit({ 'a.txt': 'run\n', 'own.txt': 'o\n' }, 'Change a'));
  repo.write({ 'a.txt': 'main\n' }).git('commit', '-qam', 'Main changes a');
  await deliver(repo, (tree) => {
    tree.tryGit('merge', 'main');
    tree.commit({ 'a.txt': 'both\n' }, 'Merge main');
    tree.commit({ 'later.txt': 'l\n' }, 'Go on');
  });

  expect(fates(await land(repo))).toEqual({ work: 'landed' });
  expect(log(repo)).toEqual(['Main changes a', 'Change a', 'Go on']);
  expect([repo.read('a.txt'), repo.status()]).toEqual(['both\n', ['?? notes.txt']]);
});

test("a squash that undoes others' commits lands only on request", async () => {
  const repo = makeRepo();
  await deliver(repo, (tree) => {
    repo.commit({ 'theirs.txt': 't\n' });
    tree.commit({ 'own.txt': 'o\n' });
    tree.git('reset', '--soft', 'main');
    tree.git('commit', '-qm', 'Squashed');
  });

  expect((await land(repo)).skipped).toMatchObject([{ reason: 'undoes-commits', files: ['theirs.txt'] }]);
  expect(fates(await land(repo, 'work', { allowUndo: true }))).toEqual({ work: 'landed' });
});

test('a released worktree lands with its uncommitted work and no sidecar, and stays as it is if it cannot', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', 'AGENTS.md': 'Rules\n' });
  const run = await create(repo);
  await run.writeSidecar('brief.md', 'engine');
  await run.writeSidecarBlock('AGENTS.md', 'engine');
  inside(run).commit({ 'one.txt': '1\n' }, 'Add one');
  inside(run).write({ 'two.txt': '2\n' });
  await run.release();
  const before = readCheckout(inside(run));

  expect(fates(await land(repo, 'work', { check: 'false' }))).toEqual({ work: 'check-failed' });
  expect(readCheckout(inside(run))).toEqual(before);

  expect((await land(repo)).landed).toMatchObject([{ removed: true }]);
  expect(log(repo)).toEqual(['Add one', 'work']);
  expect(repo.git('log', '-p', '--format=%an', 'main')).not.toMatch(/engine|Coppice/);
  expect([repo.worktrees(), repo.branches(), repo.read('two.txt')]).toEqual([[], ['main'], '2\n']);
});

test('sidecars in commits that the run pushed do not land', async () => {
  const repo = new Origin({ 'AGENTS.md': 'Rules\n' }).clone();
  const run = await create(repo);
  await run.writeSidecar('brief.md', 'engine');
  await run.writeSidecarBlock('AGENTS.md', 'engine');
  inside(run).commit({ 'one.txt': '1\n' }, 'Add one');
  inside(run).git('push', '-q', 'origin', 'work');
  await run.finalize();

  await land(repo);

  expect(log(repo)).toEqual(['Add one']);
  expect(repo.git('log', '-p', 'main')).not.toContain('engine');
});

test('a worktree that is edited during the check stays, and the rest of it lands later', async () => {
  const repo = makeRepo();
  const tree = await released(repo, 'work', (files) => files.commit({ 'one.txt': '1\n' }));

  const { landed, warnings } = await land(repo, 'work', { check: `echo late > '${tree.file('late.txt')}'` });

  expect([landed[0].removed, warnings]).toEqual([false, [expect.stringContaining('gained work')]]);
  await land(repo);
  expect([repo.read('late.txt'), repo.branches()]).toEqual(['late\n', ['main']]);
});

test('a branch that began on another follows it to main', async () => {
  const repo = makeRepo({ 'a.txt': text() });
  await deliver(repo, { 'a.txt': text({ 1: 'first' }) }, { branch: 'parent' });
  await deliver(repo, { 'a.txt': text({ 1: 'second' }) }, { branch: 'child', from: 'parent' });

  const landing = await land(repo, ['child', 'parent', 'main']);

  expect([fates(landing), landing.warnings]).toEqual([{ parent: 'landed', child: 'landed', main: 'no-target' }, []]);
  expect(repo.read('a.txt')).toBe(text({ 1: 'second' }));
});

test('a branch does not land without the one that it began on', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' }, { branch: 'parent' });
  await deliver(repo, { 'two.txt': '2\n' }, { branch: 'child', from: 'parent' });

  const landing = await land(repo, ['parent', 'child'], { check: 'test ! -e one.txt', batch: true });

  expect([fates(landing), log(repo)]).toEqual([{ parent: 'check-failed', child: 'not-ready' }, []]);
});

test.each([
  [false, ['Mine', 'work']],
  [true, ['Mine']],
])("a branch of the user's that a run continued lands with its earlier commits (squash: %s)", async (squash, said) => {
  const repo = makeRepo();
  repo.git('switch', '-qc', 'work');
  repo.commit({ 'mine.txt': 'm\n' }, 'Mine');
  repo.git('switch', '-q', 'main');
  await deliver(repo, { 'one.txt': '1\n' });

  const { landed, warnings } = await land(repo, 'work', { squash });

  expect([log(repo), repo.changed(`main~${said.length}`, 'main')]).toEqual([said, ['mine.txt', 'one.txt']]);
  expect(warnings).toEqual([expect.stringContaining('stays because Coppice did not make it')]);
  expect(landed[0].warning).toBe(warnings[0]);
});

test('commits that the target has as one add nothing, and --squash is offered where only single commits conflict', async () => {
  const repo = makeRepo();
  const drafts = (last) => (tree) => [tree.commit({ 'a.txt': 'draft\n' }), tree.commit(last)];
  await deliver(repo, drafts({ 'a.txt': 'final\n' }));
  await deliver(repo, drafts({ 'a.txt': 'a\n', 'one.txt': '1\n' }), { branch: 'undone' });
  repo.commit({ 'a.txt': 'final\n' });

  expect(await land(repo, ['work', 'undone'])).toMatchObject({
    landed: [{ branch: 'work', commits: 0, removed: true }],
    skipped: [{ reason: 'conflict', message: expect.stringContaining('--squash') }],
  });
  expect(fates(await land(repo, 'undone', { squash: true }))).toEqual({ undone: 'landed' });
});

test('a branch that Coppice did not make lands and stays, and work that is there already adds nothing', async () => {
  const repo = makeRepo();
  repo.git('switch', '-qc', 'mine');
  repo.commit({ 'one.txt': '1\n' });
  repo.git('switch', '-q', 'main');
  await deliver(repo, { 'one.txt': '1\n' });

  const { landed } = await land(repo, ['mine', 'work']);

  expect(landed).toMatchObject([
    { commits: 1, removed: false },
    { commits: 0, removed: true },
  ]);
  expect(repo.branches()).toEqual(['main', 'mine']);
});

test('a dry run predicts the landing, and changes nothing', async () => {
  const repo = makeRepo();
  const names = await deliverAll(repo, {
    one: { 'a.txt': '1\n' },
    two: { 'a.txt': '2\n' },
    three: { 'src/b.txt': '3\n' },
  });
  repo.write({ 'src/b.txt': 'mine\n' });
  const state = () => [readCheckout(repo), repo.git('for-each-ref'), repo.git('count-objects')];
  const before = state();

  const predicted = await land(repo, names, { dryRun: true, check: 'false' });

  expect(state()).toEqual(before);
  expect(fates(predicted)).toEqual({ one: 'landed', two: 'conflict', three: 'checkout-conflict' });
  expect(fates(await land(repo, names))).toEqual(fates(predicted));
});

test.each([
  [[], {}, 'INVALID_ARGUMENT'],
  [['work'], { onto: 'nowhere' }, 'INVALID_REF'],
  [['work'], { onto: 'work' }, 'INVALID_ARGUMENT'],
  [['work'], { check: ' ' }, 'INVALID_ARGUMENT'],
  [['work'], { push: true }, 'NO_REMOTE'],
])('landing %j with %j fails with %s and changes nothing', async (names, options, code) => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' });

  expect((await failureOf(provider().land(names, { repo: repo.path, ...options }))).code).toBe(code);
  expect([log(repo), findLitter(repo)]).toEqual([[], ['work']]);
});
