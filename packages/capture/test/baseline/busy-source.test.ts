// The user runs git in the source while a create is under way.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { Barrier, failureOf, findLitter, makeRepo, readFiles, start, until } from '../../../../fixtures/index.ts';
import { create, daysAgo, makeSuperproject, untilSnapshotHolds } from '../../../../fixtures/worktrees.ts';

/** Calls `act` with the arguments and folder of each of the create's gits, when that has ended. */
function createWhile(repo, act, options = {}) {
  const attempts = { count: 1 };
  const logger = {
    info: (_fields, message) => message === 'starting the create again' && attempts.count++,
    warn() {},
    debug: ({ args, cwd }) => args && act(args, cwd),
  };
  const provider = new WorktreeProvider({ logger, config: { pool: { size: 0 } } });
  return provider
    .create({ repo: repo.path, branch: 'work', ...options })
    .then((worktree) => ({ ...worktree, attempts: attempts.count }));
}

function onceAfter(command, act, folder?) {
  let done = false;
  return (args, cwd) => {
    if (done || args[0] !== command || (folder && cwd !== folder)) return;
    done = true;
    act();
  };
}

function shell(repo, script) {
  execFileSync('sh', ['-ec', script], { cwd: repo.path, stdio: 'pipe' });
}

function withOtherBranch() {
  const repo = makeRepo({ a: 'a\n', b: 'b\n', c: 'c\n' });
  shell(repo, 'git switch -qc other; git mv b z; echo other > c; git commit -qam other; git switch -q main');
  return repo.write({ a: 'edited\n', new: 'n\n' });
}

test.each([
  ['a switch', 'for-each-ref', 'git switch -q other'],
  ['a switch', 'ls-files', 'git switch -q other'],
  ['a move', 'ls-files', 'git mv b moved'],
  ['a commit', 'ls-files', 'git mv b moved; git commit -qam more'],
  ['a stash', 'stash', 'git stash -qu'],
  ['a restore', 'stash', 'git restore a'],
  ['a rebase', 'ls-files', 'git rebase -q --autostash other'],
])("the run starts from the source as it is after %s that follows Coppice's %s", async (_what, command, script) => {
  const repo = withOtherBranch();

  const worktree = await createWhile(
    repo,
    onceAfter(command, () => shell(repo, script)),
  );

  expect(readFiles(worktree.path)).toEqual(readFiles(repo.path));
  expect(repo.rev(worktree.baseline ? 'work^' : 'work')).toBe(repo.rev('HEAD'));
  expect([worktree.warnings, repo.worktrees()]).toEqual([[], [worktree.path]]);
});

test.each([
  ['b', 'diff-tree'],
  ['new', 'read-tree'],
])('the file %s, which is moved and moved back during the capture, is there', async (file, command) => {
  const repo = withOtherBranch();
  repo.git('add', 'new');
  const away = onceAfter('ls-files', () => repo.git('mv', file, 'moved'));
  const back = onceAfter(command, () => repo.git('mv', 'moved', file), repo.path);

  const worktree = await createWhile(repo, (args, cwd) => [away(args, cwd), back(args, cwd)]);

  expect(readFiles(worktree.path)).toEqual(readFiles(repo.path));
});

test('a move in a submodule during the capture is seen whole', async () => {
  const repo = makeSuperproject();
  const move = onceAfter('ls-files', () => shell(repo, 'git -C lib mv lib.txt moved.txt'), repo.file('lib'));

  const worktree = await createWhile(repo, move);

  expect(readdirSync(`${worktree.path}/lib`)).toEqual(readdirSync(repo.file('lib')));
});

test('a source that never comes to rest fails the create, which leaves nothing', async () => {
  const repo = withOtherBranch();
  const commit = ([command]) => command === 'stash' && repo.git('commit', '-q', '--allow-empty', '-m', 'again');

  const failure = await failureOf(createWhile(repo, commit));

  expect(failure).toMatchObject({ code: 'REPLAY_FAILED', message: expect.stringContaining('kept changing') });
  expect([repo.branches(), repo.worktrees()]).toEqual([['main', 'other'], []]);
});

test("an editor's `git status`, which rewrites the index each time, costs no second attempt", async () => {
  const repo = withOtherBranch();
  let age = 1;
  const refresh = () => {
    utimesSync(repo.file('b'), daysAgo(age), daysAgo(age++));
    repo.git('status');
  };

  const worktree = await createWhile(repo, refresh);

  expect([worktree.attempts, readFiles(worktree.path)]).toEqual([1, readFiles(repo.path)]);
});

test('a create waits for a switch that has changed half of the files', async () => {
  const [repo, barrier] = [withOtherBranch(), new Barrier()];
  repo.write({ '.git/info/attributes': 'z filter=slow\n' });
  const filter = `filter.slow.smudge=${barrier.script}; cat`;
  start('git', ['-c', filter, 'switch', '-q', 'other'], { cwd: repo.path });
  await barrier.reached();

  const worktree = await createWhile(
    repo,
    onceAfter('diff-tree', () => barrier.open()),
  );

  await until(() => !existsSync(repo.file('.git/index.lock')));
  expect(readFiles(worktree.path)).toEqual(readFiles(repo.path));
});

test('a lock that a crashed git left is named, and the run starts', async () => {
  const repo = withOtherBranch().write({ '.git/index.lock': '' });
  utimesSync(repo.file('.git/index.lock'), daysAgo(1), daysAgo(1));

  expect((await create(repo)).warnings).toEqual([expect.stringContaining('index.lock is there')]);
});

test('work that a stopped rebase has stashed is said to be left behind', async () => {
  const repo = withOtherBranch();
  shell(repo, 'GIT_SEQUENCE_EDITOR="echo break >" git rebase -qi --autostash other');
  utimesSync(repo.file('.git/rebase-merge/autostash'), daysAgo(1), daysAgo(1));

  expect((await create(repo)).warnings).toEqual([expect.stringContaining('unfinished rebase')]);
});

test.each(['update-index', 'write-tree', 'diff-tree', 'commit-tree'])(
  "a gc after Coppice's %s spoils neither that create nor the next",
  async (command) => {
    const repo = makeRepo().write({ 'a.txt': 'first\n' });
    await untilSnapshotHolds(repo);
    repo.write({ 'a.txt': 'second\n' });

    const during = await createWhile(
      repo,
      onceAfter(command, () => repo.tryGit('prune', '--expire=now')),
    );
    const next = await create(repo, 'next');

    for (const { branch } of [during, next]) expect(repo.show(branch, 'a.txt')).toBe('second\n');
    expect(repo.tryGit('fsck', '--connectivity-only')).toBe(true);
  },
);

test('a remembered snapshot that has lost a blob is dropped, though a spare has the file', async () => {
  const repo = makeRepo().write({ 'a.txt': 'edited\n' });
  await untilSnapshotHolds(repo);
  await new WorktreeProvider().warm({ repo: repo.path, count: 1 });
  const blob = repo.git('hash-object', 'a.txt');
  rmSync(repo.file(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));

  const worktree = await create(repo);

  expect(repo.show('work', 'a.txt')).toBe('edited\n');
  await worktree.discard();
  expect(findLitter(repo)).toEqual([]);
});

test('a baseline outlives a gc that had already chosen what to prune', async () => {
  const repo = makeRepo().write({ 'a.txt': 'edited\n', '.git/gc.pid': `${process.pid} host` });
  await create(repo);

  for (const oid of ['work', 'work^{tree}', 'work:a.txt'].map((name) => repo.rev(name)))
    rmSync(repo.file(`.git/objects/${oid.slice(0, 2)}/${oid.slice(2)}`));

  expect(repo.show('work', 'a.txt')).toBe('edited\n');
});
