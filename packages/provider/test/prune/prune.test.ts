import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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
  startCoppice,
  testHome,
  writeScript,
} from '../../../../fixtures/index.ts';
import { branches, prune } from '../../../../fixtures/prune.ts';
import {
  abandoned,
  create,
  daysAgo,
  delivered,
  editJson,
  provider,
  recordFile,
  released,
} from '../../../../fixtures/worktrees.ts';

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

test('a pruned worktree frees its space, runs its teardown, and leaves its task folder until that is old', async () => {
  const log = freshPath('log');
  const repo = makeRepo({ '.coppice.yaml': `teardown: echo done > '${log}'\n` });
  let [state, task] = ['', ''];
  await abandoned(repo, 'work', ({ env }) => {
    [state = '', task = ''] = [env.COPPICE_STATE_DIR, env.COPPICE_TASK_DIR];
    writeFileSync(join(task, 'conversation'), 'text');
  });

  expect(await prune(repo)).toMatchObject({ removed: [{ branch: 'work' }], kept: [{ kind: 'task', path: task }] });
  expect([log, state, join(testHome().coppiceHome, 'spares')].filter(existsSync)).toEqual([log]);

  await provider().warm({ repo: repo.path, count: 1 });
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
  const { json, status } = await coppiceJson({ path: testHome().home }, 'prune', '--all');

  expect(stdout).toMatch(/would remove +worktree +work .* abandoned, with no work in it.*would free [\d.]+ KiB/s);
  expect([status, branches(json.removed), json.kept]).toEqual([0, ['work', 'work'], []]);
  expect(JSON.stringify(json.removed)).toContain(`${gone.path}, which is gone`);
  expect(existsSync(lost.env.COPPICE_STATE_DIR ?? '')).toBe(false);
  expect(await failureOf(provider().prune({ repo: one.path, olderThan: 'soon' }))).toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
});
