import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  abandonRun,
  coppice,
  failureOf,
  freshPath,
  inside,
  makeRepo,
  Repo,
  readFiles,
  testHome,
  writeScript,
} from '../../../../fixtures/index.ts';
import {
  abandoned,
  create,
  daysAgo,
  editJson,
  provider,
  recordFile,
  released,
} from '../../../../fixtures/worktrees.ts';

const withWork = (tree: Repo) => tree.write({ 'work.txt': 'w\n' });

async function problems(repo: Repo, options = {}): Promise<string[]> {
  const { findings } = await provider().doctor({ repo: repo.path, ...options });
  return findings.map(({ problem, fixed }) => (fixed ? `${problem} fixed` : problem));
}

/** The problem is found without a change, is fixed on request, and is then gone. */
async function expectRepair(repo: Repo, problem: string): Promise<void> {
  const before = readFiles(repo.file('.git'));
  expect(await problems(repo)).toEqual([problem]);
  expect(readFiles(repo.file('.git'))).toEqual(before);
  expect(await problems(repo, { fix: true })).toEqual([`${problem} fixed`]);
  expect(await problems(repo, { all: true })).toEqual([]);
}

async function expectDelivery(repo: Repo): Promise<void> {
  expect((await provider().finalize('work', { repo: repo.path })).files).toEqual([
    { path: 'work.txt', status: 'added' },
  ]);
  expect(repo.worktrees()).toEqual([]);
}

test('the command exits with 0 for a sound clone, and with 1 and the way out for a broken one', async () => {
  const repo = makeRepo();
  const tree = await released(repo, 'work');
  await create(repo, 'held');
  expect(await coppice(repo, 'doctor')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/git +2\..*No problems/s),
  });
  tree.write({ '.git': null });
  expect(await coppice(repo, 'doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('doctor --fix') });
});

test('an old git is explained', async () => {
  const [repo, bin] = [makeRepo(), freshPath('bin')];
  writeScript(join(bin, 'git'), 'echo git version 2.30.1');
  process.env.PATH = `${bin}:${process.env.PATH}`;
  expect(await provider().doctor({ repo: repo.path })).toMatchObject({
    healthy: false,
    findings: [{ problem: 'git', message: expect.stringMatching(/2\.39.*2\.30\.1/) }],
  });
});

test('a moved clone loses nothing to prune, and gets its worktrees back', async () => {
  const [repo, moved] = [makeRepo(), new Repo(freshPath('moved'))];
  await released(repo, 'work', withWork);
  renameSync(repo.path, moved.path);

  expect(await problems(makeRepo(), { all: true })).toEqual(['lost-clone']);
  for (const all of [true, false]) await provider().prune({ repo: moved.path, all, olderThan: 0 });
  expect(await failureOf(create(moved))).toMatchObject({
    code: 'WORKTREE_BROKEN',
    hint: expect.stringContaining('doctor'),
  });

  await expectRepair(moved, 'moved-clone');
  await expectDelivery(moved);
});

test("a copy of a clone never takes the original's worktrees", async () => {
  const [repo, copy] = [makeRepo(), new Repo(freshPath('copy'))];
  await released(repo, 'work', withWork);
  cpSync(repo.path, copy.path, { recursive: true });

  await provider().doctor({ repo: copy.path, fix: true });
  await provider().prune({ repo: copy.path, olderThan: 0 });

  await expectDelivery(repo);
});

test.each([
  ['its .git file', (_repo: Repo, tree: Repo) => tree.write({ '.git': null })],
  ['its registration', (repo: Repo) => repo.write({ '.git/worktrees': null })],
])('a worktree that lost %s is linked again with its work', async (_name, damage) => {
  const repo = makeRepo();
  damage(repo, await released(repo, 'work', withWork));
  await expectRepair(repo, 'broken-worktree');
  await expectDelivery(repo);
});

test('a registration that lost its way to the folder is mended', async () => {
  const repo = makeRepo();
  const registration = new Repo((await released(repo, 'work', withWork)).git('rev-parse', '--absolute-git-dir'));
  registration.write({ gitdir: null });
  await expectRepair(repo, 'broken-registration');
  await expectDelivery(repo);
});

test('a worktree whose record is gone is unlocked, and prune lists the stash that it had pinned', async () => {
  const repo = makeRepo().write({ 'a.txt': 'stashed\n' });
  repo.git('stash', '-q');
  const tree = await abandoned(repo, 'work');
  repo.write({ '.git/coppice': null });

  await expectRepair(repo, 'lost-record');

  expect((await provider().prune({ repo: repo.path })).saved).toMatchObject([{ commit: repo.rev('stash') }]);
  repo.git('worktree', 'remove', tree.path);
});

test("another repository in a worktree's place is reported and left alone", async () => {
  const repo = makeRepo();
  const tree = (await released(repo, 'work', withWork)).write({ '.git': null });
  tree.git('init', '-q');
  expect(await problems(repo, { fix: true })).toEqual(['broken-worktree']);
  expect(tree.git('rev-parse', '--git-dir')).toBe('.git');
});

test('a registration whose folder is gone is cleared', async () => {
  const repo = makeRepo();
  rmSync((await released(repo, 'work')).path, { recursive: true });
  await expectRepair(repo, 'missing-worktree');
  expect(repo.worktrees()).toEqual([]);
});

test('a worktree whose record cannot be made anew is handed over with its files', async () => {
  const repo = makeRepo();
  const tree = withWork(inside(await create(repo, 'work', { detach: true })));
  writeFileSync(recordFile(repo, 'work'), '');
  tree.git('switch', '-q', '--orphan', 'unborn');

  await expectRepair(repo, 'damaged-record');

  expect(await provider().list({ repo: repo.path })).toMatchObject([{ state: 'foreign' }]);
  tree.commit();
  repo.git('worktree', 'remove', tree.path);
  expect(repo.show('unborn', 'work.txt')).toBe('w\n');
});

test('a record of a newer format is refused by every command, and is never repaired', async () => {
  const repo = makeRepo();
  const tree = await released(repo, 'work', withWork);
  const file = recordFile(repo, 'work');
  editJson(file, { format: 2 });
  const [before, options] = [readFileSync(file, 'utf8'), { repo: repo.path }];

  for (const call of [
    () => create(repo),
    () => provider().finalize('work', options),
    () => provider().discard('work', options),
  ]) {
    expect(await failureOf(call())).toMatchObject({ code: 'RECORD_TOO_NEW' });
  }
  expect(await problems(repo, { fix: true })).toEqual(['newer-record']);
  expect([readFileSync(file, 'utf8'), tree.read('work.txt')]).toEqual([before, 'w\n']);
});

test('a damaged lease is freed, unless its holder shows life', async () => {
  const repo = makeRepo();
  const damage = (branch: string): string => {
    const slot = recordFile(repo, branch, 'leases');
    const [token = ''] = readdirSync(slot);
    writeFileSync(join(slot, token, `${token}.json`), '');
    return join(slot, token, `${token}.beat`);
  };
  await abandonRun(repo, 'work');
  withWork(inside({ path: await provider().path('work', { repo: repo.path }) }));
  // A minute later the last heartbeat would no longer count.
  rmSync(damage('work'), { recursive: true, force: true });
  await expectRepair(repo, 'damaged-record');
  await expectDelivery(repo);

  await create(repo, 'live');
  damage('live');
  expect(await problems(repo, { fix: true })).toEqual(['damaged-record']);
});

test('a stray folder, a stale git lock, bad settings and a home that is a file are explained and not touched', async () => {
  const repo = makeRepo();
  const tree = await released(repo, 'work');
  const stray = new Repo(join(tree.path, '../stray')).write({ 'x.txt': 'x\n' });
  repo.write({ '.git/packed-refs.lock': '', '.coppice.yaml': 'nonsense: 1\n' });
  utimesSync(repo.file('.git/packed-refs.lock'), daysAgo(1), daysAgo(1));

  expect(await problems(repo, { fix: true })).toEqual(['settings', 'git-lock', 'stray-folder']);
  expect([stray.file('x.txt'), repo.file('.git/packed-refs.lock')].every(existsSync)).toBe(true);

  process.env.COPPICE_HOME = testHome().gitConfig;
  expect(await problems(makeRepo())).toEqual(['not-writable']);
});

test('a worktree is found again in a home that was moved', async () => {
  const repo = makeRepo();
  await released(repo, 'work', (tree) => tree.write({ 'work.txt': 'w\n' }));
  const home = freshPath('home');
  renameSync(testHome().coppiceHome, home);
  process.env.COPPICE_HOME = home;

  expect((await provider().prune({ repo: repo.path })).removed).toEqual([]);
  expect(await provider().list({ repo: repo.path })).toMatchObject([{ state: 'idle' }]);
  const worktree = await create(repo);

  expect([worktree.adopted, repo.worktrees()]).toEqual([true, [worktree.path]]);
  expect((await worktree.finalize()).files).toEqual([{ path: 'work.txt', status: 'added' }]);
});
