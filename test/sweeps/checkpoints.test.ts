import { expect, test } from 'vitest';
import { checkpoint, listCheckpoints, restore } from '../../fixtures/checkpoints.ts';
import { inside, type Repo } from '../../fixtures/index.ts';
import { create, provider } from '../../fixtures/worktrees.ts';
import { prepareWork, type Scene, sweepKills } from './scenes.ts';

const SAMPLES = 2;
const FILES = ['.gitignore', 'a.txt', 'committed.txt', 'mine.txt', 'new.txt'];

function expectWorkAt(repo: Repo, revision: string): void {
  expect([repo.filesAt(revision), repo.show(revision, 'a.txt')]).toEqual([FILES, 'by the run\n']);
}

async function deliverWork(repo: Repo): Promise<void> {
  await provider().finalize('work', { repo: repo.path });
  expectWorkAt(repo, 'work');
}

function restoring({ isHeld }: { isHeld: boolean }): Scene {
  return {
    args: ['restore', 'work'],
    async prepare(repo) {
      await prepareWork(repo);
      await checkpoint(repo);
      const tree = inside({ path: await provider().path('work', { repo: repo.path }) });
      tree.git('reset', '-q', '--hard', 'HEAD^');
      tree.write({ 'new.txt': null, 'wrong.txt': 'only copy\n' });
      if (!isHeld) await provider().release('work', { repo: repo.path });
    },
    async recover(repo, turn) {
      if (turn % 3 === 1) await provider().prune({ repo: repo.path });
      if (turn % 3 === 2) await provider().release('work', { repo: repo.path });
      await restore(repo, { to: 1 });
      await deliverWork(repo);
      expect(repo.show((await listCheckpoints(repo))[1].ref, 'wrong.txt')).toBe('only copy\n');
    },
  };
}

const SCENES: Record<string, Scene> = {
  'a checkpoint': {
    args: ['checkpoint', 'work'],
    prepare: prepareWork,
    async recover(repo) {
      await checkpoint(repo);
      for (const { ref } of await listCheckpoints(repo)) expectWorkAt(repo, ref);
      await deliverWork(repo);
    },
  },
  'the restore of a released worktree': restoring({ isHeld: false }),
  'the restore of a held worktree': restoring({ isHeld: true }),
  'a fork': {
    args: ['create', '--branch', 'fork', '--fork', 'work', '--ttl', '0'],
    prepare: prepareWork,
    async recover(repo, turn) {
      if (turn % 2) await provider().prune({ repo: repo.path });
      const isReady = (await provider().get('fork', { repo: repo.path })) && (await isWhole(repo));
      const fork = await create(repo, 'fork', isReady ? {} : { fork: 'work' });
      expect((await fork.finalize()).files).toHaveLength(4);
      expectWorkAt(repo, 'fork');
      await provider().discard('fork', { repo: repo.path });
      await deliverWork(repo);
    },
  },
};

const isWhole = (repo: Repo): Promise<boolean> => provider().healthCheck('fork', { repo: repo.path });

test.for(Object.entries(SCENES))(
  'after SIGKILL at any step of %s, the next command goes on and no work is lost',
  { timeout: 3_600_000 },
  async ([, scene], { annotate }) => void (await annotate(await sweepKills(scene, SAMPLES))),
);
