import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { INSTALL, Project } from '../../../../../fixtures/dependencies.ts';
import { freshPath, writeScript } from '../../../../../fixtures/index.ts';

const how = async (project, options = {}) => (await project.create(options)).installed;

test('the install runs again for an uncommitted change to an input, and for no other file', async () => {
  const project = new Project();
  const seen = [await how(project)];
  project.repo.write({ 'src/a.txt': 'edited\n' });
  seen.push(await how(project));
  project.repo.write({ lock: 'v2\n' });
  const changed = await project.create();

  expect([...seen, changed.installed, await how(project, { replay: false })]).toEqual([
    'ran',
    'cached',
    'ran',
    'cached',
  ]);
  expect(changed.tree.read('node_modules/one/index.js')).toBe('v2\n');
});

test.each([
  ['a glob', 'packages/*/deps.json', 'packages/new/deps.json'],
  ['a name at any depth', 'deps.json', 'a/b/deps.json'],
  ['a folder', 'patches/', 'patches/deep/fix.diff'],
  ['a path that starts with a dot', './missing.txt', 'missing.txt'],
  ['an ignored file that is copied', '*.local', 'registry.local'],
])('an input that was missing counts once it is there: %s', async (_name, pattern, file) => {
  const project = new Project(INSTALL, { install: { run: '', inputs: ['lock', pattern] }, copyFiles: ['*.local'] });
  await project.create();
  project.repo.write({ [file]: 'new\n' });

  expect([await how(project), await how(project)]).toEqual(['ran', 'cached']);
});

test('without inputs the well-known manifests count, and inputs that match nothing get a warning', async () => {
  const project = new Project(INSTALL, { install: { run: '', inputs: undefined } });
  const first = await project.create();
  project.repo.write({ 'app/package.json': '{}' });

  expect(first.warnings).toEqual([expect.stringContaining('No file matches install.inputs')]);
  expect(await project.create()).toMatchObject({ installed: 'ran', warnings: [] });
});

test("a variable that the command names or that chooses packages counts, and the run's own do not", async () => {
  const project = new Project('echo "$FLAVOUR" > out.local; test -n "$COPPICE_RUN_ID"');
  const seen = [];
  for (const FLAVOUR of ['a', 'a', 'b']) seen.push(await how(project, { env: { FLAVOUR, OTHER: seen.length } }));
  seen.push(await how(project, { env: { FLAVOUR: 'b', npm_config_libc: 'musl' } }));

  expect(seen).toEqual(['ran', 'cached', 'ran', 'ran']);
});

test('a replaced package manager runs the install again, and is never started to tell', async () => {
  const [bin, calls] = [freshPath('bin'), freshPath('calls')];
  const project = new Project('pnpm install');
  const options = { env: { PATH: `${bin}:${process.env.PATH}` } };
  writeScript(join(bin, 'pnpm'), `echo "$@" >> '${calls}'`);
  const seen = [await how(project, options), await how(project, options)];
  writeScript(join(bin, 'pnpm'), `echo "$@" >> '${calls}' # newer`);

  expect([...seen, await how(project, options)]).toEqual(['ran', 'cached', 'ran']);
  expect(readFileSync(calls, 'utf8')).toBe('install\ninstall\n');
});

test.each([
  ['a well-known shim, which is not asked', '.pyenv/shims', 2],
  ['any other script, which is', 'bin', 7],
])('another version behind %s runs the install again', async (_name, folder, starts) => {
  const [root, calls] = [freshPath('tools'), freshPath('calls')];
  const version = join(root, folder, '../version');
  mkdirSync(join(root, folder), { recursive: true });
  writeScript(join(root, folder, 'ruby'), `echo >> '${calls}'; cat '${version}'`);
  const project = new Project('ruby > out.local');
  const seen = [];
  for (const chosen of ['3.1', '3.1', '3.2']) {
    writeFileSync(version, chosen);
    seen.push(await how(project, { env: { PATH: `${join(root, folder)}:${process.env.PATH}` } }));
  }

  expect(seen).toEqual(['ran', 'cached', 'ran']);
  expect(readFileSync(calls, 'utf8')).toHaveLength(starts);
});

test('an adopted worktree keeps its dependencies until its inputs change, and never fills the cache', async () => {
  const project = new Project();
  const again = async (files) => {
    const worktree = await project.create({ branch: 'work' });
    const found = [worktree.installed, worktree.tree.read('node_modules/one/index.js')];
    worktree.tree.write(files);
    await worktree.release();
    return found;
  };

  expect(await again({ 'node_modules/one/index.js': 'patched\n' })).toEqual(['ran', 'v1\n']);
  expect(await again({ lock: 'v2\n' })).toEqual([null, 'patched\n']);
  expect(await again({})).toEqual(['ran', 'v2\n']);
  expect(await again({ lock: 'v1\n' })).toEqual([null, 'v2\n']);
  expect(await again({})).toEqual(['cached', 'v1\n']);
  expect(await project.listInstalls()).toHaveLength(1);
});

test('an adopted worktree that gets a cached install loses what only its earlier install made', async () => {
  const project = new Project(
    `${INSTALL}\nif grep -q v2 lock; then mkdir src/node_modules; touch src/node_modules/old; fi`,
  );
  await project.create();
  project.repo.write({ lock: 'v2\n' });
  const first = await project.create({ branch: 'work' });
  first.tree.write({ lock: 'v1\n' });
  await first.release();
  const { installed, tree } = await project.create({ branch: 'work' });

  expect([installed, readdirSync(tree.file('src'))]).toEqual(['cached', ['a.txt']]);
});

test('an adopted worktree keeps the caches that no install made', async () => {
  const project = new Project(
    INSTALL,
    { setup: 'mkdir .venv; echo ours > .venv/lib' },
    { '.gitignore': 'node_modules\n.venv\n' },
  );
  let worktree = await project.create({ branch: 'work' });
  const seen = [];
  for (const lock of ['v2\n', 'v1\n']) {
    worktree.tree.write({ lock });
    await worktree.release();
    worktree = await project.create({ branch: 'work' });
    seen.push([worktree.installed, worktree.tree.read('node_modules/one/index.js'), worktree.tree.read('.venv/lib')]);
  }

  expect(seen).toEqual([
    ['ran', 'v2\n', 'ours\n'],
    ['cached', 'v1\n', 'ours\n'],
  ]);
});

test('an input that the last run broke does not lock the next one out', async () => {
  const project = new Project(`grep -q v1 lock\n${INSTALL}`);
  const first = await project.create({ branch: 'work' });
  first.tree.write({ lock: 'broken\n' });
  await first.release();

  expect(await project.create({ branch: 'work' })).toMatchObject({
    installed: null,
    warnings: [expect.stringContaining('may be out of date')],
  });
});

test("an install that fails in an adopted worktree leaves no hard link to a package manager's store", async () => {
  const stored = freshPath('stored');
  writeFileSync(stored, 'shared\n');
  const project = new Project(`mkdir -p node_modules\nln -f '${stored}' node_modules\ngrep -q v1 lock`);
  const first = await project.create({ branch: 'work' });
  first.tree.write({ lock: 'broken\n' });
  await first.release();

  const { tree, warnings } = await project.create({ branch: 'work' });

  expect(warnings).toEqual([expect.stringContaining('may be out of date')]);
  expect([tree.read('node_modules/stored'), statSync(stored).nlink]).toEqual(['shared\n', 1]);
});

test('an install that rewrites its own input is cached, and does not run again when its worktree is adopted', async () => {
  const project = new Project(`${INSTALL}\necho tidied >> lock`);
  const first = await project.create({ branch: 'work' });
  await first.release();

  expect(first.warnings).toEqual([expect.stringMatching(/Tracked files were changed.*lock/)]);
  expect([await how(project), await how(project, { branch: 'work' })]).toEqual(['cached', null]);
});
