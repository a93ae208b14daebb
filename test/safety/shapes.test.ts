import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProgram, freshPath, inside, makeRepo, Repo, readFiles } from '../../fixtures/index.ts';
import { addGitConfig, create, delivered, expectRoundTrip, hasGit, provider, released, THOROUGH } from './helpers.ts';

const DIRTY = { 'a.txt': 'edited\n', 'new/deep.txt': 'untracked\n' };

function cloneByUrl(upstream: Repo, ...flags: string[]): Repo {
  const path = freshPath('clone');
  upstream.git('config', 'uploadpack.allowFilter', 'true');
  upstream.git('clone', '-q', ...flags, `file://${upstream.path}`, path);
  return new Repo(path);
}

function withHistory(): Repo {
  const repo = makeRepo({ 'a.txt': 'first\n', 'src/b.txt': 'b\n', 'far/c.txt': 'c\n' });
  repo.commit({ 'a.txt': 'a\n' });
  return repo;
}

function addLinked(repo: Repo): Repo {
  const path = freshPath('linked');
  repo.git('worktree', 'add', '-q', '-b', 'linked', path);
  return new Repo(path);
}

function after(repo: Repo, ...args: string[]): Repo {
  repo.git(...args);
  return repo;
}

const SHAPES: Record<string, () => Repo> = {
  'a shallow clone': () => cloneByUrl(withHistory(), '--depth=1'),
  'a blobless clone': () => cloneByUrl(withHistory(), '--filter=blob:none'),
  'a treeless clone': () => cloneByUrl(withHistory(), '--filter=tree:0'),
  'a sparse, blobless clone whose remote is out of reach': () => {
    const upstream = withHistory();
    const repo = cloneByUrl(upstream, '--filter=blob:none', '--sparse');
    upstream.write({ '.git': null });
    return repo;
  },
  'a cone-mode sparse checkout': () => after(withHistory(), 'sparse-checkout', 'set', '--cone', 'src'),
  'a sparse index': () => after(withHistory(), 'sparse-checkout', 'set', '--cone', '--sparse-index', 'src'),
  'a sparse checkout by patterns': () => after(withHistory(), 'sparse-checkout', 'set', '--no-cone', '/*', '!/far/'),
  'a sparse linked worktree': () => after(addLinked(withHistory()), 'sparse-checkout', 'set', 'src'),
  'a worktree of a bare clone': () => addLinked(withHistory().clone('--bare')),
  'a clone with shared objects': () => withHistory().clone('--shared'),
  'a separate git directory': () => makeRepo(undefined, `--separate-git-dir=${freshPath('store.git')}`),
  'a linked worktree': () => addLinked(makeRepo()),
  'a detached HEAD': () => after(withHistory(), 'checkout', '-q', 'HEAD~'),
  'a submodule as the source': () =>
    new Repo(after(makeRepo(), 'submodule', '-q', 'add', makeRepo().path, 'lib').file('lib')),
  'SHA-256': () => makeRepo(undefined, '--object-format=sha256'),
  'a split index': () => after(makeRepo(), 'update-index', '--split-index'),
  'a folder with an odd name': () => {
    const path = freshPath('a "b" $c: d\né');
    makeRepo().git('clone', '-q', '.', path);
    return new Repo(path);
  },
};

/** A merged branch and an old worktree, so that prune's git commands meet the shape too. */
async function expectPruned(source: Repo): Promise<void> {
  await released(source, 'old', (tree) => tree.write({ 'late.txt': 'late\n' }));
  const { removed } = await provider().prune({ repo: source.path, merged: true, olderThan: 0 });
  expect(removed).toMatchObject([{ branch: 'old' }]);
  expect(source.show('old', 'late.txt')).toBe('late\n');
  expect(await provider().doctor({ repo: source.path })).toMatchObject({ findings: [] });
}

test.each(Object.entries(SHAPES))('%s works from create to finalize', async (name, make) => {
  const source = make().write(DIRTY);
  await expectRoundTrip(source);
  if (THOROUGH || /bare|SHA|out of reach/.test(name)) await expectPruned(source);
});

test.skipIf(!hasGit(2, 45))('reftable works from create to finalize and prune', async () => {
  const source = makeRepo(undefined, '--ref-format=reftable').write(DIRTY);
  await expectRoundTrip(source);
  await expectPruned(source);
  await released(source, 'gone', (tree) => tree.write({ 'x.txt': 'x\n' }));
  await provider().discard('gone', { repo: source.path });
  expect((await provider().prune({ repo: source.path })).saved).toMatchObject([{ branch: 'gone' }]);
});

test.skipIf(!hasGit(2, 48))('relative worktree links work, and add no extension to the config', async () => {
  addGitConfig('[worktree]\nuseRelativePaths = true');
  await expectRoundTrip(makeRepo().write(DIRTY));
});

test('a bare clone itself is a source', async () => {
  const bare = withHistory().clone('--bare');
  const { files } = await delivered(bare, 'work', (tree) => tree.write({ 'a.txt': `${tree.read('src/b.txt')}more\n` }));
  expect(files).toEqual([{ path: 'a.txt', status: 'modified' }]);
  expect(bare.show('work', 'a.txt')).toBe('b\nmore\n');
});

test('what a run writes outside a sparse checkout is delivered, and what it cannot see is not deleted', async () => {
  const repo = after(withHistory(), 'sparse-checkout', 'set', '--sparse-index', 'src');
  repo.commit({ 'src/more.txt': 'm\n' });
  const { files } = await delivered(repo, 'new', (tree) => tree.write({ 'far/new.txt': 'n\n' }));
  const edit = await delivered(repo, 'edit', (tree) => tree.write({ 'far/c.txt': 'edited\n' }));
  expect(files).toEqual([{ path: 'far/new.txt', status: 'added' }]);
  expect(edit.files).toEqual([{ path: 'far/c.txt', status: 'modified' }]);
});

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

const NAMES = [
  ...['with space', ' lead', 'trail ', '-rf', '--', 'new\nline', 'tab\there', 'cr\r', 'quote"', "it's", 'back\\slash'],
  ...[
    '*',
    '[a]',
    '?',
    ':(top)x',
    ':!x',
    '#hash',
    '!bang',
    '$(x)',
    '\x1b[31m',
    'é',
    '日本語',
    '😀',
    '...',
    'HEAD',
    'main',
  ],
  ...['__proto__', 'x'.repeat(240)],
];

test('any file name is replayed, delivered, deleted and moved to the trash', async () => {
  const files = (folder: string, text: string | null) => Object.fromEntries(NAMES.map((name) => [folder + name, text]));
  const repo = makeRepo({ ...files('', 'old'), ...files('doomed/', 'old'), '.gitignore': '*.log\n' });
  await expectRoundTrip(repo.write({ ...files('', 'edited'), ...files('untracked/', 'new') }));

  const { trash, ...outcome } = await delivered(repo, 'more', (tree) => {
    tree.write({ ...files('', 'by the run'), ...files('doomed/', null), ...files('added/', 'new') });
    tree.write(Object.fromEntries(NAMES.map((name) => [`${name}.log`, 'log'])));
  });

  const expected = ['', 'doomed/', 'added/'].flatMap((folder) => NAMES.map((name) => folder + name));
  expect(outcome.files.map(({ path }) => path).sort()).toEqual(expected.sort());
  expect(Object.keys(readFiles(trash?.path ?? ''))).toHaveLength(NAMES.length);
});

// macOS refuses such names.
test.runIf(process.platform === 'linux')('file names that are not UTF-8 keep their bytes', async () => {
  const put = (top: string, name: string): void => {
    const folder = Buffer.concat([Buffer.from(top), Buffer.from('/d\xff', 'latin1')]);
    mkdirSync(folder, { recursive: true });
    writeFileSync(Buffer.concat([folder, Buffer.from(`/${name}`, 'latin1')]), name);
  };
  const repo = makeRepo({ '.gitignore': '*.log\n' });
  put(repo.path, 'user\xe9');
  symlinkSync(Buffer.from('d\xff', 'latin1'), repo.file('link'));
  await expectRoundTrip(repo);

  const { trash } = await delivered(repo, 'more', (tree) =>
    ['run\xfe', 'out\xfd.log'].map((name) => put(tree.path, name)),
  );

  expect(repo.git('ls-tree', '-r', '--name-only', 'more')).toContain('"d\\377/run\\376"');
  expect(Object.keys(readFiles(trash?.path ?? ''))).toEqual(['d\xff/out\xfd.log']);
});

test.each([
  'ünï/日本語/-b/HEAD/a@b/#1+%s{a}!/x$(id);`y`&|<>\'"/a\u00a0b\u2028c',
  ...['a.txt', 'refs/heads/x', 'origin/main', 'v1', 'x'.repeat(250)],
])('the branch name %j works from create to prune', async (branch) => {
  const repo = makeRepo();
  repo.git('tag', 'v1');
  const outcome = await delivered(repo, branch, (tree) => [
    tree.commit({ 'one.txt': '1' }),
    tree.write({ 'two.txt': '2' }),
  ]);
  expect(outcome).toMatchObject({ branch, warnings: [], files: [{}, {}] });
  repo.git('merge', '-q', `refs/heads/${branch}`);

  expect((await provider().prune({ repo: repo.path, merged: true })).removed).toMatchObject([{ branch }]);
  expect(repo.branches()).toEqual(['main']);
});

const MEDDLING = `[status]
  showUntrackedFiles = no
  renames = copies
  short = true
  branch = true
  showStash = true
  submoduleSummary = true
  relativePaths = true
[diff]
  renames = copies
  noprefix = true
  relative = true
  external = false
  ignoreSubmodules = all
  autoRefreshIndex = false
  algorithm = patience
[color]
  ui = always
  status = always
  diff = always
  branch = always
[core]
  quotePath = true
  abbrev = 4
  pager = false
  editor = false
  untrackedCache = true
  ignoreStat = true
  checkStat = minimal
  logAllRefUpdates = false
  warnAmbiguousRefs = false
  commentChar = W
[index]
  version = 4
[feature]
  manyFiles = true
[log]
  showSignature = true
  decorate = full
  date = relative
  follow = true
[format]
  pretty = oneline
[grep]
  patternType = fixed
[i18n]
  logOutputEncoding = UTF-16
  commitEncoding = ISO-8859-1
[branch]
  autoSetupMerge = always
  sort = -committerdate
[worktree]
  guessRemote = true
[submodule]
  recurse = true
[merge]
  conflictStyle = diff3
[user]
  useConfigOnly = true
[safe]
  bareRepository = explicit
[alias]
  status = !false
  stash = !false
  worktree = !false
  hook = !false`;

test("the user's git config and locale change no result", async () => {
  const play = async (repo: Repo) => {
    const worktree = await create(repo);
    const tree = inside(worktree);
    const seen = readFiles(tree.path);
    tree.git('mv', 'src/b.txt', 'src/moved.txt');
    tree.git('commit', '-qm', 'move');
    tree.write({ 'a.txt': 'EDITED\n', 'é.txt': 'new\n', 'out.log': 'log\n' });
    const [listed] = await provider().list({ repo: repo.path, details: true });
    const { files, trash, baseCommit, commit, warnings } = await worktree.finalize();
    const stat = await provider().diffStat(baseCommit, commit, { repo: repo.path });
    const continued = await create(repo).then(async (again) => [
      again.baseCommit === baseCommit,
      await again.release(),
    ]);
    repo.git('update-ref', 'refs/heads/main', repo.git('commit-tree', '-p', 'main', '-m', 'squash', 'work^{tree}'));
    const { removed } = await provider().prune({ repo: repo.path, merged: true });
    const { saved } = await provider().prune({ repo: repo.path });
    return {
      ...{ seen, files, stat, trashed: trash?.files, warnings: warnings.length, sameBase: continued[0] },
      ...{ listed: [listed?.uncommitted, listed?.ahead], tree: repo.rev('main^{tree}') },
      ...{ removed: removed.map(({ branch }) => branch), saved: saved.map(({ branch }) => branch) },
    };
  };
  const make = () => makeRepo({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '*.log\n' }).write(DIRTY);
  const [one, other] = [make(), make()];
  const plain = await play(one);

  addGitConfig(MEDDLING);
  Object.assign(process.env, {
    LANGUAGE: 'de',
    LC_ALL: 'C.UTF-8',
    GIT_EXTERNAL_DIFF: 'false',
    GIT_ICASE_PATHSPECS: '1',
  });

  expect(await play(other)).toEqual(plain);
  expect(plain).toMatchObject({ removed: ['work'], saved: ['work'], listed: [2, 1], sameBase: true });
});
