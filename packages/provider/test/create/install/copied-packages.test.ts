import { execFileSync } from 'node:child_process';
import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { makeRepo, Repo } from '../../../../../fixtures/index.ts';
import { listCopiedPackages } from '../../../src/create/install/copied-packages.ts';

test("a run gets the present code of a package that npm copies, and other sources' edits keep the cache", async () => {
  const repo = makeRepo({
    '.gitignore': 'node_modules\n',
    '.npmrc': 'install-links=true\noffline=true\naudit=false\nupdate-notifier=false\n',
    'package.json': '{ "dependencies": { "lib": "file:lib" } }',
    'lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
    'lib/index.js': 'old',
  });
  execFileSync('npm', ['install', '--package-lock-only'], { cwd: repo.path });
  const provider = new WorktreeProvider({ config: { install: { run: 'npm ci' } } });
  const seen = [];
  for (const edit of [{}, { 'lib/index.js': 'new' }, { 'app.js': '' }]) {
    repo.write(edit);
    const { path, installed } = await provider.create({ repo: repo.path });
    seen.push([installed, new Repo(path).read('node_modules/lib/index.js')]);
  }

  expect(seen).toEqual([
    ['ran', 'old'],
    ['ran', 'new'],
    ['cached', 'new'],
  ]);
});

const LOCK = { '.gitignore': 'node_modules\nbuilt\n', 'package-lock.json': '"resolved": "file:lib"' };

test.for([
  ['rewrites a tracked file', 'echo new > lib/index.js', ['ran', 'new\n', 'old']],
  ['rewrites an ignored file', 'echo new > lib/built', ['ran', 'old', 'new\n']],
  ['only links the files, as pnpm does', 'ln lib/* node_modules', ['cached', 'old', 'old']],
])('every worktree has the same files of a copied package, if the install %s', async ([, command, expected]) => {
  const repo = makeRepo({ ...LOCK, 'lib/index.js': 'old' }).write({ 'lib/built': 'old' });
  const config = { copyFiles: ['lib/built'], install: { run: `mkdir node_modules && ${command}` } };
  const provider = new WorktreeProvider({ config });
  await provider.create({ repo: repo.path });

  const { path, installed } = await provider.create({ repo: repo.path });

  expect([installed, ...['lib/index.js', 'lib/built'].map((file) => new Repo(path).read(file))]).toEqual(expected);
});

test.for([
  ['index.js', 'ran'],
  ['package-lock.json', 'cached'],
])('if the inputs list a copied package, as init does, a rewrite of its %s leads to: %s', async ([name, expected]) => {
  const repo = makeRepo({ ...LOCK, [`lib/${name}`]: 'old' });
  const install = { run: `mkdir node_modules && echo new > lib/${name}`, inputs: ['package-lock.json', '/lib'] };
  const provider = new WorktreeProvider({ config: { install } });
  await provider.create({ repo: repo.path });

  expect((await provider.create({ repo: repo.path })).installed).toBe(expected);
});

test('a file of a copied package that becomes executable is installed again', async () => {
  const repo = makeRepo({ ...LOCK, 'lib/tool': '' });
  const provider = new WorktreeProvider({ config: { install: { run: 'cp -R lib node_modules' } } });
  await provider.create({ repo: repo.path });
  chmodSync(repo.file('lib/tool'), 0o755);

  const { path } = await provider.create({ repo: repo.path });

  expect(statSync(`${path}/node_modules/tool`).mode & 0o100).toBe(0o100);
});

test('a copied package that is named by a link counts with the files behind it', () => {
  const repo = makeRepo({ 'package-lock.json': '"resolved": "file:lib"', 'libs/real/index.js': '' });
  symlinkSync('libs/real', repo.file('lib'));

  expect(listCopiedPackages(repo.path, ['package-lock.json'], 'npm ci')).toEqual(['/libs/real']);
});

const pnpm = (...resolutions) => resolutions.map((one) => `    resolution: {${one}}\r\n`).join('');
const folder = (path) => `directory: ${path}, type: directory`;

test.each([
  ['package-lock.json', '"resolved": "file:../a",\n"resolved": "linked",\n"b": "file:linked"', ['../a']],
  [
    'pnpm-lock.yaml',
    pnpm(folder('a'), folder("'[b]'"), 'integrity: x, tarball: file:c.tgz'),
    ['/a', '/\\[b]', '/c.tgz'],
  ],
  ['pnpm-lock.yaml', pnpm(folder("''"), folder('../..'), 'tarball: https://example.com/c.tgz'), ['/*']],
  ['yarn.lock', '"a@file:./a":\nb@file:b:\n"c@link:c":\n"d@file:d::locator=x":\n', ['/a', '/b']],
  ['yarn.lock', 'a@./a:\nb@../b, "b@file:../b":\n"@x/c@./c.tgz":\nd@^1.0.0:\n', ['/a', '../b', '/c.tgz']],
  [
    'bun.lock',
    '["@x/a@file:a", {}]\n["b@b.tgz", {}]\n["c@workspace:c"]\n["d@https://example.com/d.tgz"]',
    ['/a', '/b.tgz'],
  ],
  ['my web/pnpm-lock.yaml', pnpm(folder('../a')), ['/a']],
  ['example/pnpm-lock.yaml', pnpm(folder('..')), []],
])('the copied packages are read from %s (%#)', (lock, text, patterns) => {
  const repo = makeRepo({ [lock]: text });

  expect(listCopiedPackages(repo.path, [lock], "cd './my web/' && install")).toEqual(patterns);
});
