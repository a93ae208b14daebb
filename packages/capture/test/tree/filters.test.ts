import { expect, test } from 'vitest';
import { findProgram, makeRepo, Repo } from '../../../../fixtures/index.ts';
import { addGitConfig, delivered, expectRoundTrip } from '../../../../fixtures/worktrees.ts';

test('clean and smudge filters apply on the way in and on the way out', async () => {
  addGitConfig('[filter "rot"]\nclean = tr a-z n-za-m\nsmudge = tr a-z n-za-m\nrequired = true');
  const repo = makeRepo({ '.gitattributes': '*.rot filter=rot\n', 'old.rot': 'abc\n', 'same.rot': 'same\n' });
  await expectRoundTrip(repo.write({ 'old.rot': 'def\n', 'new.rot': 'ghi\n' }));
  await delivered(repo, 'more', (tree) => tree.write({ 'run.rot': 'abc\n' }));
  expect(['old.rot', 'new.rot', 'run.rot'].map((path) => repo.show('more', path))).toEqual(['qrs\n', 'tuv\n', 'nop\n']);
});

test.each(['true', 'input'])(
  'with autocrlf=%s the run sees the same bytes and the branch has line feeds',
  async (mode) => {
    addGitConfig(`[core]\nautocrlf = ${mode}\nsafecrlf = true`);
    const repo = makeRepo(null);
    repo.write({ 'a.txt': 'a\n', 'b.txt': 'b\n' }).git('-c', 'core.autocrlf=false', 'add', '.');
    repo.git('commit', '-qm', 'first');
    const source = repo.clone().write({ 'a.txt': 'one\r\ntwo\r\n', 'lf.txt': 'lf\n', 'mixed.txt': 'a\r\nb\n' });
    await expectRoundTrip(source);
    await delivered(source, 'more', (tree) => tree.write({ 'run.txt': 'x\r\ny\r\n' }));
    expect(source.show('more', 'run.txt')).toBe('x\ny\n');
  },
);

test.skipIf(!findProgram('git-lfs'))('Git LFS files reach the run as content and the branch as pointers', async () => {
  const repo = makeRepo();
  repo.git('lfs', 'install');
  repo.git('lfs', 'track', '*.bin');
  repo.commit({ 'kept.bin': 'kept', 'edited.bin': 'old' });
  await expectRoundTrip(repo.write({ 'edited.bin': 'new', 'untracked.bin': 'untracked' }));

  await delivered(repo, 'more', (tree) => tree.write({ 'run.bin': 'by the run' }));
  expect(repo.show('more', 'run.bin')).toMatch(/^version https:.*\noid sha256:/);
  expect(repo.git('cat-file', '--filters', 'more:run.bin')).toBe('by the run');
});

test.skipIf(!findProgram('git-lfs'))('Git LFS in a submodule needs no network, and loses no content', async () => {
  const [repo, lib] = [makeRepo(), makeRepo()];
  lib.git('lfs', 'install');
  lib.git('lfs', 'track', '*.bin');
  lib.commit({ 'kept.bin': 'kept' });
  repo.git('submodule', '-q', 'add', lib.path, 'lib');
  repo.commit();
  lib.write({ '.git': null });

  await delivered(repo, 'work', (tree) => tree.write({ 'lib/run.bin': `${tree.read('lib/kept.bin')} and more` }));

  expect(new Repo(repo.file('lib')).git('cat-file', '--filters', `${repo.rev('work:lib')}:run.bin`)).toBe(
    'kept and more',
  );
});
