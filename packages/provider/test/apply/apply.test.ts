import { chmodSync, existsSync, mkdirSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { apply, deliver, text } from '../../../../fixtures/delivery.ts';
import {
  coppiceJson,
  failureOf,
  findLitter,
  freshPath,
  makeRepo,
  Repo,
  readCheckout,
  readFiles,
  start,
  startRun,
} from '../../../../fixtures/index.ts';

test("the run's work joins older and newer edits, and the index and HEAD stay byte for byte", async () => {
  const repo = makeRepo({ 'a.txt': text() }).write({ 'a.txt': text({ 1: 'staged' }), 'notes.txt': text() });
  repo.git('add', 'a.txt');
  await deliver(repo, { 'a.txt': text({ 1: 'staged', 10: 'run' }), 'notes.txt': text({ 1: 'run' }), 'new/n.txt': 'n' });
  repo.write({ 'a.txt': text({ 1: 'staged', 20: 'newer' }), 'notes.txt': text({ 20: 'newer' }) });
  const { files: _files, ...before } = readCheckout(repo);

  const applied = await apply({ path: repo.path });

  expect(applied.files.map(({ path }) => path)).toEqual(['a.txt', 'new/n.txt', 'notes.txt']);
  expect(repo.read('a.txt')).toBe(text({ 1: 'staged', 10: 'run', 20: 'newer' }));
  expect(repo.read('notes.txt')).toBe(text({ 1: 'run', 20: 'newer' }));
  expect(readCheckout(repo)).toMatchObject(before);
  expect(findLitter(repo)).toEqual(['work']);
});

test('every kind of change arrives, and applying again changes nothing', async () => {
  const names = ['-rf', ':(glob)*', 'new\nline', 'tab\t"quote"', '日本語'];
  const repo = makeRepo({
    'gone/x': 'x',
    moved: text(),
    tool: 't',
    file: 'f',
    'folder/in/y': 'y',
    link: 'l',
    bin: '\0a',
  });
  let expected = {};
  await deliver(repo, (tree) => {
    tree.write({ gone: null, moved: null, 'to/moved': text(), file: null, folder: null, link: null, bin: '\0b' });
    tree.write({ 'file/inner': 'i', folder: 'now a file', ...Object.fromEntries(names.map((name) => [name, name])) });
    chmodSync(tree.file('tool'), 0o755);
    symlinkSync('tool', tree.file('link'));
    if (process.platform === 'linux') writeFileSync(Buffer.from(`${tree.path}/caf\xe9`, 'latin1'), 'not UTF-8');
    expected = readFiles(tree.path);
  });

  await apply(repo);

  expect(readFiles(repo.path)).toEqual(expected);
  expect(existsSync(repo.file('gone'))).toBe(false);
  const once = readCheckout(repo);
  expect((await apply(repo)).files).toEqual([]);
  expect(readCheckout(repo)).toEqual(once);
});

const CLASHES = {
  'the same line': [{ 'a.txt': text({ 5: 'run' }) }, { 'a.txt': text({ 5: 'user' }) }, 'a.txt'],
  'an edit to a file that the run deleted': [{ 'a.txt': null }, { 'a.txt': text({ 5: 'user' }) }, 'a.txt'],
  'a deleted file that the run edited': [{ 'a.txt': text({ 5: 'run' }) }, { 'a.txt': null }, 'a.txt'],
  'an untracked file': [{ new: 'run' }, { new: 'user' }, 'new'],
  'an empty untracked file': [{ new: 'run' }, { new: '' }, 'new'],
  'an ignored file': [{ new: 'run' }, { '.gitignore': 'new\n', new: 'user' }, 'new'],
  'a file where a folder must go': [{ 'new/x': 'run' }, { new: 'user' }, 'new'],
  'a folder where a file must go': [{ new: 'run' }, { 'new/deep/x': 'user' }, 'new/deep/x'],
  'a new file in a folder that became a file': [{ 'src/b': null, src: null }, { 'src/mine': 'user' }, 'src/mine'],
  'a repository': [{ 'new/x': 'run' }, { 'new/.git': 'gitdir: elsewhere' }, 'new'],
};

test.each(Object.keys(CLASHES))('a clash with %s changes nothing and names the file', async (name) => {
  const [work, edits, file] = CLASHES[name];
  const repo = makeRepo({ 'a.txt': text(), 'src/b': 'b' });
  await deliver(repo, (tree) =>
    tree.write({ ...work, '0-first': 'x' }).write(work.src === null ? { src: 'file' } : {}),
  );
  const before = readCheckout(repo.write(edits));

  expect(await failureOf(apply(repo))).toMatchObject({ code: 'APPLY_CONFLICT', files: [file] });
  expect(readCheckout(repo)).toEqual(before);
  expect(findLitter(repo)).toEqual(['work']);
});

test('nothing is written through a link that has replaced a folder', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'src/new.txt': 'run' });
  const elsewhere = freshPath();
  renameSync(repo.file('src'), elsewhere);
  symlinkSync(elsewhere, repo.file('src'));

  expect(await failureOf(apply(repo))).toMatchObject({ code: 'APPLY_CONFLICT', files: ['src'] });
  expect(Object.keys(readFiles(elsewhere))).toEqual(['b.txt']);
});

test('an edit follows a file that the other side has renamed', async () => {
  const other = text().toUpperCase();
  const repo = makeRepo({ 'one.txt': text(), 'two.txt': other });
  await deliver(repo, { 'one.txt': text({ 1: 'run' }), 'two.txt': null, 'by-run.txt': other });
  repo.write({ 'one.txt': null, 'by-user.txt': text(), 'two.txt': `${other}user\n` });

  await apply(repo);

  expect(Object.keys(readFiles(repo.path)).sort()).toEqual(['by-run.txt', 'by-user.txt']);
  expect([repo.read('by-user.txt'), repo.read('by-run.txt')]).toEqual([text({ 1: 'run' }), `${other}user\n`]);
});

test('line endings, filters, permissions and hidden edits are kept', async () => {
  const repo = makeRepo(null);
  repo.git('config', 'filter.upper.clean', 'tr A-Z a-z');
  repo.git('config', 'filter.upper.smudge', 'tr a-z A-Z');
  const crlf = (edits) => text(edits).replaceAll('\n', '\r\n');
  repo.commit({
    '.gitattributes': '*.bat eol=crlf\n*.up filter=upper\n',
    'a.bat': crlf({}),
    'b.up': 'OLD\n',
    key: text(),
  });
  await deliver(repo, { 'a.bat': crlf({ 1: 'run' }), 'b.up': 'NEW\n', key: text({ 1: 'run' }) });
  repo.git('update-index', '--assume-unchanged', 'key');
  chmodSync(repo.write({ 'a.bat': crlf({ 20: 'user' }), key: text({ 20: 'user' }) }).file('key'), 0o600);

  await apply(repo);

  expect(repo.read('a.bat')).toBe(crlf({ 1: 'run', 20: 'user' }));
  expect(repo.read('b.up')).toBe('NEW\n');
  expect(repo.read('key')).toBe(text({ 1: 'run', 20: 'user' }));
  expect(statSync(repo.file('key')).mode & 0o777).toBe(0o600);
});

test('what the run did not change is never read, and a locked index is no obstacle', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'a.txt': 'run\n' });
  repo.git('config', 'filter.fails.clean', 'false');
  repo.git('config', 'filter.fails.required', 'true');
  repo.write({ '.gitattributes': '*.big filter=fails\n', 'x.big': 'x', '.git/index.lock': '' });
  symlinkSync('/nowhere', repo.file('dangling'));

  await apply({ path: repo.file('src') });

  expect(repo.read('a.txt')).toBe('run\n');
});

test('a filter that fails on the last file changes nothing', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'a.txt': 'run\n', 'z.big': 'z' });
  repo.git('config', 'filter.fails.smudge', 'false');
  repo.git('config', 'filter.fails.required', 'true');
  const before = readCheckout(repo.write({ '.gitattributes': '*.big filter=fails\n' }));

  expect((await failureOf(apply(repo))).message).toContain('z.big');
  expect(readCheckout(repo)).toEqual(before);
});

test.each(['src/b.txt', 'z/new.txt'])(
  '%s, written while the apply works, is kept and all else is undone',
  async (path) => {
    const repo = makeRepo({ 'a.txt': 'a', 'gone.txt': 'g', 'src/b.txt': 'b' });
    await deliver(repo, { 'a.txt': 'run', 'gone.txt': null, 'made/x': 'x', 'src/b.txt': 'run', 'z/new.txt': 'run' });
    let edited = {};
    const onProgress = ({ step }) => {
      if (step === 'write') edited = readCheckout(repo.write({ [path]: 'user' }));
    };

    const error = await failureOf(new WorktreeProvider().apply('work', { repo: repo.path, onProgress }));

    expect(error).toMatchObject({ code: 'APPLY_FAILED', files: [path] });
    expect(readCheckout(repo)).toEqual(edited);
    expect(existsSync(repo.file('made'))).toBe(false);
    expect(findLitter(repo)).toEqual(['work']);
  },
);

test('an apply that is killed halfway leaves a way back, and the next one finishes it', async () => {
  const repo = makeRepo({ a: text(), b: text() });
  await deliver(repo, { a: text({ 1: 'run' }), b: text({ 1: 'run' }) });
  repo.write({ a: text({ 20: 'user' }) });
  const script = `
    import fs from 'node:fs';
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => to === process.argv[1] + '/b' ? process.kill(process.pid, 'SIGKILL') : rename(from, to);
    (await import('node:module')).syncBuiltinESMExports();
    await new (await import('coppice')).WorktreeProvider().apply('work', { repo: process.argv[1] });`;

  expect((await start(process.execPath, ['--input-type=module', '-e', script, repo.path]).done).signal).toBe('SIGKILL');

  const [ref = ''] = repo.refs('refs/coppice/saved');
  expect([repo.read('a'), repo.read('b')]).toEqual([text({ 1: 'run', 20: 'user' }), text()]);
  expect(repo.changed(`${ref}^`, ref)).toEqual(['a', 'b']);
  expect(repo.show(ref, 'a')).toBe(text({ 20: 'user' }));
  expect((await apply(repo)).files).toEqual([{ path: 'b', status: 'modified' }]);
});

test('two applies at once both arrive in one file', async () => {
  const repo = makeRepo({ a: text() });
  await deliver(repo, { a: text({ 1: 'one' }) }, { branch: 'one' });
  await deliver(repo, { a: text({ 20: 'two' }) }, { branch: 'two' });

  await Promise.all([apply(repo, 'one'), apply(repo, 'two')]);

  expect(repo.read('a')).toBe(text({ 1: 'one', 20: 'two' }));
});

test('a branch with no record is applied from its baseline, or from where it forked', async () => {
  const origin = makeRepo();
  origin.git('switch', '-qc', 'plain');
  origin.commit({ 'plain.txt': 'p' });
  origin.git('switch', '-q', 'main');
  origin.commit({ 'later.txt': 'l' });
  await deliver(origin.write({ 'private.txt': 'mine' }), { 'run.txt': 'r' });
  const clone = origin.clone();

  await apply(clone, 'origin/work');
  await apply(clone, 'origin/plain');

  expect(clone.status()).toEqual(['?? plain.txt', '?? run.txt']);
});

test('a worktree that is still there gives its uncommitted work too, to a linked checkout', async () => {
  const repo = makeRepo();
  const linked = new Repo(freshPath());
  repo.git('worktree', 'add', '-q', '--detach', linked.path);
  const run = await startRun(repo);
  run.tree.write({ 'a.txt': 'so far\n' });
  await run.release();

  expect(await apply(linked)).toMatchObject({ path: linked.path, warnings: [] });
  expect([linked.read('a.txt'), repo.read('a.txt')]).toEqual(['so far\n', 'a\n']);
});

test('a moved submodule is named and left as it is', async () => {
  const repo = makeRepo();
  repo.git('submodule', 'add', '-q', makeRepo().path, 'lib');
  repo.commit();
  await deliver(repo, { 'lib/a.txt': 'run\n', 'a.txt': 'run\n' });

  const { submodules, files, warnings } = await apply(repo);

  expect([submodules, files]).toEqual([['lib'], [{ path: 'a.txt', status: 'modified' }]]);
  expect(repo.read('lib/a.txt')).toBe('a\n');
  repo.git(...(/`git (.*)`/.exec(warnings[0] ?? '')?.[1]?.split(' ') ?? []));
  expect(repo.read('lib/a.txt')).toBe('run\n');
});

test('a file that a sparse checkout leaves out is not taken for deleted', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'src/b.txt': null });
  repo.git('sparse-checkout', 'set', 'other');

  expect(await failureOf(apply(repo))).toMatchObject({ files: ['src/b.txt'], hint: expect.stringContaining('sparse') });
});

test('the folder that the user is in stays, and an empty one makes way for a file', async () => {
  const repo = makeRepo();
  await deliver(repo, { src: null, out: 'run' });
  mkdirSync(repo.file('out/empty'), { recursive: true });

  const { status, json } = await coppiceJson({ path: repo.file('src') }, 'apply', 'work');

  expect([status, json.files.length]).toEqual([0, 2]);
  expect([existsSync(repo.file('src')), repo.read('out')]).toEqual([true, 'run']);
});

test('a bare clone has nothing to apply to', async () => {
  expect(await failureOf(apply(makeRepo().clone('--bare'), 'main'))).toMatchObject({ code: 'APPLY_FAILED' });
});
