import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Pruned, PruneEntry, PruneOptions } from 'coppice';
import { describe, expect, test } from 'vitest';
import {
  Barrier,
  coppice,
  coppiceJson,
  failureOf,
  findLitter,
  findProgram,
  freshPath,
  inside,
  killAll,
  makeRepo,
  type Repo,
  readCheckout,
  readFiles,
  sandbox,
  startCoppice,
  until,
  writeScript,
} from '../../fixtures/index.ts';
import { abandoned, create, daysAgo, delivered, editJson, provider, recordFile, released } from './helpers.ts';

/** Every prune here is first tried as a dry run, which must change nothing and decide the same. */
async function prune(repo: Repo, options: PruneOptions = {}): Promise<Pruned> {
  const everything = () => [readFiles(repo.file('.git')), readFiles(join(sandbox().coppiceHome, 'worktrees'))];
  const decisions = ({ removed, kept }: Pruned) =>
    [removed, kept].map((rows) =>
      rows.map(({ path, branch, reason }) => [path, branch, reason.replace(/\d+s\b|\S*index-\S*/g, '')]),
    );
  const [before, checkout] = [everything(), readCheckout(repo)];
  const dry = await provider().prune({ repo: repo.path, ...options, dryRun: true });
  expect(everything()).toEqual(before);
  const real = await provider().prune({ repo: repo.path, ...options });
  expect(decisions(real)).toEqual(decisions(dry));
  expect(readCheckout(repo)).toEqual(checkout);
  return real;
}

const branches = (rows: PruneEntry[]) => rows.flatMap(({ branch }) => branch ?? []).sort();
const twoCommits = (name: string) => (tree: Repo) => ['1', '2'].map((text) => tree.commit({ [name]: `${text}\n` }));

function squash(repo: Repo, base: string, branch: string): void {
  repo.git('cherry-pick', '-n', `${base}..${branch}`);
  repo.git('commit', '-qm', `squash ${branch}`);
}

describe('by default', () => {
  test('an abandoned worktree goes only if it holds no work of any kind', async () => {
    const repo = makeRepo({ 'a.txt': 'a\n', 'AGENTS.md': 'rules', '.gitignore': 'out/\nnode_modules/\n' });
    const empty = await abandoned(repo, 'empty', async (worktree) => {
      await worktree.writeSidecar('.agent_context/brief.md', 'brief');
      for (const file of ['AGENTS.md', 'CLAUDE.md']) await worktree.writeSidecarBlock(file, 'é');
      inside(worktree).write({ 'node_modules/big.js': 'x'.repeat(100_000) });
    });
    (await abandoned(repo, 'untracked')).write({ 'new.txt': 'n\n' });
    (await abandoned(repo, 'ignored')).write({ 'out/report.md': 'r\n' });
    (await abandoned(repo, 'committed')).commit({ 'new.txt': 'n\n' });
    (await abandoned(repo, 'hidden')).write({ 'a.txt': 'x\n' }).git('update-index', '--assume-unchanged', 'a.txt');
    const detached = await abandoned(repo, 'detached');
    for (const args of [
      ['checkout', '--detach'],
      ['commit', '--allow-empty', '-m', 'x'],
      ['checkout', 'detached'],
    ])
      detached.git(...args);

    const { removed, kept, freedBytes } = await prune(repo);

    expect(removed).toMatchObject([{ path: empty.path, branch: 'empty', reason: 'abandoned, with no work in it' }]);
    expect(branches(kept)).toEqual(['committed', 'detached', 'hidden', 'ignored', 'untracked']);
    expect(freedBytes).toBeGreaterThan(100_000);
    expect([existsSync(empty.path), repo.branches().includes('empty')]).toEqual([false, false]);
    expect(findLitter(repo).filter((path) => path.includes('/leases/'))).toEqual([]);
    expect(new Set((await provider().list({ repo: repo.path })).map(({ state }) => state))).toEqual(
      new Set(['abandoned']),
    );
  });

  test('a released worktree stays, and so does one whose ttl has passed, however often prune runs', async () => {
    const repo = makeRepo();
    await released(repo, 'released');
    await create(repo, 'expired', { ttl: 0 });
    for (const _time of [1, 2]) expect(branches((await prune(repo)).kept)).toEqual(['expired', 'released']);
  });

  test('a registration whose folder is gone is cleared after its detached HEAD and its index are saved', async () => {
    const repo = makeRepo();
    const tree = await released(repo, 'lost', (lost) => {
      lost.git('checkout', '-q', '--detach');
      lost.commit({ 'detached.txt': 'd\n' });
      lost.write({ 'staged.txt': 's\n' }).git('add', '.');
    });
    rmSync(tree.path, { recursive: true });

    expect((await prune(repo)).removed).toMatchObject([{ branch: 'lost', reason: 'its folder is gone' }]);

    expect(repo.worktrees()).toEqual([]);
    expect(repo.filesAt(repo.refs('refs/coppice')[0] ?? '')).toEqual(
      expect.arrayContaining(['detached.txt', 'staged.txt']),
    );
  });

  test('trash goes after seven days, and what killed commands left goes too', async () => {
    const repo = makeRepo({ '.gitignore': '*.log\n' });
    const trashOf = async (branch: string) =>
      dirname((await delivered(repo, branch, (tree) => tree.write({ 'out.log': 'x', new: 'n' }))).trash?.path ?? '');
    const [old, recent] = [await trashOf('old'), await trashOf('recent')];
    editJson(join(old, 'trash.json'), { createdAt: daysAgo(7.1) });
    editJson(join(recent, 'trash.json'), { createdAt: daysAgo(6.9) });
    repo.git('branch', '-D', 'old');
    await abandoned(repo, 'leaseonly');
    const lease = recordFile(repo, 'leaseonly', 'leases');
    repo.git('worktree', 'remove', '-f', '-f', repo.worktrees()[0] ?? '');
    rmSync(recordFile(repo, 'leaseonly'));
    const store = (path: string) => repo.file(`.git/coppice/${path}`);
    const [draft, fresh] = [store('leases/.aaaaaaaaaa.tmp'), store('worktrees/x.json.bbbbbbbbbb.tmp')];
    for (const folder of [draft, fresh, store('scratch/orphan/index')]) mkdirSync(folder, { recursive: true });
    utimesSync(draft, daysAgo(1), daysAgo(1));
    const stale = recordFile(repo, 'old', 'delivered');

    await prune(repo);

    expect([old, lease, draft, store('scratch/orphan'), stale].filter(existsSync)).toEqual([]);
    expect([recent, fresh, recordFile(repo, 'recent', 'delivered')].filter(existsSync)).toHaveLength(3);
  });

  test('a broken entry is kept with its reason, and fails neither list nor prune', async () => {
    const repo = makeRepo();
    const trees = [];
    for (const branch of ['damaged', 'newer', 'unlinked', 'index', 'fine']) trees.push(await abandoned(repo, branch));
    writeFileSync(recordFile(repo, 'damaged'), '{');
    editJson(recordFile(repo, 'newer'), { format: 99 });
    trees[2]?.write({ '.git': null });
    writeFileSync(join(trees[3]?.git('rev-parse', '--absolute-git-dir') ?? '', 'index'), 'garbage');

    expect(await provider().list({ repo: repo.path, details: true })).toHaveLength(5);
    const { removed, kept } = await prune(repo, { merged: true, olderThan: 0 });

    expect(branches(removed)).toEqual(['fine']);
    expect(kept.map(({ path }) => path).sort()).toEqual(
      trees
        .slice(0, 4)
        .map(({ path }) => path)
        .sort(),
    );
    expect(trees.filter(({ path }) => existsSync(path))).toHaveLength(4);
  });
});

test('no flag takes a held, preserved, locked or foreign worktree', async () => {
  const repo = makeRepo();
  const held = await create(repo, 'held');
  inside(held).commit({ 'x.txt': 'x\n' });
  repo.git('merge', '-q', 'held');
  const aborted = await create(repo, 'preserved');
  aborted.abort('test');
  await aborted.release();
  for (const branch of ['locked', 'locked-away']) repo.git('worktree', 'lock', (await released(repo, branch)).path);
  for (const branch of ['foreign', 'unplugged']) repo.git('worktree', 'add', '-q', '-b', branch, freshPath(branch));
  for (const path of repo.worktrees().filter((one) => /away|unplugged/.test(one))) rmSync(path, { recursive: true });
  await (await create(repo, 'passing')).finalize();

  const { removed, kept } = await prune(repo, { merged: true, olderThan: 0 });

  expect(removed.filter(({ kind }) => kind === 'worktree' || kind === 'branch')).toEqual([]);
  expect(branches(kept)).toEqual(['foreign', 'held', 'locked', 'locked-away', 'preserved', 'unplugged']);
  expect(repo.worktrees()).toHaveLength(6);
  expect(held.signal.aborted).toBe(false);
});

describe('--merged', () => {
  test('takes branches that were merged, rebased or squashed, and no others', async () => {
    const repo = makeRepo();
    const base = repo.rev('HEAD');
    repo.git('branch', 'users');
    const names = ['merged', 'rebased', 'squashed', 'edited-since', 'partly', 'unmerged', 'grown', 'users', 'reborn'];
    for (const name of names) await delivered(repo, name, twoCommits(name));
    await released(repo, 'fresh');
    repo.commit({ 'other.txt': 'o\n' });
    repo.git('merge', '-q', '--no-edit', 'merged', 'users', 'reborn');
    repo.git('cherry-pick', `${base}..rebased`);
    repo.git('cherry-pick', 'partly~');
    for (const name of ['squashed', 'edited-since', 'grown']) squash(repo, base, name);
    repo.commit({ 'edited-since': 'changed again\n' });
    repo.git('branch', '-D', 'reborn');
    repo.git('branch', 'reborn');
    repo.git('switch', '-q', 'grown');
    repo.commit({ 'more.txt': 'm\n' });
    repo.git('switch', '-q', 'main');

    expect(branches((await prune(repo)).removed)).toEqual([]);
    const { removed } = await prune(repo, { merged: true });

    expect(branches(removed)).toEqual(['edited-since', 'merged', 'rebased', 'squashed']);
    expect(repo.branches()).toEqual(['fresh', 'grown', 'main', 'partly', 'reborn', 'unmerged', 'users']);
  });

  test('takes a worktree with its branch, saves the baseline first, and leaves a dirty one', async () => {
    const repo = makeRepo({ '.gitignore': '*.log\n' }).write({ 'mine.txt': 'uncommitted\n' });
    const tree = await released(repo, 'clean', twoCommits('clean'));
    tree.write({ 'out.log': 'kept in the trash' });
    (await released(repo, 'dirty', twoCommits('dirty'))).write({ 'late.txt': 'l\n' });
    for (const name of ['clean', 'dirty']) squash(repo, `${name}~2`, name);

    const { removed, warnings } = await prune(repo, { merged: true });

    expect(removed).toMatchObject([{ branch: 'clean', reason: expect.stringContaining('merged into main') }]);
    expect(repo.branches()).toEqual(['dirty', 'main']);
    expect(repo.refs('refs/coppice').map((ref) => repo.show(ref, 'mine.txt'))).toEqual(['uncommitted\n']);
    expect(warnings.join()).toContain('out.log');
  });

  test('judges by the recorded target and its upstream, and touches no remote branch', async () => {
    const upstream = makeRepo();
    const repo = upstream.clone();
    repo.git('branch', 'release');
    await delivered(repo, 'for-release', twoCommits('r'), { from: 'release' });
    for (const name of ['landed', 'pushed']) await delivered(repo, name, twoCommits(name));
    repo.git('push', '-q', 'origin', 'landed', 'pushed', 'for-release');
    const base = upstream.rev('HEAD');
    for (const name of ['landed', 'for-release']) squash(upstream, base, name);
    repo.git('fetch', '-q');
    const remote = [repo.refs('refs/remotes'), upstream.branches()];

    expect((await prune(repo, { merged: true })).removed).toMatchObject([{ branch: 'landed' }]);
    expect([repo.refs('refs/remotes'), upstream.branches()]).toEqual(remote);
  });

  test('is not misled by a merge driver, by work that undoes its baseline, or by a checked-out branch', async () => {
    const repo = makeRepo({ '.gitattributes': 'a.txt merge=ours\n', 'a.txt': 'a\n' });
    repo.git('config', 'merge.ours.driver', 'true');
    await delivered(repo, 'driver', twoCommits('a.txt'));
    await delivered(repo, 'current', twoCommits('current'));
    repo.git('merge', '-q', 'current');
    repo.commit({ 'a.txt': 'different\n' });
    repo.git('worktree', 'add', '-q', freshPath(), 'current');
    await delivered(repo.write({ 'mine.txt': 'm\n' }), 'undo', (tree) => tree.write({ 'mine.txt': null }));

    expect(branches((await prune(repo, { merged: true })).removed)).toEqual([]);
  });

  test('saves commits below the work that no other branch has', async () => {
    const repo = makeRepo();
    repo.git('checkout', '-q', '--detach');
    const below = repo.commit({ 'below.txt': 'b\n' });
    await delivered(repo, 'work', twoCommits('work'));
    repo.git('switch', '-q', 'main');
    squash(repo, below, 'work');

    expect(branches((await prune(repo, { merged: true })).removed)).toEqual(['work']);
    expect(repo.refs('refs/coppice').map((ref) => repo.rev(ref))).toEqual([below]);
  });
});

describe('--older-than', () => {
  function age(repo: Repo, tree: Repo, branch: string, ...files: string[]): void {
    editJson(recordFile(repo, branch), { usedAt: daysAgo(8) });
    const log = join(tree.git('rev-parse', '--absolute-git-dir'), 'logs/HEAD');
    for (const file of [log, ...files.map((name) => tree.file(name))].filter(existsSync))
      utimesSync(file, daysAgo(8), daysAgo(8));
  }

  test('commits the work of an old worktree to its branch, and leaves one that was used or edited lately', async () => {
    const repo = makeRepo();
    const edit = (tree: Repo) => tree.write({ 'new.txt': 'n\n' });
    age(repo, (await released(repo, 'old', edit)).write({ '.multica/x': 'sidecar' }), 'old', 'new.txt', '.multica/x');
    age(repo, await released(repo, 'old-clean'), 'old-clean');
    age(repo, await released(repo, 'edited', edit), 'edited');
    await released(repo, 'recent', edit);

    expect(branches((await prune(repo, { olderThan: '7d' })).removed)).toEqual(['old', 'old-clean']);

    expect(repo.changed('main', 'old')).toEqual(['new.txt']);
    expect(repo.branches()).toContain('old-clean');
    expect(repo.worktrees()).toHaveLength(2);
  });

  test('keeps a worktree whose work no commit can hold, or whose commit fails', async () => {
    const repo = makeRepo();
    await released(repo, 'nested', (tree) => tree.git('init', '-q', 'inner'));
    await released(repo, 'bisecting', (tree) => tree.git('bisect', 'start'));
    expect(branches((await prune(repo, { olderThan: 0 })).kept)).toEqual(['bisecting', 'nested']);

    const tree = await released(repo, 'unsigned', (unsigned) => unsigned.write({ 'new.txt': 'n\n' }));
    repo.git('config', 'commit.gpgSign', 'true');
    repo.git('config', 'gpg.program', 'false');
    expect(branches((await provider().prune({ repo: repo.path, olderThan: 0 })).kept)).toContain('unsigned');
    expect(tree.read('new.txt')).toBe('n\n');
  });
});

test('a pruned worktree frees its space, runs its teardown, and leaves its task folder until that is old', async () => {
  const log = freshPath('log');
  const repo = makeRepo({ '.coppice.yaml': `teardown: echo done > '${log}'\n` });
  let [state, task] = ['', ''];
  await abandoned(repo, 'work', ({ env }) => {
    [state = '', task = ''] = [env.COPPICE_STATE_DIR, env.COPPICE_TASK_DIR];
    writeFileSync(join(task, 'conversation'), 'text');
  });

  expect(await prune(repo)).toMatchObject({ removed: [{ branch: 'work' }], kept: [{ kind: 'task', path: task }] });
  expect([log, state, join(sandbox().coppiceHome, 'spares')].filter(existsSync)).toEqual([log]);

  await (await create(repo)).finalize();
  await until(async () => (await provider().prune({ repo: repo.path, dryRun: true })).kept.length === 2);
  expect((await prune(repo, { olderThan: 0 })).removed).toMatchObject([{ kind: 'spare' }, { kind: 'task' }]);
});

test('saved refs are listed, and expire only on request, by when they were saved', async () => {
  const repo = makeRepo();
  const worktree = await create(repo);
  process.env.GIT_COMMITTER_DATE = '2001-01-01T00:00:00Z';
  inside(worktree).commit({ 'x.txt': 'x\n' });
  delete process.env.GIT_COMMITTER_DATE;
  const { savedRef } = await worktree.discard();

  const { saved } = await prune(repo, { merged: true, olderThan: 0, expireSaved: '1d' });
  expect(saved).toMatchObject([{ ref: savedRef, branch: 'work' }]);
  expect(await prune(repo, { expireSaved: 0 })).toMatchObject({ removed: [{ kind: 'saved' }], saved: [] });
  expect(findLitter(repo)).toEqual([]);
});

test('a run that adopts a worktree while prune looks into it keeps it', async () => {
  const [repo, barrier, bin] = [makeRepo(), new Barrier(), freshPath('bin')];
  await abandoned(repo, 'work');
  writeScript(
    join(bin, 'git'),
    `case " $* " in *" rev-list "*) ${barrier.script};; esac; exec '${findProgram('git')}' "$@"`,
  );
  const pruning = startCoppice(repo, ['prune', '--json'], { env: { PATH: `${bin}:${process.env.PATH}` } });
  await barrier.reached();

  const worktree = await create(repo);
  barrier.open();

  expect(JSON.parse((await pruning.done).stdout)).toMatchObject({ removed: [], kept: [{ branch: 'work' }] });
  expect(await provider().healthCheck(worktree.path)).toBe(true);
});

test('a worktree that was cut off in the making is cleared, with its branch', async () => {
  const barrier = new Barrier();
  const repo = makeRepo().hook('post-checkout', barrier.script);
  const creating = startCoppice(repo, ['create', '--branch', 'half']);
  await barrier.reached();
  expect((await provider().prune({ repo: repo.path })).kept).toMatchObject([{ branch: 'half' }]);
  await killAll(creating.pid);

  expect((await prune(repo)).removed).toMatchObject([{ reason: expect.stringContaining('half-made') }]);
  expect(findLitter(repo)).toEqual([]);
});

test('the command prunes every clone with --all, and prints reasons and a total', async () => {
  const [one, other, gone] = [makeRepo(), makeRepo(), makeRepo()];
  for (const repo of [one, other]) await abandoned(repo, 'work');
  const lost = await create(gone);
  await lost.release();
  rmSync(lost.path, { recursive: true });
  rmSync(gone.path, { recursive: true });

  const { stdout } = await coppice(one, 'prune', '--dry-run');
  const { json, status } = await coppiceJson({ path: sandbox().home }, 'prune', '--all');

  expect(stdout).toMatch(/would remove +worktree +work .* abandoned, with no work in it.*would free [\d.]+ KiB/s);
  expect([status, branches(json.removed), json.kept]).toEqual([0, ['work', 'work'], []]);
  expect(JSON.stringify(json.removed)).toContain(`${gone.path}, which is gone`);
  expect(existsSync(lost.env.COPPICE_STATE_DIR ?? '')).toBe(false);
  expect(await failureOf(provider().prune({ repo: one.path, olderThan: 'soon' }))).toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
});
