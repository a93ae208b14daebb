import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  freshPath,
  inside,
  makeRepo,
  readCheckout,
  readFiles,
  startRun,
  writeScript,
} from '../../../../../fixtures/index.ts';

const IGNORED = '.env\n*.local\n*.pem\ndata/\nsecrets/\nnode_modules/\n';

const repoWith = (include, files = {}) =>
  makeRepo({ '.gitignore': IGNORED, '.worktreeinclude': include, 'src/a.txt': 'a\n' }).write(files);

const copiedInto = (run) => run.tree.lines('ls-files', '-z', '--others');
const blank = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

test.each([
  ['.env', ['.env', 'secrets/.env', 'src/.env']],
  ['/.env', ['.env']],
  ['\ufeff# keys\r\n*.local\r\n!b.local\r\n', ['a.local']],
  ['secrets/', ['secrets/.env', 'secrets/deep/key.pem']],
  ['**/*.pem', ['secrets/deep/key.pem']],
  ['node_modules/*/.env', ['node_modules/pkg/.env']],
  ['**/node_modules/**/.env', ['node_modules/pkg/.env']],
  ['data/clone/.env', ['data/clone/.env']],
  ['src/a.txt\nmissing', []],
])('the patterns %j copy %j', async (include, expected) => {
  const files = blank('.env', 'src/.env', 'a.local', 'b.local', 'secrets/.env', 'secrets/deep/key.pem');
  const run = await startRun(
    repoWith(include, { ...files, ...blank('node_modules/pkg/.env', 'data/clone/.env', 'data/clone/.git/HEAD') }),
  );
  const warnings = run.warnings.filter((warning) => !warning.includes('`coppice init`'));
  expect([copiedInto(run), warnings]).toEqual([expected, []]);
});

test('copyFiles names paths from the top, as they are spelt, and none outside it', async () => {
  const entries = ['./.env', '[id].local', 'data/one/', '../outside', '/etc/hostname', 'not-ignored'];
  const repo = repoWith('', blank('.env', 'src/.env', '[id].local', 'data/one/x', 'data/two/x', '../outside'));
  repo.write({ '.archon/config.yaml': JSON.stringify({ worktree: { copyFiles: entries } }), 'not-ignored': '' });
  const run = await startRun(repo, { replay: false });
  expect(copiedInto(run)).toEqual(['.env', '[id].local', 'data/one/x']);
  expect(run.warnings).toEqual([
    expect.stringMatching(/^\.\.\/outside, /),
    expect.stringMatching(/^\/etc\/hostname, /),
  ]);
});

test('copies keep modes, times and links, follow none, and share nothing with the source', async () => {
  const outside = inside({ path: freshPath('outside') }).write({ 'key.pem': '' });
  const repo = repoWith('data/\n*.pem\nlink.local/key.pem', { 'data/secret': 'mine\n' });
  writeScript(repo.file('data/run'), 'true');
  chmodSync(repo.file('data/secret'), 0o600);
  chmodSync(repo.file('data'), 0o750);
  for (const [target, path] of [
    ['secret', 'data/near'],
    ['gone', 'data/dangling'],
    [outside.path, 'data/out'],
    [outside.path, 'link.local'],
  ]) {
    symlinkSync(target, repo.file(path));
  }
  const run = await startRun(repo);
  expect(readFiles(run.tree.file('data'))).toEqual(readFiles(repo.file('data')));
  const facts = (top) => ['data', 'data/secret'].map((path) => statSync(top.file(path)).mode);
  expect(facts(run.tree)).toEqual(facts(repo));
  expect(statSync(run.tree.file('data/secret')).mtimeMs).toBeCloseTo(statSync(repo.file('data/secret')).mtimeMs, 1);
  expect(existsSync(run.tree.file('link.local'))).toBe(false);

  run.tree.write({ 'data/secret': 'edited\n' });
  await run.finalize();
  expect([repo.read('data/secret'), readdirSync(outside.path)]).toEqual(['mine\n', ['key.pem']]);
});

test('a link to a full path in the source leads to the same place in the worktree', async () => {
  const repo = repoWith('data/', { 'data/x': '' });
  symlinkSync(repo.file('src/a.txt'), repo.file('data/link'));
  expect(readlinkSync((await startRun(repo)).tree.file('data/link'))).toBe('../src/a.txt');
});

test('so does one that gets there by another name, and one that climbs out is named', async () => {
  const [repo, alias] = [repoWith('data/', { 'data/x': '' }), freshPath()];
  symlinkSync(repo.path, alias);
  symlinkSync(`${alias}/data/x`, repo.file('data/aliased'));
  symlinkSync('../../repo/data/x', repo.file('data/back'));
  symlinkSync('../../elsewhere', repo.file('data/out'));

  const run = await startRun(repo);

  expect(['aliased', 'back'].map((name) => readlinkSync(run.tree.file(`data/${name}`)))).toEqual(['x', 'x']);
  expect(run.warnings).toContainEqual(expect.stringMatching(/climb out.*: data\/out\.$/));
});

test('nothing is written through a link or over a file that the branch tracks', async () => {
  const outside = freshPath('outside');
  mkdirSync(outside);
  const repo = repoWith('.env\n*.local');
  repo.git('switch', '-qc', 'theirs');
  repo.write({ src: null, 'a.local': 'tracked\n' });
  symlinkSync(outside, repo.file('src'));
  symlinkSync(`${outside}/stolen`, repo.file('.env'));
  repo.git('add', '-f', 'a.local', '.env');
  repo.commit();
  repo.git('switch', '-q', 'main');
  repo.write({ '.env': 'secret', 'src/.env': 'secret', 'a.local': 'mine\n' });

  const run = await startRun(repo, { from: 'theirs' });

  expect([readdirSync(outside), run.tree.status()]).toEqual([[], []]);
  expect(run.warnings).toContain('These ignored paths could not be copied: src/.env.');
});

test('copies are never delivered, even if the run adds them, and unchanged ones are dropped in silence', async () => {
  const repo = repoWith('.env\ndata/', { '.env': 'secret\n', 'data/deep/x': 'x\n' });
  const before = readCheckout(repo);
  const run = await startRun(repo);
  run.tree.commit({ '.gitignore': null, 'work.txt': '' });
  expect(run.tree.filesAt('HEAD')).toContain('data/deep/x');

  expect((await run.finalize()).trash).toBeNull();
  expect(repo.lines('log', '--format=', '--name-only', 'main..work')).toEqual(['.gitignore', 'work.txt']);
  expect(readCheckout(repo)).toEqual(before);
});

test('of a large copied folder, the record has one entry and the trash only what the run changed', async () => {
  const files = Array.from({ length: 200 }, (_, at) => [`data/${at % 4}/${at}`, 'old']);
  const repo = repoWith('.env\ndata/', { '.env': 'old', ...Object.fromEntries(files) });
  const elsewhere = inside({ path: freshPath('earlier') }).write({ 'only-copy': '' });
  const run = await startRun(repo);
  run.tree.write({ 'data/3/199': 'new', 'data/0/0': null, 'data/made/a': '', 'data/made/b': '', '.env': 'new' });
  await run.exec('sh', ['-ec', 'touch -r data/1/1 data/3/199; mv "$0" data/moved', elsewhere.path]);
  const [record] = readdirSync(repo.file('.git/coppice/worktrees'));
  expect(JSON.parse(repo.read(`.git/coppice/worktrees/${record}`)).sidecars).toHaveLength(2);

  const { trash, branch } = await run.finalize();

  expect(branch).toBeNull();
  expect(trash.files).toEqual(['.env', 'data/3/199', 'data/made/', 'data/moved/']);
  expect(inside(trash).read('data/3/199')).toBe('new');
});

test('an adopted worktree keeps its own version of a copied file', async () => {
  const repo = repoWith('.env', { '.env': 'old' });
  const first = await startRun(repo);
  first.tree.write({ '.env': 'edited' });
  await first.release();
  expect((await startRun(repo)).tree.read('.env')).toBe('edited');
});

test('ignored hooks are copied in time for the checkout hook', async () => {
  const repo = repoWith('.husky/_/', { '.husky/_/.gitignore': '*\n' });
  writeScript(repo.file('.husky/_/post-checkout'), ': > hooked.local');
  repo.git('config', 'core.hooksPath', '.husky/_');
  const run = await startRun(repo);
  expect([run.warnings, existsSync(run.tree.file('hooked.local'))]).toEqual([[], true]);
  expect(await run.finalize()).toMatchObject({ branch: null, trash: null, warnings: [] });
});

test('ignored files in a submodule are copied, and worktrees inside the source are not', async () => {
  const repo = repoWith('*', { '.coppice.yaml': 'path: data/trees\n' });
  repo.git('submodule', '--quiet', 'add', makeRepo({ '.gitignore': '.env\n' }).path, 'lib');
  repo.commit({ 'lib/.env': 'inner' });
  const run = await startRun(repo);
  expect(run.tree.read('lib/.env')).toBe('inner');
  expect(Object.keys(readFiles(run.path)).filter((path) => path.endsWith('a.txt'))).toEqual(['src/a.txt']);
  expect(await run.finalize()).toMatchObject({ branch: null, trash: null });
});

test('a pipe that is to be copied is left out and named', async () => {
  const repo = repoWith('data/pipe', { 'data/x': '' });
  execFileSync('mkfifo', [repo.file('data/pipe')]);

  expect((await startRun(repo)).warnings).toEqual(['These ignored paths could not be copied: data/pipe.']);
});
