// An earlier build leaves every kind of state behind, and today's build finishes it. stored.test.ts reads samples of each
// format; here the earlier build itself makes them, with its processes, leases, locks and spares.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  Barrier,
  coppiceJson,
  findLitter,
  inside,
  killAll,
  makeRepo,
  PROJECT,
  type Repo,
  readCheckout,
  readFiles,
  start,
  testHome,
  untilRecorded,
} from '../../fixtures/index.ts';
import { npm } from '../../fixtures/install.ts';

const EARLIER = '9d7d5fd';
const HAS_EARLIER = inside({ path: PROJECT }).tryGit('cat-file', '-e', `${EARLIER}^{commit}`);
const SETTINGS = `ports: [PORT]
env:
  URL: http://localhost:\${PORT}/
copyFiles: [.env]
sidecars: [brief.md]
setup: echo ready > setup.log
teardown: echo "$COPPICE_BRANCH" >> "$TORN_DOWN"
deny: [gh]
`;
const SHOW_ENV = 'echo "$URL" "$PORT"; cat "$COPPICE_STATE_DIR/session"';
let build: string;

describe.skipIf(!HAS_EARLIER)(`what commit ${EARLIER} left, in a clone that has that commit`, () => {
  beforeAll(() => {
    build = mkdtempSync(join(realpathSync(tmpdir()), 'coppice-earlier-'));
    inside({ path: PROJECT }).git('archive', '-o', join(build, 'source.tar'), EARLIER);
    execFileSync('tar', ['-xf', 'source.tar'], { cwd: build });
    npm(build, 'run', 'build');
  });
  afterAll(() => rmSync(build, { recursive: true, force: true }));

  test('worktrees that are held, released or abandoned are listed, adopted, checkpointed and ended', async () => {
    const repo = makeSource();
    const checkout = readCheckout(repo);
    const held = await earlier(repo, 'create', '-b', 'held');
    inside(held).write({ 'held.txt': 'held\n', 'brief.md': 'brief\n' });
    const owned = await earlier(repo, 'create', '-b', 'owned', '--owner-pid', `${process.pid}`);
    inside(owned).write({ 'owned.txt': 'owned\n' });
    const released = await leaveReleased(repo);
    const killed = await startEarlierRun(repo, 'killed', `${commitFile('first')}; echo second > second.txt`);
    await killAll(killed.pid, killed.commandPid);

    const { worktrees } = await today(repo, 'list');
    expect(Object.fromEntries(worktrees.map(({ branch, state }) => [branch, state]))).toEqual({
      held: 'held',
      owned: 'held',
      released: 'idle',
      killed: 'abandoned',
    });
    const { runs } = await today(repo, 'status');
    expect(Object.fromEntries(runs.map(({ branch, target, files }) => [branch, [target, ...files]]))).toEqual({
      held: ['main', 'held.txt'],
      owned: ['main', 'owned.txt'],
      released: ['main', 'AGENTS.md', 'staged.txt', 'untracked.txt'],
      killed: ['main', 'first.txt', 'second.txt'],
    });
    expect((await today(repo, 'doctor')).findings).toEqual([]);
    expect((await today(repo, 'prune')).removed.filter(({ kind }) => kind === 'worktree')).toEqual([]);
    for (const branch of ['held', 'owned']) {
      expect((await coppiceJson(repo, 'create', '-b', branch)).json.error.code).toBe('WORKTREE_HELD');
    }

    const { ref } = await today(repo, 'checkpoint', 'held');
    expect(repo.changed(held.baseline, ref)).toEqual(['held.txt']);
    const delivered = await today(repo, 'finalize', 'held');
    expect(delivered).toMatchObject({ baseline: held.baseline, baseCommit: held.baseCommit });
    expect(repo.changed(held.baseline, 'held')).toEqual(['held.txt']);

    const { savedRef } = await today(repo, 'discard', 'owned', '--run-id', owned.runId);
    expect(repo.show(savedRef, 'owned.txt')).toBe('owned\n');

    const adopted = await new WorktreeProvider().adopt('released', { repo: repo.path });
    expect(adopted).toMatchObject({ path: released.path, baseline: released.baseline, adopted: true });
    const { PORT } = adopted.env;
    expect((await adopted.exec('sh', ['-c', SHOW_ENV])).stdout.trim()).toBe(`http://localhost:${PORT}/ ${PORT}\nkept`);
    const files = readFiles(adopted.path);
    inside(adopted).write({ 'untracked.txt': 'spoilt\n' });
    await adopted.restore();
    expect(readFiles(adopted.path)).toEqual(files);
    expect(inside(adopted).status()).toContain('A  staged.txt');
    await adopted.finalize();
    expect(repo.changed(released.baseline, 'released')).toEqual(['AGENTS.md', 'staged.txt', 'untracked.txt']);
    expect(repo.show('released', 'AGENTS.md')).toBe('# More rules\n# Rules\n');

    const recovered = await today(repo, 'finalize', 'killed');
    expect(repo.changed(recovered.baseCommit, 'killed')).toEqual(['first.txt', 'second.txt']);

    expect(readTornDown()).toEqual(['held', 'killed', 'owned', 'released']);
    expect(readCheckout(repo)).toEqual(checkout);
    await today(repo, 'discard', 'held', 'released', 'killed');
    await expectAllClears(repo);
  });

  test('a run that is under way keeps its worktree and its ports, and what it then delivers lands', async () => {
    const repo = makeSource();
    const live = await startEarlierRun(repo, 'live', 'echo "$PORT" > port.txt');

    expect((await coppiceJson(repo, 'create', '-b', 'live')).json.error).toMatchObject({
      code: 'WORKTREE_HELD',
      holder: { pid: live.pid },
    });
    expect((await coppiceJson(repo, 'land', 'live')).json.skipped).toMatchObject([{ reason: 'held' }]);
    await today(repo, 'prune', '--merged', '--older-than', '0');
    const { ref } = await today(repo, 'checkpoint', 'live');
    const beside = await today(repo, 'create', '-b', 'beside');
    expect(repo.show(ref, 'port.txt')).toMatch(/^\d+\n$/);
    expect(beside.env.PORT).not.toBe(repo.show(ref, 'port.txt').trim());
    await today(repo, 'discard', 'beside');
    live.barrier.open();
    expect(await live.done).toMatchObject({ status: 0 });

    await today(repo, 'land', 'live');
    expect(repo.changed('main^', 'main')).toEqual(['port.txt']);
    await expectAllClears(repo);
  });

  test('delivered branches and unfinished worktrees land without their baselines, and saved work stays', async () => {
    const repo = makeSource();
    const [first, status] = [repo.rev('main'), repo.status()];
    const deliver = (branch, script, ...flags) =>
      earlier(repo, 'run', '-b', branch, ...flags, '--', 'sh', '-c', script);
    await deliver('plain', commitFile('plain'), '--no-replay');
    await deliver('replayed', `${commitFile('one')}; echo two > two.txt`);
    await deliver('drafted', 'echo more >> draft.txt');
    await deliver('applied', 'echo applied > applied.txt');
    await deliver('merged', commitFile('merged'), '--no-replay');
    await deliver('dropped', 'echo dropped > dropped.txt');
    const { savedRef } = await earlier(repo, 'discard', 'dropped');
    const { trash } = await deliver('ignored', 'echo notes > notes.log');
    await earlier(repo, 'apply', 'applied');
    await leaveReleased(repo);
    const killed = await startEarlierRun(repo, 'killed', 'echo killed > killed.txt');
    await killAll(killed.pid, killed.commandPid);

    const { runs } = await today(repo, 'status');
    expect(Object.fromEntries(runs.map(({ branch, state }) => [branch, state]))).toEqual({
      plain: 'delivered',
      replayed: 'delivered',
      drafted: 'delivered',
      applied: 'applied',
      merged: 'delivered',
      released: 'idle',
      killed: 'abandoned',
    });
    repo.git('merge', '-q', '--ff-only', 'merged');
    const { json: landing } = await coppiceJson(
      repo,
      'land',
      'plain',
      'replayed',
      'drafted',
      'released',
      'killed',
      '--check',
      'test ! -e draft.txt',
    );
    expect(landing).toMatchObject({
      landed: ['plain', 'replayed', 'released', 'killed'].map((branch) => ({ branch, onto: 'main', removed: true })),
      skipped: [{ branch: 'drafted', reason: 'needs-baseline' }],
    });
    const landed = ['killed', 'merged', 'one', 'plain', 'staged', 'two', 'untracked'].map((name) => `${name}.txt`);
    expect(repo.changed(first, 'main')).toEqual(['AGENTS.md', ...landed]);
    expect(repo.read('AGENTS.md')).toBe('# More rules\n# Rules\n');
    expect(repo.status().sort()).toEqual([...status, '?? applied.txt'].sort());

    const pruned = await today(repo, 'prune', '--merged');
    expect(repo.branches()).toEqual(['applied', 'drafted', 'main']);
    expect(pruned.saved.map(({ ref }) => ref)).toContain(savedRef);
    expect(pruned.trash).toContainEqual(expect.objectContaining({ branch: 'ignored' }));
    expect(repo.show(savedRef, 'dropped.txt')).toBe('dropped\n');
    expect(readFileSync(join(trash.path, 'notes.log'), 'utf8')).toBe('notes\n');
    await today(repo, 'discard', 'applied', 'drafted');
    await expectAllClears(repo);
  });

  test("new runs clear the spares away, have the home's settings, and get nothing of earlier runs", async () => {
    const repo = makeSource();
    inside({ path: testHome().coppiceHome }).write({ 'config.yaml': 'pool:\n  size: 3\nenv:\n  FLAVOUR: home\n' });
    await earlier(repo, 'warm', '--count', '2');
    await earlier(
      repo,
      'run',
      '-b',
      'used',
      '--',
      'sh',
      '-c',
      'echo old > old.txt; echo old > src/b.txt; echo old > old.log',
    );
    await earlier(repo, 'warm');
    const { spares } = await today(repo, 'list');
    expect(spares).toHaveLength(3);
    repo.write({ 'draft.txt': 'a later draft of mine\n' });

    const runs = [];
    for (const branch of ['one', 'two', 'three']) runs.push(await today(repo, 'create', '-b', branch));

    expect(spares.filter(({ path }) => existsSync(path))).toEqual([]);
    for (const run of runs) {
      expect(readFiles(run.path)).toEqual({ ...readFiles(repo.path), 'setup.log': 'file ready\n' });
      expect(inside(run).status()).toEqual([]);
      expect(run.env.FLAVOUR).toBe('home');
    }
    await today(repo, 'discard', 'one', 'two', 'three', 'used');
    await expectAllClears(repo);
  });

  test('a create that was killed halfway and a worktree whose folder was deleted are cleared', async () => {
    const repo = makeSource();
    const gone = await earlier(repo, 'create', '-b', 'gone');
    inside(gone).commit({ 'gone.txt': 'committed\n' });
    await earlier(repo, 'release', 'gone');
    rmSync(gone.path, { recursive: true });
    const barrier = new Barrier();
    repo.hook('post-checkout', barrier.script);
    const { pid } = startEarlier(repo, 'create', '-b', 'half');
    await killAll(pid, ...(await barrier.reached()));
    barrier.open();

    await today(repo, 'prune');

    expect([repo.worktrees(), repo.branches()]).toEqual([[], ['gone', 'main']]);
    await today(repo, 'land', 'gone');
    expect(repo.changed('main^', 'main')).toEqual(['gone.txt']);
    repo.git('branch', '-D', 'gone');
    await expectAllClears(repo);
  });
});

/** With settings, a file to copy, and staged, unstaged and untracked work. */
function makeSource() {
  process.env.TORN_DOWN = join(testHome().root, 'torn-down');
  const files = { 'a.txt': 'a\n', 'src/b.txt': 'b\n', 'AGENTS.md': '# Rules\n', '.gitignore': '.env\n*.log\n' };
  const repo = makeRepo({ ...files, '.coppice.yaml': SETTINGS });
  repo.write({ 'a.txt': 'my staged edit\n' }).git('add', 'a.txt');
  return repo.write({ 'src/b.txt': 'my unstaged edit\n', 'draft.txt': 'a draft of mine\n', '.env': 'secret\n' });
}

function readTornDown() {
  return readFileSync(join(testHome().root, 'torn-down'), 'utf8').trim().split('\n').sort();
}

function commitFile(name: string) {
  return `echo ${name} > ${name}.txt; git add ${name}.txt; git commit -qm ${name}`;
}

/** Through the earlier library, which alone writes sidecars. */
async function leaveReleased(repo: Repo) {
  const work = `echo kept > "$COPPICE_STATE_DIR/session"; echo 1 > staged.txt; git add staged.txt; echo 2 > untracked.txt
    printf '# More rules\\n%s\\n' "$(cat AGENTS.md)" > AGENTS.md`;
  const script = `const { WorktreeProvider } = await import(process.argv[1]);
    const run = await new WorktreeProvider().create({ branch: 'released' });
    await run.writeSidecar('task.md', 'The task');
    await run.writeSidecarBlock('AGENTS.md', 'For this run alone');
    await run.exec('sh', ['-c', process.argv[2]]);
    await run.release();
    console.log(JSON.stringify(run));`;
  const args = ['--input-type=module', '-e', script, join(build, 'dist/index.js'), work];
  return resultOf(await start(process.execPath, args, { cwd: repo.path }).done);
}

/** Returns once the run's command has run `script` and stands still. */
async function startEarlierRun(repo: Repo, branch: string, script: string) {
  const barrier = new Barrier();
  const started = startEarlier(repo, 'run', '-b', branch, '--', 'sh', '-c', `${script}; ${barrier.script}`);
  const [commandPid] = await barrier.reached();
  await untilRecorded(repo.file('.git/coppice/leases'), commandPid);
  return { ...started, commandPid, barrier };
}

function startEarlier(repo: Repo, ...args: string[]) {
  return start(process.execPath, [join(build, 'dist/bin.cjs'), '--json', ...args], { cwd: repo.path });
}

async function earlier(repo: Repo, ...args: string[]) {
  return resultOf(await startEarlier(repo, ...args).done);
}

async function today(repo: Repo, ...args: string[]) {
  return resultOf(await coppiceJson(repo, ...args));
}

function resultOf({ status, stdout, stderr }) {
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

async function expectAllClears(repo: Repo) {
  await today(repo, 'prune', '--expire-saved', '0');
  expect(findLitter(repo)).toEqual([]);
  expect((await today(repo, 'doctor')).findings).toEqual([]);
  expect(repo.git('fsck', '--strict', '--no-dangling')).toBe('');
}
