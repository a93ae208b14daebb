import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { INSTALL, Project } from '../../../../../fixtures/dependencies.ts';
import {
  Barrier,
  coppice,
  coppiceJson,
  freshPath,
  killAll,
  makeRepo,
  startCoppice,
  until,
} from '../../../../../fixtures/index.ts';
import { Origin } from '../../../../../fixtures/remotes.ts';
import { makeSuperproject } from '../../../../../fixtures/worktrees.ts';

test('a later worktree gets its own copy, which names it, before setup, and none of it is delivered', async () => {
  const script = `${INSTALL}\nmkdir -p src/node_modules; echo deep > src/node_modules/x; echo made > src/unignored.txt`;
  const project = new Project(script, { setup: 'node_modules/.bin/one > setup.local' });
  const first = await project.create();
  first.tree.write({ 'node_modules/one/index.js': 'changed by the first run\n' });

  const { tree, ...second } = await project.create({ branch: 'another/length' });

  expect([first.installed, second.installed, second.warnings, project.installs]).toEqual(['ran', 'cached', [], 1]);
  expect(['setup.local', 'src/node_modules/x', 'src/unignored.txt'].map((path) => tree.read(path))).toEqual([
    'v1\n',
    'deep\n',
    'made\n',
  ]);
  expect(readlinkSync(tree.file('node_modules/self'))).toBe(tree.file('src'));
  const timeIn = (checkout) => statSync(checkout.file('node_modules/two/index.js')).mtimeMs;
  expect(timeIn(tree)).toBeCloseTo(timeIn(first.tree), 1);
  expect(await second.finalize()).toMatchObject({ files: [], trash: null });
});

test('a create without the setting has installed nothing', async () => {
  await using worktree = await new WorktreeProvider().create({ repo: makeRepo().path });

  expect(worktree.installed).toBeNull();
});

test('what an install makes in a submodule is cached', async () => {
  const provider = new WorktreeProvider({ config: { install: { run: 'echo made > lib/made.log', inputs: [] } } });
  const repo = makeSuperproject().path;
  await using _first = await provider.create({ repo });
  await using second = await provider.create({ repo });

  expect([second.installed, readFileSync(join(second.path, 'lib/made.log'), 'utf8')]).toEqual(['cached', 'made\n']);
});

test("a write to a file that was linked to a package manager's store reaches no one else", async () => {
  const store = freshPath('store');
  writeFileSync(store, 'stored\n');
  const project = new Project(`mkdir node_modules; ln '${store}' node_modules/linked`);
  for (const options of [{}, {}, { freshInstall: true }]) {
    const { tree } = await project.create(options);
    expect(tree.read('node_modules/linked')).toBe('stored\n');
    tree.write({ 'node_modules/linked': 'changed\n' });
  }

  expect([readFileSync(store, 'utf8'), statSync(store).nlink]).toEqual(['stored\n', 1]);
});

test('sixteen creates that ask at once run one install', async () => {
  const barrier = new Barrier();
  const project = new Project(`${barrier.script}\n${INSTALL}`);
  const waiting = new Set();
  const creates = Array.from({ length: 16 }, (_, at) =>
    project.create({ onProgress: ({ message }) => /Waiting for the install/.test(message) && waiting.add(at) }),
  );
  await until(() => waiting.size === 15);
  barrier.open();

  const installed = (await Promise.all(creates)).map((worktree) => worktree.installed);
  expect([installed.filter((how) => how === 'cached').length, project.installs]).toEqual([15, 1]);
});

test('a waiter installs for itself when the installer is killed, and another can be cancelled', async () => {
  const barrier = new Barrier();
  const project = new Project(`mkdir node_modules; touch node_modules/$COPPICE_BRANCH\n${barrier.script}`);
  const killed = startCoppice(project.repo, ['create', '-b', 'killed']);
  const [script] = await barrier.reached();
  const stopper = new AbortController();
  const cancelled = project.create({ signal: stopper.signal, onProgress: ({ holder }) => holder && stopper.abort() });
  await expect(cancelled).rejects.toMatchObject({ code: 'CANCELLED' });
  let isWaiting = false;
  const waiter = project.create({ branch: 'waiter', onProgress: ({ holder }) => (isWaiting ||= Boolean(holder)) });
  await until(() => isWaiting);
  await killAll(killed.pid, script);
  barrier.open();

  expect((await waiter).installed).toBe('ran');
  expect(readdirSync((await project.create()).tree.file('node_modules'))).toEqual(['waiter']);
});

test('a failed install fails the create and caches nothing', async () => {
  const project = new Project(`${INSTALL}\necho no such package; exit 3`);

  await expect(project.create()).rejects.toMatchObject({
    code: 'SETUP_FAILED',
    exitCode: 3,
    hint: expect.stringContaining('`install`'),
  });
  expect([await project.listInstalls(), project.repo.worktrees()]).toEqual([[], []]);
});

test('Ctrl-C caches nothing, even if the install then exits with status 0', async () => {
  const barrier = new Barrier();
  const project = new Project(`trap 'exit 0' INT TERM\n${INSTALL}\n${barrier.script}`);
  const started = startCoppice(project.repo, ['run', '--', 'true']);
  await barrier.reached();
  started.child.kill('SIGINT');
  await started.done;

  expect([await project.listInstalls(), project.repo.worktrees()]).toEqual([[], []]);
});

test("a pull request's install never fills the cache, and may use it", async () => {
  const origin = new Origin({ '.gitignore': '*.local\n', lock: 'v1\n', payload: 'trusted\n' });
  const repo = origin.clone().path;
  origin.publish('refs/pull/1/head', { payload: 'untrusted\n' });
  const provider = new WorktreeProvider({ config: { install: { run: 'cp payload out.local', inputs: ['lock'] } } });
  const seen = [];
  for (const pr of [1, undefined, 1]) {
    await using worktree = await provider.create({ repo, pr });
    seen.push(`${worktree.installed} ${readFileSync(join(worktree.path, 'out.local'), 'utf8')}`);
  }

  expect(seen).toEqual(['ran untrusted\n', 'ran trusted\n', 'cached trusted\n']);
});

test('--fresh-install neither reads nor fills the cache, whose size list shows', async () => {
  const { repo, ...project } = new Project();
  const how = async (...flags) => (await coppiceJson(repo, 'create', ...flags)).json.installed;

  expect([await how('--fresh-install'), await how(), await how('--fresh-install')]).toEqual(['ran', 'ran', 'ran']);
  expect((await coppice(repo, 'list', '--quick')).stdout).toMatch(/1 install in the cache, taking \d/);
  expect(await project.provider.listInstalls({ repo: repo.path })).toMatchObject([{ fileCount: 4 }]);
});

test.each([
  ['changes a tracked file', 'echo generated >> src/a.txt', {}, /changed tracked files \(src\/a\.txt\)/],
  ['changes a copied file', 'echo more >> env.local', {}, /there before it \(env\.local\)/],
  ['names its worktree in a binary file', 'printf "\\0%s" "$PWD" > addon.local', {}, /rewritten: addon\.local/],
  ['writes into a private home', 'touch ~/browser', { privateHome: true }, /private home \(~\/browser\)/],
  ['links into a private home', 'ln -s ~/.npm link.local', { privateHome: true }, /rewritten: link\.local/],
])('an install that %s runs in each worktree, with a warning', async (_name, script, options, why) => {
  const project = new Project(script, { copyFiles: ['env.local'] });
  project.repo.write({ 'env.local': 'copied\n' });
  await project.create(options);

  const second = await project.create(options);

  expect(second.installed).toBe('ran');
  expect(second.warnings).toContainEqual(expect.stringMatching(why));
});

test('downloads in a private home do not stop the caching, and the result serves no run with the real home', async () => {
  const project = new Project(`mkdir -p ~/.npm; touch ~/.npm/tarball\n${INSTALL}`);
  const seen = [];
  for (const privateHome of [true, true, false]) seen.push((await project.create({ privateHome })).installed);

  expect(seen).toEqual(['ran', 'cached', 'ran']);
});

test('copied files never enter the cache, and a copied node_modules gives way to the install', async () => {
  const project = new Project(`${INSTALL}\necho made > config.local/made`, {
    copyFiles: ['node_modules', 'config.local'],
  });
  project.repo.write({ 'node_modules/stale.js': 'stale\n', 'config.local/secret': 'old\n' });
  const first = await project.create();
  project.repo.write({ 'config.local/secret': 'new\n' });
  const { tree, installed } = await project.create();

  expect([installed, tree.read('config.local/secret'), tree.read('config.local/made')]).toEqual([
    'cached',
    'new\n',
    'made\n',
  ]);
  expect([first.tree, tree].map((one) => existsSync(one.file('node_modules/stale.js')))).toEqual([false, false]);
});

test('a cached install never replaces what this branch tracks', async () => {
  const project = new Project();
  await project.create();
  project.repo.write({ 'node_modules/vendored.js': 'tracked\n' }).git('add', '-f', 'node_modules');

  const { tree, installed } = await project.create();

  expect([installed, tree.read('node_modules/vendored.js')]).toEqual(['ran', 'tracked\n']);
});

const hasSandbox = await new WorktreeProvider().doctor({ repo: process.cwd() }).then(
  ({ sandboxObstacle }) => sandboxObstacle === null,
  () => false,
);

test.skipIf(!hasSandbox)(
  'a sandbox holds the install, keeps its result to itself and cannot write the cache',
  async () => {
    const outside = makeRepo({ '.gitignore': 'node_modules\n', lock: 'v1\n', 'src/a.txt': 'a\n' });
    const run = `touch '${outside.file('escaped')}' || true\n${INSTALL}`;
    const provider = new WorktreeProvider({ config: { install: { run, inputs: ['lock'] } } });
    const options = { repo: outside.path, sandbox: { network: 'none' } };
    await using first = await provider.create(options);
    await using second = await provider.create(options);
    const [{ path }] = await provider.listInstalls({ repo: outside.path });
    const write = await second.exec('sh', ['-c', 'test -d "$0" && touch "$0/x"', path], {
      reject: false,
      stdio: 'pipe',
    });

    expect([first.installed, second.installed, existsSync(outside.file('escaped'))]).toEqual(['ran', 'cached', false]);
    expect(write.stderr).toMatch(/Read-only/);
    expect(execFileSync(join(second.path, 'node_modules/.bin/one'), { encoding: 'utf8' })).toBe('v1\n');
    await using plain = await provider.create({ repo: outside.path });
    expect(plain.installed).toBe('ran');
  },
);
