import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CAN_MOUNT } from '../../fixtures/disk.ts';
import { beforeGit } from '../../fixtures/git-wrapper.ts';
import {
  Barrier,
  failureOf,
  findLitter,
  inside,
  makeRepo,
  needsGit,
  onCleanup,
  Repo,
  readCheckout,
  readFiles,
  sandbox,
  startCoppice,
  startRun,
} from '../../fixtures/index.ts';
import { abandoned, create, makeSuperproject, provider, released } from './helpers.ts';

describe('objects that git collects during an ending', () => {
  test.for(['write-tree', 'commit-tree', 'update-ref'])('before %s are written again', async (command) => {
    const repo = makeRepo();
    await released(repo, 'work', (tree) => tree.write({ 'new.txt': 'n\n' }));
    const hasRun = beforeGit(command, `git -C '${repo.path}' gc --prune=now`);
    expect(await provider().finalize('work', { repo: repo.path })).toMatchObject({
      autoCommitted: true,
      files: [{ path: 'new.txt' }],
    });
    expect(hasRun()).toBe(true);
    expect([repo.show('work', 'new.txt'), repo.git('fsck', '--no-dangling')]).toEqual(['n\n', '']);
  });

  test.for(['finalize', 'discard'])('at every try of %s keep the worktree, and break no ref', async (ending) => {
    const repo = makeRepo();
    const run = await startRun(repo, { detach: true });
    run.tree.write({ 'new.txt': 'n\n' });
    const blob = run.tree.git('hash-object', 'new.txt');
    beforeGit('update-ref', `rm -f '${repo.path}/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}'`, { once: false });
    expect(await failureOf(provider()[ending]('work', { repo: repo.path }))).toMatchObject({
      preservedPath: run.path,
      cause: { code: 'OBJECTS_MISSING' },
    });
    expect([run.tree.status(), repo.rev('work'), repo.refs('refs/coppice')]).toEqual([
      ['?? new.txt'],
      run.baseCommit,
      [],
    ]);
    expect(repo.tryGit('gc')).toBe(true);
  });

  test('are packed if a collection is under way, which may delete loose ones later', async () => {
    const repo = makeRepo();
    repo.git('gc', '-q');
    const run = await startRun(repo);
    run.tree.write({ 'new.txt': 'n\n' });
    repo.write({ '.git/gc.pid': '1 elsewhere' });
    await run.finalize();
    for (const name of readdirSync(repo.file('.git/objects')).filter((one) => one.length === 2))
      rmSync(repo.file(`.git/objects/${name}`), { recursive: true });
    expect(repo.show('work', 'new.txt')).toBe('n\n');
  });
});

test.for(['finalize', 'discard', 'destroy', 'prune'])(
  "%s keeps the folder if a run's own commit is damaged",
  async (way) => {
    const repo = makeRepo();
    const tree = await released(repo, 'work', (one) => one.commit({ 'new.txt': 'n\n' }));
    const blob = repo.rev('work:new.txt');
    const file = `.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`;
    repo.write({ [file]: null }).write({ [file]: '' });
    const options = { repo: repo.path };
    const said =
      way === 'prune'
        ? (await provider().prune({ ...options, olderThan: 0 })).kept[0].reason
        : (await failureOf(provider()[way]('work', options))).message;
    expect(said).toContain('missing or damaged');
    expect(tree.read('new.txt')).toBe('n\n');
  },
);

describe('a baseline', () => {
  const savedFiles = (repo: Repo, path = 'a.txt') => repo.refs('refs/coppice/saved').map((ref) => repo.show(ref, path));

  test.for(['finalize', 'discard'])('whose content has left the checkout outlives %s', async (ending) => {
    const repo = makeRepo().write({ 'a.txt': 'draft\n', 'kept.txt': 'k\n' });
    const run = await startRun(repo);
    repo.git('checkout', '--', 'a.txt');
    expect((await run[ending]()).warnings).toEqual([expect.stringMatching(/began with in a\.txt\. It is saved/)]);
    expect([savedFiles(repo), repo.branches()]).toEqual([['draft\n'], ['main']]);
  });

  test('outlives a prune, and a run that resets it away', async () => {
    const repo = makeRepo().write({ 'new.txt': 'draft\n' });
    await abandoned(repo, 'idle');
    const run = await startRun(repo);
    run.tree.git('reset', '--hard', 'HEAD^');
    run.tree.commit({ 'other.txt': 'o\n' });
    repo.write({ 'new.txt': null });
    await run.finalize();
    await provider().prune({ repo: repo.path });
    expect(savedFiles(repo, 'new.txt')).toEqual(['draft\n', 'draft\n']);
  });

  test("keeps a submodule's part that has left the checkout", async () => {
    const repo = makeSuperproject().write({ 'lib/lib.txt': 'draft\n' });
    const run = await startRun(repo);
    const lib = new Repo(repo.file('lib'));
    lib.git('checkout', '--', '.');
    expect((await run.finalize()).warnings).toEqual([expect.stringContaining('lib/lib.txt')]);
    expect(lib.refs('refs/coppice').map((ref) => lib.show(ref, 'lib.txt'))).toEqual(['draft\n']);
  });

  test('that the user has committed and edited further is not saved', async () => {
    const repo = makeRepo().write({ 'a.txt': 'draft\n' });
    const run = await startRun(repo);
    repo.commit();
    repo.write({ 'a.txt': 'next\n' });
    expect([(await run.finalize()).warnings, findLitter(repo)]).toEqual([[], []]);
  });
});

test('on reftable, a discard saves the edit that a stopped merge has stashed', needsGit(2, 45), async () => {
  const repo = makeRepo(undefined, '--ref-format=reftable');
  const run = await startRun(repo);
  repo.commit({ 'a.txt': 'theirs\n' });
  run.tree.commit({ 'a.txt': 'ours\n' });
  run.tree.write({ 'src/b.txt': 'stashed\n' }).tryGit('merge', '--autostash', 'main');
  await run.discard();
  expect(repo.refs('refs/coppice/saved').map((ref) => repo.show(ref, 'src/b.txt'))).toContain('stashed\n');
});

test.skipIf(!existsSync('/dev/shm'))('the trash gets every name from another file system', async () => {
  const other = mkdtempSync('/dev/shm/coppice-test-');
  onCleanup(() => rmSync(other, { recursive: true, force: true }));
  const run = await startRun(makeRepo({ '.coppice.yaml': `path: ${other}\n`, '.gitignore': 'out/\n' }));
  await run.exec('sh', [
    '-ec',
    'mkdir out; cd out; for n in a "$(printf "caf\\351")" z; do echo r > "$n"; done; ln -s a l',
  ]);
  const expected = readFiles(run.tree.file('out'));
  const { trash } = await run.finalize();
  expect(Object.keys(expected)).toHaveLength(4);
  expect(readFiles(join(trash.path, 'out'))).toEqual(expected);
});

describe('a worktree that the run made inside its own', () => {
  test('is unregistered, with its work on a ref and its branch free', async () => {
    const repo = makeRepo({ '.gitignore': '.agents/\n' });
    const run = await startRun(repo);
    run.tree.git('worktree', 'add', '-q', '-b', 'helper', '.agents/helper');
    run.tree.write({ '.agents/helper/unsaved.txt': 'u\n', 'own.txt': 'o\n' });
    const { warnings } = await run.finalize();
    const [ref] = repo.refs('refs/coppice/saved');
    expect([repo.worktrees(), repo.show(ref, 'unsaved.txt')]).toEqual([[], 'u\n']);
    expect(warnings[0]).toContain(ref);
    expect(repo.tryGit('switch', 'helper')).toBe(true);
  });

  test('keeps the run if it is locked', async () => {
    const run = await startRun(makeRepo({ '.gitignore': '.agents/\n' }));
    run.tree.git('worktree', 'add', '-q', '--lock', '.agents/helper');
    expect(await failureOf(run.finalize())).toMatchObject({ preservedPath: run.path, files: ['.agents/helper'] });
    expect(new Repo(run.tree.file('.agents/helper')).status()).toEqual([]);
  });
});

test('a held worktree that is out of sight keeps its lease and its registration', async () => {
  const repo = makeRepo();
  const worktree = await create(repo, 'work', { detach: true });
  inside(worktree).write({ 'new.txt': 'n\n' });
  // Another container has a home of its own at the same path.
  const home = sandbox().coppiceHome;
  renameSync(home, `${home}.away`);
  mkdirSync(dirname(worktree.path), { recursive: true });

  await (await create(repo, 'other')).discard();
  expect((await failureOf(create(repo, 'work'))).code).toBe('WORKTREE_HELD');
  expect((await failureOf(provider().finalize('work', { repo: repo.path }))).message).toContain('cannot be seen');
  expect((await provider().prune({ repo: repo.path })).kept).toMatchObject([
    { reason: expect.stringMatching(/^held by/) },
  ]);

  rmSync(home, { recursive: true });
  renameSync(`${home}.away`, home);
  expect((await provider().finalize('work', { repo: repo.path })).files).toMatchObject([{ path: 'new.txt' }]);
});

describe('with extensions.worktreeConfig on', () => {
  test("a submodule's run works in its own folder, and never in the git directory", async () => {
    const lib = new Repo(makeSuperproject().file('lib'));
    lib.commit({ 'hooks/pre-commit': 'tracked\n' });
    lib.git('config', 'extensions.worktreeConfig', 'true');
    writeFileSync(join(lib.git('rev-parse', '--absolute-git-dir'), 'hooks/pre-commit'), 'mine\n');
    const before = readCheckout(lib);
    const run = await startRun(lib);
    expect([run.tree.git('rev-parse', '--show-toplevel'), run.tree.read('lib.txt')]).toEqual([run.path, 'lib\n']);
    run.tree.write({ 'new.txt': 'n\n' });
    expect((await run.finalize()).files).toMatchObject([{ path: 'new.txt' }]);
    expect(readCheckout(lib)).toEqual(before);
  });

  test("a bare clone's run can commit", async () => {
    const bare = makeRepo().clone('--bare');
    bare.git('config', 'extensions.worktreeConfig', 'true');
    const run = await startRun(bare);
    expect(run.tree.commit({ 'new.txt': 'n\n' })).toBe((await run.finalize()).commit);
  });
});

test.for(['rev-parse', 'read-tree', 'worktree'])('Ctrl-C ends a create whose git %s is stopped', async (command) => {
  const repo = makeRepo();
  const barrier = new Barrier();
  beforeGit(command, `echo $$ >> '${barrier.path}.arrived'; kill -STOP $$`);
  const started = startCoppice(repo, ['create']);
  await barrier.reached();
  process.kill(started.pid, 'SIGINT');
  expect((await started.done).status).toBe(130);
  expect(findLitter(repo)).toEqual([]);
});

test.skipIf(!CAN_MOUNT)('a folder that is mounted in a worktree is never deleted with it', async () => {
  const shared = makeRepo();
  const run = await startRun(makeRepo({ '.gitignore': 'node_modules\n' }));
  const point = run.tree.file('node_modules');
  mkdirSync(point);
  execFileSync('mount', ['--bind', shared.file('src'), point]);
  const error = await failureOf(run.finalize()).finally(() => execFileSync('umount', [point]));
  expect(error).toMatchObject({ preservedPath: run.path, message: expect.stringContaining('is a mount point') });
  expect(shared.status()).toEqual([]);
});
