// The commands that the sweeps disturb at each of their steps, with what must hold afterwards.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import {
  BIN,
  type Ended,
  findLitter,
  inside,
  makeRepo,
  type Repo,
  readCheckout,
  readFiles,
  renewTestHome,
  start,
  testHome,
} from '../../fixtures/index.ts';
import { abandoned, create, provider, released, THOROUGH, untilSnapshotHolds } from '../../fixtures/worktrees.ts';

export const FAULTS = fileURLToPath(new URL('faults.cjs', import.meta.url));

export interface Scene {
  args: string[];
  prepare(repo: Repo): Promise<unknown>;
  /** Runs the next command, and checks that all work is where it belongs. `turn` varies that command. */
  recover(repo: Repo, turn: number): Promise<void>;
}

export function runWithFault(repo: Repo, fault: string, args: string[], script = ''): Promise<Ended> {
  return start(process.execPath, ['--require', FAULTS, BIN, '--json', ...args], {
    cwd: repo.path,
    env: { FAULT: fault, FAULT_SCRIPT: script },
  }).done;
}

export function makeSource(): Repo {
  const repo = makeRepo({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '*.log\n' });
  repo.write({ 'a.txt': 'stashed\n' }).git('stash', '-q');
  return repo.write({ 'a.txt': 'edited\n', 'mine.txt': 'untracked\n' });
}

/** Work of every kind: a commit with a sidecar in it, an edit, a deletion, a new file and an ignored one. */
export async function prepareWork(repo: Repo): Promise<void> {
  const worktree = await create(repo, 'work', { detach: true });
  await worktree.writeSidecar('.agent_context/brief.md', 'brief');
  inside(worktree).commit({ 'committed.txt': 'c\n' });
  inside(worktree).write({ 'a.txt': 'by the run\n', 'src/b.txt': null, 'new.txt': 'n\n', 'out.log': 'ignored\n' });
}

export function expectWorkAt(repo: Repo, revision: string): void {
  expect(repo.filesAt(revision)).toEqual(['.gitignore', 'a.txt', 'committed.txt', 'mine.txt', 'new.txt']);
  expect(repo.show(revision, 'a.txt')).toBe('by the run\n');
  const trash = join(testHome().coppiceHome, 'trash');
  const copies = readdirSync(trash).map((entry) => join(trash, entry, 'files/out.log'));
  expect(copies.filter(existsSync).map((file) => readFileSync(file, 'utf8'))).toEqual(['ignored\n']);
}

/** The command may have been cut off after its worktree was gone. */
export async function again(call: Promise<unknown>): Promise<void> {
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

/** With a snapshot that is too new to reuse, the number of steps would differ from one play to the next. */
async function prepareSpare(repo: Repo): Promise<void> {
  await untilSnapshotHolds(repo);
  await provider().warm({ repo: repo.path, count: 1 });
}

export const SCENES: Record<string, Scene> = {
  create: CREATE,
  'a create from a spare': { ...CREATE, prepare: prepareSpare },
  'a create from a spare after an edit': {
    ...CREATE,
    prepare: (repo) => prepareSpare(repo).then(() => repo.write({ 'src/b.txt': 'edited since\n' })),
  },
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

/** Plays the scene in a test home of its own, with one fault. `script` is what the user does, for the fault `user`. */
export async function play(scene: Scene, fault: string, turn: number, script = ''): Promise<Ended> {
  await renewTestHome();
  const repo = makeSource();
  await scene.prepare(repo);
  const untouched = readCheckout(repo);
  const ended = await runWithFault(repo, fault, scene.args, script);
  const before = script ? readCheckout(repo) : untouched;
  try {
    await scene.recover(repo, turn);
    await provider().prune({ repo: repo.path });
    expect(findLitter(repo).filter((item) => !/^work$|^refs\/coppice\/saved\/|\.tmp$/.test(item))).toEqual([]);
    expect((await provider().doctor({ repo: repo.path })).findings).toEqual([]);
    expect(readCheckout(repo)).toEqual(before);
    expect(repo.git('fsck', '--no-dangling')).toBe('');
  } catch (cause) {
    throw new Error(`After ${fault} ${script}: ${cause}\n${ended.stdout}`, { cause });
  }
  return ended;
}

export async function listSteps(scene: Scene): Promise<string[]> {
  return /^steps: (.*)$/m.exec((await play(scene, 'count', 0)).stderr)?.[1]?.split(',') ?? [];
}

/** Some of 1 to `last`, spread evenly. */
export function choose(last: number, amount: number): number[] {
  return Array.from({ length: amount }, (_, at) => Math.ceil(((at + 0.7) * last) / amount));
}

export async function countGits(scene: Scene): Promise<number> {
  return (await listSteps(scene)).filter((kind) => kind === 'git').length;
}

/** All of 1 to `last` in `npm run sweep`, and one in `npm test`. */
export function sample(last: number): number[] {
  return choose(last, THOROUGH ? last : 1);
}

/** Kills the scene's command at every step in `npm run sweep`, and at `samples` of them in `npm test`. Says how often. */
export async function sweepKills(scene: Scene, samples: number): Promise<string> {
  const { length } = await listSteps(scene);
  const points = choose(length, THOROUGH ? length : samples);
  let killed = 0;
  for (const [turn, point] of points.entries()) {
    if ((await play(scene, `kill:${point}`, turn)).signal === 'SIGKILL') killed++;
  }
  // The number of steps varies by a few, with what runs side by side.
  expect(killed).toBeGreaterThan(points.length * 0.8);
  return `${killed} kills, over ${length} steps`;
}
