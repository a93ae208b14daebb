import { expect, test } from 'vitest';
import { apply, deliver, text } from '../../../../fixtures/delivery.ts';
import { inside, makeRepo, type Repo } from '../../../../fixtures/index.ts';
import { fates, land } from '../../../../fixtures/landing.ts';
import { create, provider } from '../../../../fixtures/worktrees.ts';

const DRAFT = text({ 2: 'my private edit' });

function makeDirty(): Repo {
  const files = { 'a.txt': DRAFT, 'notes.txt': 'my private notes\n', 'image.bin': Buffer.from([0, 1, 2]) };
  return makeRepo({ 'a.txt': text() }).write(files);
}

test.each([
  ['edits other lines of the same file', { 'a.txt': text({ 2: 'my private edit', 18: 'run' }) }, 'a.txt'],
  ['renames the edited file', { 'a.txt': null, 'moved.txt': DRAFT }, 'moved.txt'],
])("a run that %s lands without the user's work, which stays uncommitted", async (_name, files, edited) => {
  const repo = makeDirty();
  await deliver(repo, files);

  expect(fates(await land(repo))).toEqual({ work: 'landed' });
  expect(repo.git('log', '-p', 'main')).not.toContain('private');
  expect([repo.read(edited), repo.status()]).toEqual([files[edited], [` M ${edited}`, '?? image.bin', '?? notes.txt']]);
  expect(repo.refs('refs/coppice/saved/main-*/*')).toEqual([]);
});

test.each<[string, (tree: Repo) => unknown, string]>([
  ["edits the user's line", (tree) => tree.write({ 'a.txt': text({ 2: 'my private edit, extended' }) }), 'a.txt'],
  ['edits an untracked file', (tree) => tree.write({ 'notes.txt': 'my private notes\nmore\n' }), 'notes.txt'],
  ['renames an untracked file', (tree) => tree.git('mv', 'notes.txt', 'renamed.txt'), 'renamed.txt'],
  ['deletes an untracked file', (tree) => tree.write({ 'notes.txt': null, 'own.txt': 'o\n' }), 'notes.txt'],
  ["copies the user's line", (tree) => tree.write({ 'own.txt': 'own\n  my private edit\n' }), 'own.txt'],
  ['copies a binary file', (tree) => tree.write({ 'copy.bin': Buffer.from([0, 1, 2]) }), 'copy.bin'],
  [
    'copies a line and takes it out again',
    (tree) => [tree.commit({ 'own.txt': 'my private notes\n' }), tree.commit({ 'own.txt': 'o\n' })],
    'own.txt',
  ],
  [
    'squashes the baseline',
    (tree) => [tree.git('reset', '--soft', 'main'), tree.commit({ 'own.txt': 'o\n' })],
    'notes.txt',
  ],
  [
    'amends the baseline',
    (tree) => [tree.write({ 'own.txt': 'o\n' }).git('add', '.'), tree.git('commit', '--amend', '--no-edit')],
    'notes.txt',
  ],
])('a run that %s lands only once the user has committed that work', async (_name, work, file) => {
  const repo = makeDirty();
  await deliver(repo, work);
  const [before, wanted] = [repo.rev('main'), repo.rev('work^{tree}')];

  expect((await land(repo)).skipped).toMatchObject([
    { reason: 'needs-baseline', files: expect.arrayContaining([file]) },
  ]);
  expect(repo.rev('main')).toBe(before);

  repo.commit();
  expect(fates(await land(repo))).toEqual({ work: 'landed' });
  expect(repo.rev('main^{tree}')).toBe(wanted);
  expect(repo.git('log', 'main')).not.toMatch(/Work of run|Baseline|Uncommitted/);
});

test('a run lands although the user has since committed another draft, and its baseline is saved', async () => {
  const repo = makeDirty();
  await deliver(repo, { 'a.txt': text({ 2: 'my private edit', 18: 'run' }) });
  repo.commit({ 'a.txt': text({ 2: 'final' }) });

  await land(repo);

  expect(repo.read('a.txt')).toBe(text({ 2: 'final', 18: 'run' }));
  expect(repo.refs('refs/coppice/saved').map((ref) => repo.show(ref, 'a.txt'))).toEqual([DRAFT]);
});

test("a run with no baseline does not land another's that it squashed in, and work that was applied still lands", async () => {
  const repo = makeDirty();
  await deliver(repo, { 'one.txt': '1\n' });
  const joined = await create(repo, 'joined', { replay: false });
  inside(joined).git('merge', '--squash', 'work');
  await joined.finalize();
  await apply(repo);
  await deliver(repo, { 'two.txt': '2\n' }, { branch: 'later' });

  expect(await land(repo, ['joined', 'work'])).toMatchObject({
    landed: [{ branch: 'work' }],
    skipped: [
      {
        reason: 'needs-baseline',
        files: ['a.txt', 'image.bin', 'notes.txt'],
        message: expect.stringContaining('taken from'),
      },
    ],
  });
});

test('a run that only uses an untracked file fails its check, which says why that may be', async () => {
  const repo = makeDirty();
  await deliver(repo, { 'test.sh': 'cat notes.txt\n' });

  expect((await land(repo, 'work', { check: 'sh test.sh' })).skipped).toMatchObject([
    { reason: 'check-failed', message: expect.stringContaining('without your uncommitted work') },
  ]);
});

test("a file that another run edited, and a squashed copy of its branch, stay off the target after that run's branch is gone", async () => {
  const repo = makeRepo({ 'a.txt': text() }).write({ 'a.txt': DRAFT });
  await deliver(repo, { 'a.txt': text({ 2: 'my private edit', 18: 'run' }) });
  const taker = await create(repo, 'taker', { replay: false });
  inside(taker).git('checkout', 'work', '--', 'a.txt');
  await taker.finalize();
  for (const copy of ['copy', 'continued'])
    repo.git('branch', copy, repo.git('commit-tree', '-p', 'main', '-m', 'Copy', 'work^{tree}'));
  await deliver(repo, { 'one.txt': '1\n' }, { branch: 'continued' });
  const refused = { taker: 'needs-baseline', copy: 'needs-baseline', continued: 'needs-baseline' };

  expect(fates(await land(repo, [...Object.keys(refused), 'work']))).toEqual({ ...refused, work: 'landed' });
  expect(fates(await land(repo, Object.keys(refused)))).toEqual(refused);
  expect(repo.git('log', '-p', 'main')).not.toContain('private');

  repo.commit();
  expect(fates(await land(repo, 'taker'))).toEqual({ taker: 'landed' });
});

test("what a run shares with another's baseline by chance, or brings back from the target's history, lands", async () => {
  const repo = makeRepo({ 'a.txt': text(), 'b.txt': 'b\n' });
  repo.write({ 'a.txt': DRAFT, '.keep': '', 'b.txt': 'import os\nb\nmy private use\n' });
  await deliver(repo, { 'one.txt': '1\n' }, { branch: 'other' });
  repo.write({ '.keep': null, 'b.txt': 'b\n' }).commit();
  repo.commit({ 'a.txt': text({ 2: 'a mistake' }) });
  await deliver(repo, { 'a.txt': DRAFT, '.keep': '', 'b.txt': 'import os\nb\n' });

  expect(fates(await land(repo))).toEqual({ work: 'landed' });
});

test('a line that a sync took off the baseline lands, although other runs began with it too', async () => {
  const repo = makeRepo({ 'a.txt': text() }).write({ 'a.txt': DRAFT });
  await deliver(repo, { 'one.txt': '1\n' }, { branch: 'other' });
  await deliver(repo, { 'a.txt': text({ 2: 'my private edit, extended' }) });
  await provider().sync('work', { repo: repo.path, replay: false, resolve: ['git', 'checkout', '--theirs', 'a.txt'] });
  repo.git('checkout', 'a.txt');

  expect(fates(await land(repo))).toEqual({ work: 'landed' });
});
