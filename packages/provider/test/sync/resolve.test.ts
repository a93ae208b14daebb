import type { SyncOptions } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, listDelivered, text } from '../../../../fixtures/delivery.ts';
import { BIN, failureOf, inside, makeRepo, type Repo, readFiles, start } from '../../../../fixtures/index.ts';
import { create, provider } from '../../../../fixtures/worktrees.ts';

const sync = (repo: Repo, resolve: SyncOptions['resolve']) => provider().sync('work', { repo: repo.path, resolve });
const editing = (edit: (tree: Repo) => unknown) => (conflict) => edit(inside(conflict));

async function makeConflict(): Promise<Repo> {
  const repo = makeRepo({ a: 'a\n', b: 'b\n', c: text() });
  await deliver(repo, { a: 'run\n', b: 'run\n' }, { message: 'Change both', exitCode: 0 });
  repo.commit({ a: 'main\n', b: 'main\n' });
  return repo;
}

test('each commit that conflicts is opened with named markers, and the branch stays delivered', async () => {
  const repo = makeRepo({ a: 'a\n', b: 'b\n' });
  await deliver(repo, (tree) => ['a', 'b'].map((file) => tree.commit({ [file]: 'run\n' }, `Change ${file}`)));
  repo.commit({ a: 'main\n', b: 'main\n' });
  const [{ runId, command, deliveredAt }] = await listDelivered(repo);
  const seen = [];

  await sync(repo, ({ path, files: [file] }) => {
    const tree = inside({ path });
    seen.push([tree.status(), tree.read(file)]);
    tree.write({ [file]: 'both\n' });
  });

  const markers = '<<<<<<< main\nmain\n=======\nrun\n>>>>>>> work\n';
  expect(seen).toEqual([
    [['UU a'], markers],
    [['UU b'], markers],
  ]);
  expect(repo.lines('log', '--format=%s', 'main..work')).toEqual(['Change b', 'Change a']);
  expect([repo.show('work', 'a'), repo.show('work', 'b'), repo.worktrees()]).toEqual(['both\n', 'both\n', []]);
  expect(await listDelivered(repo)).toMatchObject([{ runId, command, deliveredAt, baseCommit: repo.rev('main') }]);
  expect(repo.refs('refs/coppice')).toEqual([expect.stringContaining('before-sync')]);
});

test('markers that are left, or a command that fails, change nothing, and the next try goes on from there', async () => {
  const repo = await makeConflict();
  const tip = repo.rev('work');

  const left = await failureOf(sync(repo, ['sh', '-c', 'echo both > a; git add --all']));
  const failed = await failureOf(sync(repo, ['sh', '-c', 'echo note > new; exit 3']));

  expect(left).toMatchObject({
    code: 'SYNC_CONFLICT',
    files: ['b'],
    hint: expect.stringContaining('sync work --resolve'),
  });
  expect(failed).toMatchObject({ code: 'SYNC_CONFLICT', exitCode: 3 });
  expect([repo.rev('work'), repo.worktrees()]).toEqual([tip, []]);
  repo.commit({ c: text({ 1: 'moved again' }) });
  await sync(repo, ['sh', '-c', 'echo "$COPPICE_CONFLICTS" > b']);
  expect(['a', 'b', 'new'].map((file) => repo.show('work', file))).toEqual(['both\n', 'a\nb\n', 'note\n']);
  expect(repo.changed('main', 'work')).toEqual(['a', 'b', 'new']);
});

test('a target that moves while the conflict is open is followed, with no second try', async () => {
  const repo = await makeConflict();
  let calls = 0;

  await sync(
    repo,
    editing((tree) => {
      tree.commit({ a: 'both\n', b: 'both\n' });
      repo.commit({ c: text({ 1: `meanwhile ${++calls}` }) });
    }),
  );

  expect([calls, repo.rev('work^'), repo.changed('main', 'work')]).toEqual([1, repo.rev('main'), ['a', 'b']]);
});

test('a conflict with no markers needs an answer', async () => {
  const repo = makeRepo({ deleted: 'd\n', binary: '\0base' });
  await deliver(repo, { deleted: 'run\n', binary: '\0run', thing: 'file\n' });
  repo.commit({ deleted: null, binary: '\0main', 'thing/inner': 'i\n' });

  const error = await failureOf(sync(repo, ['true']));
  await sync(repo, ['sh', '-ec', 'git add deleted; git checkout --theirs binary; mv thing~* thing.txt']);

  expect(error).toMatchObject({ files: ['binary', 'deleted', 'thing'], hint: expect.stringContaining('git add') });
  expect(['deleted', 'binary', 'thing.txt'].map((file) => repo.show('work', file))).toEqual([
    'run\n',
    '\0run',
    'file\n',
  ]);
});

test('lines that only look like markers may stay', async () => {
  const page = (end: string) => `Merging\n=======\n<<<<<<< yours\n\n${end}\n`;
  const repo = makeRepo({ page: page('end') });
  await deliver(repo, { page: page('run') });
  repo.commit({ page: page('main') });

  await sync(
    repo,
    editing((tree) => tree.write({ page: page('both') })),
  );

  expect(repo.show('work', 'page')).toBe(page('both'));
});

test("a released worktree's uncommitted work is settled there, stays uncommitted, and survives a killed try", async () => {
  const repo = makeRepo({ a: 'a\n', '.gitignore': '*.log\n' });
  const run = await create(repo, 'work', { command: 'agent' });
  await run.writeSidecar('brief.md', 'brief');
  const tree = inside(run).write({ a: 'run\n', untracked: 'u\n', 'out.log': 'log\n' });
  await run.release();
  repo.commit({ a: 'main\n', '.gitignore': '' });
  const before = [readFiles(tree.path), tree.status()];

  await failureOf(sync(repo, ['sh', '-c', 'echo half > untracked; exit 1']));
  expect([readFiles(tree.path), tree.status()]).toEqual(before);
  expect((await provider().status({ repo: repo.path })).runs).toMatchObject([{ state: 'idle', command: 'agent' }]);
  await failureOf(sync(repo, ['sh', '-c', 'git checkout -f work && git merge --no-ff --no-commit -s ours main']));
  expect([readFiles(tree.path), tree.status()]).toEqual(before);
  const script = 'echo both > a; kill -9 $PPID';
  await start(process.execPath, [BIN, 'sync', 'work', '--resolve', '--', 'sh', '-c', script], { cwd: repo.path }).done;
  await sync(repo, ['test', '-f', 'brief.md']);

  expect(tree.status()).toEqual([' M a', '?? brief.md', '?? out.log', '?? untracked']);
  expect([tree.read('a'), tree.read('untracked'), tree.rev('HEAD')]).toEqual(['both\n', 'half\n', repo.rev('main')]);
  expect(tree.git('branch', '--show-current')).toBe('work');
});

test('a cancelled try is saved, and leaves no worktree', async () => {
  const repo = await makeConflict();
  const cancelling = new AbortController();
  const resolve = ({ path, exec }) => {
    inside({ path }).write({ a: 'both\n', b: 'both\n' });
    return exec('sleep', ['600'], { onStart: () => cancelling.abort() });
  };

  const error = await failureOf(provider().sync('work', { repo: repo.path, resolve, signal: cancelling.signal }));

  expect([error.code, repo.worktrees()]).toEqual(['CANCELLED', []]);
  await sync(repo, ['true']);
  expect(repo.show('work', 'a')).toBe('both\n');
});

test('a command that backs out has settled nothing, and the next try has the markers again', async () => {
  const repo = makeRepo({ a: 'a\n' });
  await deliver(repo, { a: 'run\n' });
  repo.commit({ a: 'main\n', other: 'main\n' });
  const tip = repo.rev('work');
  const afterMarkers = (script: string) => sync(repo, ['sh', '-c', `grep -q '^<<<' a && ${script}`]);

  expect((await failureOf(afterMarkers('git reset --hard'))).message).toContain('threw away');
  expect((await failureOf(afterMarkers('git reset --hard; echo tried > notes'))).message).toContain('threw away');
  expect((await failureOf(afterMarkers('git checkout -f work'))).message).toContain('left the conflict');
  expect(repo.rev('work')).toBe(tip);

  await afterMarkers('git checkout --ours a');
  expect(repo.rev('work')).toBe(repo.rev('main'));
});
