// What a power cut leaves: files that are empty, or filled with zeros.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  failureOf,
  freshPath,
  inside,
  makeRepo,
  needsGit,
  onCleanup,
  Repo,
  readFiles,
  testHome,
} from '../../../../fixtures/index.ts';
import { create, delivered, makeSuperproject, provider, recordFile, released } from '../../../../fixtures/worktrees.ts';

const doctor = (repo: { path: string }, fix = false) => provider().doctor({ repo: repo.path, fix });

/** The only copy of an object. An ending packs its objects if it sees a gc anywhere on the machine. */
function objectFile(repo: Repo, name: string): string {
  const folder = repo.file('.git/objects/pack');
  const packs = readdirSync(folder)
    .filter((file) => file.endsWith('.pack'))
    .map((file) => readFileSync(join(folder, file)));
  for (const file of readdirSync(folder)) rmSync(join(folder, file));
  for (const input of packs) spawnSync('git', ['unpack-objects'], { cwd: repo.path, input });
  return repo.file(`.git/objects/${repo.rev(name).replace(/^../, '$&/')}`);
}

function damage(file: string, content: string | null = ''): void {
  rmSync(file);
  if (content !== null) writeFileSync(file, content);
}

/** A run on a dirty source, with one commit and one uncommitted file. */
async function stoppedRun(...initFlags: string[]) {
  const repo = makeRepo(undefined, ...initFlags).write({ 'a.txt': 'mine\n' });
  const tree = await released(repo, 'work', (tree) => {
    tree.commit({ 'src/done.txt': 'done\n' });
    tree.write({ 'open.txt': 'open\n' });
  });
  return { repo, tree, commit: tree.rev('HEAD'), gitDir: tree.git('rev-parse', '--absolute-git-dir') };
}

async function expectRepair(repo: Repo, problem: string): Promise<void> {
  const before = readFiles(repo.file('.git'));
  expect((await doctor(repo)).findings).toContainEqual(expect.objectContaining({ problem, fixable: true }));
  expect(readFiles(repo.file('.git'))).toEqual(before);
  expect((await doctor(repo, true)).findings.filter(({ fixed }) => !fixed)).toEqual([]);
  expect((await doctor(repo)).findings).toEqual([]);
}

async function expectDelivery(repo: Repo, paths = ['open.txt', 'src/done.txt']): Promise<void> {
  const { files } = await provider().finalize('work', { repo: repo.path });
  expect(files.map(({ path }) => path)).toEqual(paths);
  expect(repo.show('work', 'src/done.txt')).toBe('done\n');
  repo.git('fsck', '--no-dangling');
}

test.each(['index', 'HEAD', 'coppice-id'])("a worktree's empty %s is restored", async (name) => {
  const { repo, gitDir, commit } = await stoppedRun();
  damage(join(gitDir, name));
  await expectRepair(repo, 'broken-registration');
  await expectDelivery(repo);
  expect(repo.rev('work^')).toBe(commit);
});

test.each([
  ['empty', ''],
  ['filled with zeros', '\0'.repeat(50)],
])(
  'a registration, record and branch that are all %s are restored from inside the worktree',
  async (_name, content) => {
    const { repo, tree, gitDir, commit } = await stoppedRun();
    const files = readdirSync(gitDir, { withFileTypes: true }).filter((entry) => entry.isFile());
    for (const { name } of files) damage(join(gitDir, name), content);
    for (const file of [tree.file('.git'), recordFile(repo, 'work'), repo.file('.git/refs/heads/work')])
      damage(file, content);
    expect((await doctor(tree, true)).findings.filter(({ fixed }) => !fixed)).toEqual([]);
    await expectDelivery(repo);
    expect(repo.rev('work^')).toBe(commit);
  },
);

test('with the logs lost too, the files are delivered on the commit that the run began at, and not pushed', async () => {
  const { repo, gitDir } = await stoppedRun();
  repo.git('remote', 'add', 'origin', makeRepo().clone('--bare').path);
  for (const name of ['HEAD', 'logs/HEAD', 'index', 'coppice-origin.json']) damage(join(gitDir, name));
  for (const name of ['refs/heads/work', 'logs/refs/heads/work']) damage(repo.file(`.git/${name}`));
  damage(recordFile(repo, 'work'));
  await expectRepair(repo, 'damaged-ref');
  await expectDelivery(repo, ['a.txt', 'open.txt', 'src/done.txt']);
  const error = await failureOf(provider().finalize('work', { repo: repo.path, push: true }));
  expect(error.hint).toContain('--push-baseline');
});

test('a HEAD and a .git that are cut short, and look valid, are restored', async () => {
  const { repo, tree, gitDir } = await stoppedRun();
  damage(join(gitDir, 'HEAD'), 'ref: refs/heads/wo');
  damage(tree.file('.git'), `gitdir: ${repo.path}`);
  await expectRepair(repo, 'broken-registration');
  await expectDelivery(repo);
});

test('a HEAD that was on another branch goes back there, and moves no ref', async () => {
  const { repo, tree, gitDir, commit } = await stoppedRun();
  tree.git('switch', '-qc', 'side');
  tree.commit();
  damage(join(gitDir, 'HEAD'));
  await expectRepair(repo, 'broken-registration');
  expect([tree.git('branch', '--show-current'), repo.rev('work')]).toEqual(['side', commit]);
});

test.each([
  ['its own log', '', []],
  ["the worktree's log", null, ['logs/refs/heads/work']],
])("a worktree's branch is restored from %s", async (_name, content, logs) => {
  const { repo, commit } = await stoppedRun();
  damage(repo.file('.git/refs/heads/work'), content);
  for (const log of logs) damage(repo.file(`.git/${log}`));
  await expectRepair(repo, 'damaged-ref');
  expect(repo.rev('work')).toBe(commit);
  await expectDelivery(repo);
});

test('with no log left, a delivered branch is restored from its record and a saved ref from its name', async () => {
  const repo = makeRepo();
  await delivered(repo, 'old', (tree) => tree.write({ old: 'old\n' }));
  const { savedRef } = await provider().discard('old', { repo: repo.path });
  const { commit } = await delivered(repo, 'work', (tree) => tree.write({ x: 'x\n' }));
  repo.write({ '.git/logs': null, '.git/refs/heads/work': '', [`.git/${savedRef}`]: '' });
  await expectRepair(repo, 'damaged-ref');
  expect([repo.rev('work'), repo.show(savedRef, 'old')]).toEqual([commit, 'old\n']);
});

test('the index of a sparse worktree is rebuilt without deleting what it leaves out', async () => {
  const repo = makeRepo({ 'src/b.txt': 'b\n', 'other/c.txt': 'c\n' });
  repo.git('sparse-checkout', 'set', 'src');
  const tree = await released(repo, 'work', (tree) => tree.write({ 'src/done.txt': 'done\n' }));
  const gitDir = tree.git('rev-parse', '--absolute-git-dir');
  for (const name of ['index', 'config.worktree']) damage(join(gitDir, name));
  await expectRepair(repo, 'broken-registration');
  await expectDelivery(repo, ['src/done.txt']);
});

test("a submodule's HEAD and index are restored", async () => {
  const repo = makeSuperproject();
  const tree = await released(repo, 'work', (tree) => tree.write({ 'lib/lib.txt': 'new\n', 'src/done.txt': 'done\n' }));
  const gitDir = new Repo(tree.file('lib')).git('rev-parse', '--absolute-git-dir');
  for (const name of ['HEAD', 'index']) damage(join(gitDir, name));
  await expectRepair(repo, 'broken-registration');
  await expectDelivery(repo, ['lib', 'src/done.txt']);
});

describe('objects', () => {
  test.each(['work:src/done.txt', 'work:src', 'work^^{tree}'])('an empty %s is written again', async (name) => {
    const { repo, commit } = await stoppedRun();
    damage(objectFile(repo, name));
    await expectRepair(repo, 'damaged-object');
    await expectDelivery(repo);
    expect(repo.rev('work^')).toBe(commit);
  });

  test('a staged file whose object is gone is staged again', async () => {
    const { repo, tree } = await stoppedRun();
    tree.git('add', 'open.txt');
    damage(objectFile(repo, tree.rev(':open.txt')), null);
    await expectRepair(repo, 'broken-registration');
    await expectDelivery(repo);
  });

  test.each([
    ['commit', 'work'],
    ['earlier version of a file', 'work:src/done.txt'],
  ])('after a lost %s, the files are delivered from the last whole commit', async (_name, name) => {
    const { repo, tree, commit } = await stoppedRun();
    tree.write({ '.gitignore': 'forced\n', forced: 'f\n', 'src/done.txt': 'draft\n' }).git('add', '-f', '.');
    tree.commit();
    tree.write({ 'src/done.txt': 'done\n' });
    damage(objectFile(repo, name), null);
    await expectRepair(repo, 'missing-objects');
    await expectDelivery(repo, ['.gitignore', 'forced', 'open.txt', 'src/done.txt']);
    expect(repo.rev('work^')).toBe(commit);
  });

  test('after a lost baseline the files are delivered, and a push is held back', async () => {
    const { repo } = await stoppedRun();
    repo.git('remote', 'add', 'origin', makeRepo().clone('--bare').path);
    damage(objectFile(repo, 'work^'));
    await expectRepair(repo, 'missing-objects');
    await expectDelivery(repo, ['a.txt', 'open.txt', 'src/done.txt']);
    const error = await failureOf(provider().finalize('work', { repo: repo.path, push: true }));
    expect(error.hint).toContain('--push-baseline');
  });

  test('a delivered branch and a saved ref that lack objects are named, and mended once a file has the content', async () => {
    const repo = makeRepo();
    for (const branch of ['old', 'work']) await delivered(repo, branch, (tree) => tree.write({ x: 'x\n' }));
    const { savedRef } = await provider().discard('old', { repo: repo.path });
    damage(objectFile(repo, 'work:x'), null);
    expect((await doctor(repo, true)).findings).toMatchObject([
      { problem: 'missing-objects', branch: 'work', fixable: false },
      { problem: 'missing-objects', message: expect.stringContaining(savedRef), fixable: false },
    ]);
    await expectRepair(repo.write({ x: 'x\n' }), 'missing-objects');
    expect(repo.show('work', 'x')).toBe('x\n');
  });

  test('what a partial clone never fetched is not missing', async () => {
    const origin = makeRepo({ 'src/b.txt': 'b\n', 'other/c.txt': 'c\n' });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const repo = origin.clone('--no-local', '--filter=blob:none', '--sparse');
    await delivered(repo, 'work', (tree) => tree.write({ x: 'x\n' }));
    expect((await doctor(repo)).findings).toEqual([]);
  });
});

describe('records', () => {
  test("a worktree's record is made anew, with its baseline and the engine's blocks", async () => {
    const repo = makeRepo().write({ 'a.txt': 'mine\n' });
    const worktree = await create(repo, 'work', { detach: true });
    await worktree.writeSidecarBlock('src/b.txt', 'From the engine');
    inside(worktree).write({ 'src/done.txt': 'done\n' });
    damage(recordFile(repo, 'work'));
    await expectRepair(repo, 'damaged-record');
    await expectDelivery(repo, ['src/done.txt']);
  });

  test("a delivery's record is made anew, and the records that hold no work are deleted", async () => {
    const { repo } = await stoppedRun();
    const { baseCommit, baseline } = await delivered(repo, 'done', (tree) => tree.write({ x: 'x\n' }));
    for (const file of [recordFile(repo, 'done', 'delivered'), recordFile(repo, 'work', 'equipment')]) damage(file);
    repo.write({ '.git/coppice/snapshot.json': '' });
    new Repo(testHome().coppiceHome).write({ 'trash/entry/trash.json': '' });
    expect((await doctor(repo)).findings).toHaveLength(4);
    await expectRepair(repo, 'damaged-record');
    expect(await provider().listDelivered({ repo: repo.path })).toMatchObject([
      { branch: 'done', baseCommit, baseline },
    ]);
    await expectDelivery(repo);
  });

  test('a branch whose mark of a pull request is damaged stays untrusted', async () => {
    const { repo } = await stoppedRun();
    const mark = recordFile(repo, 'work').replace('/worktrees/', '/untrusted/').slice(repo.path.length);
    await expectRepair(repo.write({ [mark]: '' }), 'damaged-record');
    expect(JSON.parse(repo.read(mark))).toMatchObject({ branch: 'work' });
  });
});

describe('on reftable', needsGit(2, 45), () => {
  const tables = (gitDir: string) => readdirSync(join(gitDir, 'reftable')).filter((name) => name.endsWith('.ref'));

  test.each([
    ['HEAD', () => ['HEAD']],
    ['list of tables', () => ['reftable/tables.list']],
    ['tables', (gitDir) => tables(gitDir).map((name) => `reftable/${name}`)],
  ])("a worktree's %s can be empty", async (_name, pick) => {
    const { repo, gitDir, commit } = await stoppedRun('--ref-format=reftable');
    for (const name of pick(gitDir)) damage(join(gitDir, name));
    await expectRepair(repo, 'broken-registration');
    await expectDelivery(repo);
    expect(repo.rev('work^')).toBe(commit);
  });

  test.each(['list of tables', 'newest table'])("the clone's %s can be empty", async (name) => {
    process.env.GIT_TEST_REFTABLE_AUTOCOMPACTION = 'false';
    const { repo, commit } = await stoppedRun('--ref-format=reftable');
    const file = name === 'newest table' ? tables(repo.file('.git')).sort().at(-1) : 'tables.list';
    damage(repo.file(`.git/reftable/${file}`));
    await expectRepair(repo, 'damaged-ref');
    await expectDelivery(repo);
    expect(repo.rev('work^')).toBe(commit);
  });
});

test.for(['an immutable file', 'a mount point'])(
  'remains that hold %s are named until they can go',
  async (kind, { skip }) => {
    const [repo, outside] = [makeRepo(), new Repo(freshPath()).write({ precious: 'p' })];
    const remains = new Repo(join(testHome().coppiceHome, 'removed/abc')).write({ file: 'f' });
    mkdirSync(remains.file('mounted'));
    const [block, free] =
      kind === 'a mount point'
        ? [
            ['mount', '--bind', outside.path, 'mounted'],
            ['umount', 'mounted'],
          ]
        : [
            ['chattr', '+i', 'file'],
            ['chattr', '-i', 'file'],
          ];
    const run = ([program, ...args]) => spawnSync(program, args, { cwd: remains.path }).status;
    if (run(block) !== 0) skip('this takes a privilege that the suite lacks');
    onCleanup(() => run(free));

    expect((await doctor(repo, true)).findings).toMatchObject([{ problem: 'undeletable-remains', path: remains.path }]);
    run(free);

    expect([(await doctor(repo, true)).healthy, existsSync(remains.path), outside.read('precious')]).toEqual([
      true,
      false,
      'p',
    ]);
  },
);
