import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import {
  BIN,
  closeSandbox,
  type Ended,
  findLitter,
  inside,
  makeRepo,
  openSandbox,
  Repo,
  readCheckout,
  readFiles,
  sandbox,
  start,
} from '../../fixtures/index.ts';
import { abandoned, create, provider, released, THOROUGH, untilSnapshotHolds } from './helpers.ts';

const FAULTS = fileURLToPath(new URL('faults.cjs', import.meta.url));
const SAMPLES = 2;

interface Scene {
  args: string[];
  prepare(repo: Repo): Promise<unknown>;
  /** Runs the next command, and checks that all work is where it belongs. `turn` varies that command. */
  recover(repo: Repo, turn: number): Promise<void>;
}

function runWithFault(repo: Repo, fault: string, args: string[]): Promise<Ended> {
  return start(process.execPath, ['--require', FAULTS, BIN, '--json', ...args], {
    cwd: repo.path,
    env: { FAULT: fault },
  }).done;
}

function makeSource(): Repo {
  const repo = makeRepo({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '*.log\n' });
  repo.write({ 'a.txt': 'stashed\n' }).git('stash', '-q');
  return repo.write({ 'a.txt': 'edited\n', 'mine.txt': 'untracked\n' });
}

/** Work of every kind: a commit with a sidecar in it, an edit, a deletion, a new file and an ignored one. */
async function prepareWork(repo: Repo): Promise<void> {
  const worktree = await create(repo, 'work', { detach: true });
  await worktree.writeSidecar('.agent_context/brief.md', 'brief');
  inside(worktree).commit({ 'committed.txt': 'c\n' });
  inside(worktree).write({ 'a.txt': 'by the run\n', 'src/b.txt': null, 'new.txt': 'n\n', 'out.log': 'ignored\n' });
}

function expectWorkAt(repo: Repo, revision: string): void {
  expect(repo.filesAt(revision)).toEqual(['.gitignore', 'a.txt', 'committed.txt', 'mine.txt', 'new.txt']);
  expect(repo.show(revision, 'a.txt')).toBe('by the run\n');
  const trash = join(sandbox().coppiceHome, 'trash');
  const copies = readdirSync(trash).map((entry) => join(trash, entry, 'files/out.log'));
  expect(copies.filter(existsSync).map((file) => readFileSync(file, 'utf8'))).toEqual(['ignored\n']);
}

/** The command may have been cut off after its worktree was gone. */
async function again(call: Promise<unknown>): Promise<void> {
  await call.catch((error) => expect(error.code).toMatch(/^(WORKTREE_MISSING|NOT_A_WORKTREE)$/));
}

const CREATE: Scene = {
  args: ['create', '--branch', 'work', '--ttl', '0'],
  prepare: async () => {},
  async recover(repo, turn) {
    if (turn % 2) await provider().prune({ repo: repo.path });
    const worktree = await create(repo);
    expect([readFiles(worktree.path), inside(worktree).status()]).toEqual([readFiles(repo.path), []]);
    expect((await worktree.finalize()).branch).toBeNull();
  },
};

const SCENES: Record<string, Scene> = {
  create: CREATE,
  'a create from a spare': { ...CREATE, prepare: (repo) => provider().warm({ repo: repo.path, count: 1 }) },
  'a create whose last snapshot is out of date': {
    ...CREATE,
    async prepare(repo) {
      // Where the pool is off, the checkout begins at the last snapshot's tree.
      repo.write({ '.coppice.yaml': 'pool: { size: 0 }\n' });
      await untilSnapshotHolds(repo);
      repo.write({ 'src/b.txt': 'edited since\n' });
    },
  },
  finalize: {
    args: ['finalize', 'work'],
    prepare: prepareWork,
    async recover(repo, turn) {
      if (turn % 2) await provider().prune({ repo: repo.path });
      await again(provider().finalize('work', { repo: repo.path }));
      expectWorkAt(repo, 'work');
      expect(repo.git('log', '--name-only', '--format=', 'work')).not.toContain('.agent_context');
    },
  },
  discard: {
    args: ['discard', 'work'],
    prepare: prepareWork,
    async recover(repo, turn) {
      if (turn % 2) await provider().doctor({ repo: repo.path, fix: true });
      await again(provider().discard('work', { repo: repo.path }));
      expect(repo.branches()).toEqual(['main']);
      expectWorkAt(repo, repo.refs('refs/coppice/saved')[0] ?? 'nothing was saved');
    },
  },
  prune: {
    args: ['prune', '--merged', '--older-than', '0'],
    async prepare(repo) {
      await prepareWork(repo);
      await provider().release('work', { repo: repo.path });
      await abandoned(repo, 'empty');
      await released(repo, 'merged', (tree) => tree.commit({ 'merged.txt': 'm\n' }));
      repo.write({ 'merged.txt': 'm\n' }).git('add', 'merged.txt');
      repo.git('commit', '-qm', 'squash');
    },
    async recover(repo) {
      await provider().prune({ repo: repo.path, merged: true, olderThan: 0 });
      // A branch whose worktree was cut off halfway is judged once that is cleared.
      await provider().prune({ repo: repo.path, merged: true });
      expectWorkAt(repo, 'work');
      expect(repo.branches()).toEqual(['main', 'work']);
      expect(repo.refs('refs/coppice/saved/merged-*/*').map((ref) => repo.show(ref, 'a.txt'))).toEqual(['edited\n']);
    },
  },
};

/** Plays the scene in a sandbox of its own, with one fault. */
async function play(scene: Scene, fault: string, turn: number): Promise<Ended> {
  await closeSandbox();
  openSandbox();
  const repo = makeSource();
  await scene.prepare(repo);
  const before = readCheckout(repo);
  const ended = await runWithFault(repo, fault, scene.args);
  try {
    await scene.recover(repo, turn);
    await provider().prune({ repo: repo.path });
    expect(findLitter(repo).filter((item) => !/^work$|^refs\/coppice\/saved\/|\.tmp$/.test(item))).toEqual([]);
    expect((await provider().doctor({ repo: repo.path })).findings).toEqual([]);
    expect(readCheckout(repo)).toEqual(before);
    expect(repo.git('fsck', '--no-dangling')).toBe('');
  } catch (cause) {
    throw new Error(`After ${fault}: ${cause}\n${ended.stdout}`, { cause });
  }
  return ended;
}

async function listSteps(scene: Scene): Promise<string[]> {
  return /^steps: (.*)$/m.exec((await play(scene, 'count', 0)).stderr)?.[1]?.split(',') ?? [];
}

/** Some of 1 to `last`, spread evenly. */
function choose(last: number, amount: number): number[] {
  return Array.from({ length: amount }, (_, at) => Math.ceil(((at + 0.7) * last) / amount));
}

test.for(Object.entries(SCENES))(
  'after SIGKILL at any step of %s, the next command goes on and no work is lost',
  { timeout: 3_600_000 },
  async ([name, scene], { annotate }) => {
    const { length } = await listSteps(scene);
    // A prune is a finalize and two discards, whose every step the other scenes take.
    const points =
      name === 'prune'
        ? choose(length, THOROUGH ? Math.ceil(length / 4) : 1)
        : choose(length, THOROUGH ? length : SAMPLES);
    let killed = 0;
    for (const [turn, point] of points.entries()) {
      if ((await play(scene, `kill:${point}`, turn)).signal === 'SIGKILL') killed++;
    }
    // The number of steps varies by a few, with what runs side by side.
    expect(killed).toBeGreaterThan(points.length * 0.9);
    await annotate(`${killed} kills, over ${length} steps`);
  },
);

test.for(['create', 'finalize'])(
  'a disk that fills up at any write of %s gives a clear error and loses nothing',
  { timeout: 3_600_000 },
  async (name, { annotate }) => {
    const scene = SCENES[name] as Scene;
    const writes = THOROUGH ? (await listSteps(scene)).filter((kind) => !kind.includes('git')).length : 12;
    let failed = 0;
    for (const [turn, point] of choose(writes, THOROUGH ? writes : 1).entries()) {
      const { status, stdout } = await play(scene, `full:${point}`, turn);
      if (status === 0) continue;
      failed++;
      expect(JSON.parse(stdout).error).toMatchObject({ message: expect.stringContaining('disk is full') });
    }
    expect(failed).toBeGreaterThan(0);
    await annotate(`${failed} failures`);
  },
);

test('a read-only home gives a clear error and loses nothing', async () => {
  const repo = makeSource();
  const created = await runWithFault(repo, 'readonly', ['create']);
  expect(JSON.parse(created.stdout).error).toMatchObject({
    code: 'NOT_WRITABLE',
    hint: expect.stringContaining('COPPICE_HOME'),
  });
  expect(findLitter(repo)).toEqual([]);

  await prepareWork(repo);
  const { error } = JSON.parse((await runWithFault(repo, 'readonly', ['finalize', 'work'])).stdout);
  expect(error).toMatchObject({ code: 'FINALIZE_FAILED', message: expect.stringContaining('read-only') });
  expect(new Repo(error.preservedPath).read('out.log')).toBe('ignored\n');
  await provider().finalize('work', { repo: repo.path });
  expectWorkAt(repo, 'work');
});

test('the locks of a git that was killed with its run are cleared', async () => {
  const repo = makeRepo();
  const tree = (await abandoned(repo, 'work')).write({ 'new.txt': 'n\n' });
  new Repo(tree.git('rev-parse', '--absolute-git-dir')).write({ 'index.lock': '', 'HEAD.lock': '' });
  expect(inside(await create(repo)).commit()).toBe(repo.rev('work'));
});
