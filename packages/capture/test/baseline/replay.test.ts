import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  failureOf,
  findLitter,
  freshPath,
  inside,
  makeRepo,
  readCheckout,
  readFiles,
  startRun,
  testHome,
} from '../../../../fixtures/index.ts';

/** Starts a run, and checks that it sees what the user sees, with a clean status, and that the source is untouched. */
async function expectReplayed(repo, options?) {
  const before = readCheckout(repo);
  const run = await startRun(repo, options);
  expect(readFiles(run.path)).toEqual(before.files);
  expect(run.tree.status()).toEqual([]);
  expect(readCheckout(repo)).toEqual(before);
  return run;
}

async function expectRefused(repo, files, options?) {
  const before = readCheckout(repo);
  const error = await failureOf(startRun(repo, options));
  expect(error).toMatchObject({ code: 'REPLAY_FAILED', files });
  expect(error.message).toContain(files[0]);
  expect(findLitter(repo).filter((item) => item !== 'side')).toEqual([]);
  expect(readCheckout(repo)).toEqual(before);
  return error;
}

test('tracked and untracked changes come as one baseline commit, and are reported', async () => {
  const repo = makeRepo().write({ 'a.txt': 'edited\n', 'new.txt': 'new\n', 'deep/er/file.txt': 'deep\n' });

  const run = await expectReplayed(repo);

  expect(run).toMatchObject({ sourceDirty: true, untrackedCount: 2, baseline: run.baseCommit, warnings: [] });
  expect(run.replayed.map(({ path }) => path)).toEqual(['a.txt', 'deep/er/file.txt', 'new.txt']);
  expect(repo.lines('rev-list', 'main..work')).toEqual([run.baseCommit]);
  expect(repo.git('log', '-1', '--format=%(trailers)', 'work')).toBe(`Coppice-Baseline: ${run.runId}`);
});

test('a clean source gets no baseline, even with a file that was only touched', async () => {
  const repo = makeRepo();
  utimesSync(repo.file('a.txt'), 1e9, 1e9);

  expect(await expectReplayed(repo)).toMatchObject({
    sourceDirty: false,
    untrackedCount: 0,
    baseline: null,
    baseCommit: repo.rev('main'),
  });
});

describe('the run sees the working tree with', () => {
  const cases = {
    'a deletion': (repo) => repo.write({ 'a.txt': null }),
    'a rename': (repo) => repo.git('mv', 'a.txt', 'src/moved.txt'),
    'a mode change': (repo) => chmodSync(repo.file('a.txt'), 0o755),
    'a binary': (repo) =>
      repo.write({ 'a.txt': Buffer.from([0, 255, 13, 10, 0]), 'new.bin': Buffer.alloc(5000, 0xfe) }),
    'a file staged and then edited': (repo) => [
      repo.write({ 'a.txt': 'staged\n' }).git('add', '.'),
      repo.write({ 'a.txt': 'edited\n' }),
    ],
    'a file staged and then put back': (repo) => [
      repo.write({ 'a.txt': 'staged\n' }).git('add', '.'),
      repo.write({ 'a.txt': 'a\n' }),
    ],
    'a file staged and then deleted': (repo) => [
      repo.write({ 'n.txt': 'n\n' }).git('add', '.'),
      repo.write({ 'n.txt': null }),
    ],
    'a file taken out of the index': (repo) => repo.git('rm', '-q', '--cached', 'a.txt'),
    'git add -N': (repo) => repo.write({ 'n.txt': 'n\n', 'empty.txt': '' }).git('add', '-N', '.'),
    'only untracked files': (repo) => repo.write({ 'x/y/z.txt': 'z\n' }),
    'an ignored file that was added by force': (repo) =>
      repo.write({ '.gitignore': '*.log\n', 'x.log': 'x\n' }).git('add', '-f', 'x.log'),
    'a file that became a folder': (repo) => repo.write({ 'a.txt': null, 'a.txt/inner.txt': 'i\n' }),
    'a folder that became a file': (repo) => repo.write({ src: null }).write({ src: 'file\n' }),
    'a folder that became a link': (repo) => [
      repo.write({ src: null, 'lib/b.txt': 'other\n' }),
      symlinkSync('lib', repo.file('src')),
    ],
    'an edit under assume-unchanged': (repo) =>
      repo.write({ 'a.txt': 'hidden\n' }).git('update-index', '--assume-unchanged', 'a.txt'),
    'an edit under skip-worktree': (repo) =>
      repo.write({ 'a.txt': 'hidden\n' }).git('update-index', '--skip-worktree', 'a.txt'),
    'names that look like options and patterns': (repo) =>
      repo.write({ '--help': '1', '*': '2', ':(top)x': '3', 'a\nb': '4', 'é "q"': '5' }),
    'links within the tree and to a file outside it': (repo) => [
      symlinkSync('../a.txt', repo.file('src/up')),
      symlinkSync('nowhere', repo.file('dangling')),
      symlinkSync(testHome().gitConfig, repo.file('outside')),
    ],
    'a locked index': (repo) => repo.write({ 'a.txt': 'edited\n', '.git/index.lock': '' }),
    'a stash': (repo) => [repo.write({ 'a.txt': 'stashed\n' }).git('stash', '-q'), repo.write({ 'a.txt': 'edited\n' })],
  };

  test.each(Object.keys(cases))('%s', async (name) => {
    const repo = makeRepo();
    cases[name](repo);
    await expectReplayed(repo);
  });
});

test.each([
  ['true', 'one\r\ntwo\r\n', 'lf\n'],
  ['input', 'one\r\ntwo\r\n', 'mixed\r\nlf\n'],
])('line endings stay as the user has them with autocrlf=%s', async (autocrlf, edited, added) => {
  const repo = makeRepo({ 'a.txt': 'one\n' });
  repo.git('config', 'core.autocrlf', autocrlf);
  repo.git('config', 'core.safecrlf', 'true');

  const run = await expectReplayed(repo.write({ 'a.txt': edited, 'new.txt': added }));

  expect(repo.show('work', 'a.txt')).toBe('one\ntwo\n');
  expect((await run.finalize()).branch).toBeNull();
});

test('a same-size edit that only the age of the index gives away is replayed', async () => {
  const repo = makeRepo({ 'a.txt': 'one\n' });
  // Git compares whole seconds, so the edit must fall into the second in which the file was staged.
  for (let hidden = false; !hidden; ) {
    const second = Math.floor(Date.now() / 1000 - 0.02);
    repo.write({ 'a.txt': 'one\n' }).git('add', '.');
    repo.write({ 'a.txt': 'two\n' });
    hidden = Math.floor(Date.now() / 1000) === second;
  }
  const edited = Math.floor(Date.now() / 1000);
  await expect.poll(() => Math.floor(Date.now() / 1000 - 0.02)).toBeGreaterThan(edited);

  await expectReplayed(repo);
});

test('no git identity is needed, and none is written', async () => {
  const repo = makeRepo().write({ 'a.txt': 'edited\n' });
  writeFileSync(testHome().gitConfig, '[user]\nuseConfigOnly = true\n');

  const run = await expectReplayed(repo);
  run.tree.write({ 'new.txt': 'new\n' });
  await run.finalize();

  expect(repo.lines('log', '--format=%an <%ce>', 'main..work')).toEqual(Array(2).fill('Coppice <coppice@localhost>'));
  expect(readFileSync(testHome().gitConfig, 'utf8')).toBe('[user]\nuseConfigOnly = true\n');
});

test('ignored files stay behind', async () => {
  const repo = makeRepo({ '.gitignore': '.env\n' }).write({ '.env': 'SECRET=1\n' });

  const run = await startRun(repo);

  expect(run.sourceDirty).toBe(false);
  expect(existsSync(run.tree.file('.env'))).toBe(false);
});

test('a file that was taken out of the index and is now ignored stays behind', async () => {
  const repo = makeRepo({ '.env': 'SECRET=\n' }).write({ '.env': 'SECRET=1\n', '.gitignore': '.env\n' });
  repo.git('rm', '-q', '--cached', '.env');

  const run = await startRun(repo);

  expect(repo.filesAt(run.baseCommit)).toEqual(['.gitignore']);
  expect(existsSync(run.tree.file('.env'))).toBe(false);
});

test.each(['merge', 'rebase'])(
  'an unresolved %s is refused by name, and --no-replay gets past it',
  async (operation) => {
    const repo = makeRepo();
    repo.git('switch', '-qc', 'side');
    repo.commit({ 'a.txt': 'side\n' });
    repo.git('switch', '-q', 'main');
    repo.commit({ 'a.txt': 'main\n' });
    repo.tryGit(operation, 'side');

    expect((await expectRefused(repo, ['a.txt'])).hint).toContain('--no-replay');
    expect(await startRun(repo, { replay: false })).toMatchObject({
      baseline: null,
      sourceDirty: true,
      baseCommit: repo.rev('HEAD'),
    });
  },
);

test('nested repositories and worktrees are left out, each by name', async () => {
  const repo = makeRepo().write({ 'new.txt': 'new\n' });
  repo.git('worktree', 'add', '-q', '--detach', 'trees/one');
  for (const name of ['vendor/lib', 'added']) repo.git('clone', '-q', '.', name);
  repo.git('add', 'added');

  const run = await startRun(repo);

  expect(repo.changed('main', 'work')).toEqual(['new.txt']);
  for (const name of ['trees/one/', 'vendor/lib/', 'added/']) expect(run.warnings.join()).toContain(name);
});

test.each([
  ['would dangle outside the tree', () => '../../sibling'],
  ['climbs out and back in', () => '../repo/a.txt'],
  ['points at nothing outside', () => freshPath()],
  ["points back into the user's checkout", (repo) => repo.file('a.txt')],
])('an untracked link that %s is refused by name', async (_what, target) => {
  const repo = makeRepo();
  symlinkSync(target(repo), repo.file('link'));

  await expectRefused(repo, ['link']);
});

test('too many untracked files or bytes are refused before any is read, until a setting allows them', async () => {
  const repo = makeRepo().write({ 'data/big.bin': '' });
  truncateSync(repo.file('data/big.bin'), 513 * 1024 * 1024);
  const objects = repo.git('count-objects');

  expect(await failureOf(startRun(repo))).toMatchObject({
    code: 'REPLAY_FAILED',
    files: ['data/'],
    hint: expect.stringContaining('replay.maxBytes'),
  });
  repo.write({ 'data/big.bin': 'small', 'data/2': '2', '.coppice.yaml': 'replay: { maxFiles: 2 }' });
  expect((await expectRefused(repo, ['data/', '.coppice.yaml'])).hint).toContain('replay.maxFiles');
  expect(repo.git('count-objects')).toBe(objects);

  await expectReplayed(repo.write({ '.coppice.yaml': 'replay: { maxFiles: 3 }' }));
});

test('replay.exclude leaves paths out, and a warning names them', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'replay: { exclude: [local.json, data/] }', 'local.json': '{}' });
  repo.write({ 'local.json': '{"key":1}', 'data/x': 'x', 'kept.txt': 'kept' });

  const run = await startRun(repo);

  expect(repo.changed('main', 'work')).toEqual(['kept.txt']);
  expect(run.warnings).toEqual([expect.stringContaining('data/x, local.json')]);
});

test('a filter that fails on an untracked file fails the create and leaves nothing', async () => {
  const repo = makeRepo({ '.gitattributes': '*.dat filter=broken\n' }).write({ 'x.dat': 'x' });
  repo.git('config', 'filter.broken.clean', 'false');
  repo.git('config', 'filter.broken.required', 'true');

  expect(await failureOf(startRun(repo))).toMatchObject({
    code: 'REPLAY_FAILED',
    message: expect.stringContaining('x.dat'),
  });
  expect(findLitter(repo)).toEqual([]);
});

test('with a starting point replay is off, and when asked for it applies wholly or not at all', async () => {
  const repo = makeRepo();
  repo.git('switch', '-qc', 'side');
  repo.commit({ 'a.txt': 'side\n' });
  repo.git('switch', '-q', 'main');

  repo.write({ 'a.txt': 'clash\n', 'src/b.txt': 'edited\n' });
  await expectRefused(repo, ['a.txt'], { from: 'side', replay: true });
  expect((await startRun(repo, { branch: 'off', from: 'side' })).baseCommit).toBe(repo.rev('side'));

  repo.write({ 'a.txt': 'a\n' });
  const run = await startRun(repo, { from: 'side', replay: true });
  expect(readFiles(run.path)).toEqual({ 'a.txt': 'file side\n', 'src/b.txt': 'file edited\n' });
  expect(repo.rev('work^')).toBe(repo.rev('side'));
});

test.each(['src', 'empty/folder'])(
  'started in %s, the worktree covers the repository and cwd is that folder',
  async (folder) => {
    const repo = makeRepo().write({ 'top.txt': 'top\n' });
    mkdirSync(repo.file(folder), { recursive: true });

    const run = await startRun({ path: repo.file(folder) });

    expect(run.cwd).toBe(run.tree.file(folder));
    expect((await run.exec('pwd')).stdout).toBe(`${run.cwd}\n`);
    expect(readFiles(run.path)).toEqual(readFiles(repo.path));
  },
);

test('a home inside the source is not replayed into itself', async () => {
  const repo = makeRepo();
  process.env.COPPICE_HOME = repo.file('.coppice');
  await startRun(repo, { branch: 'first' });

  const second = await startRun(repo);

  expect(second).toMatchObject({ sourceDirty: false, warnings: [] });
  expect(Object.keys(readFiles(inside(second).path))).toEqual(['a.txt', 'src/b.txt']);
});
