import { expect, test } from 'vitest';
import { diff, text } from '../../fixtures/delivery.ts';
import type { Repo } from '../../fixtures/index.ts';
import { create, provider } from '../../fixtures/worktrees.ts';
import { prepareWork, type Scene, sweepKills } from './scenes.ts';

const SAMPLES = Number(process.env.SYNC_SAMPLES ?? 2);
const SETTLE = ['sh', '-c', 'echo both > committed.txt'];

/** `prepareWork`, and a main that has moved since. */
function sceneOf({ isDelivered, conflicts }: { isDelivered: boolean; conflicts: boolean }): Scene {
  return {
    args: ['sync', 'work', ...(conflicts ? ['--resolve', '--', ...SETTLE] : [])],
    async prepare(repo) {
      await prepareWork(repo);
      await provider()[isDelivered ? 'finalize' : 'release']('work', { repo: repo.path });
      const files = { 'main.txt': text(), ...(conflicts && { 'committed.txt': 'main\n' }) };
      repo.write(files).git('add', ...Object.keys(files));
      repo.git('commit', '-qm', 'moves');
      repo.write({ 'mine.txt': 'edited today\n' });
    },
    async recover(repo: Repo, turn) {
      const options = { repo: repo.path };
      if (turn % 3 === 1) await provider().prune(options);
      if (turn % 3 === 2) await (await create(repo)).release();
      await provider().sync('work', { ...options, resolve: SETTLE });
      if (await provider().get('work', options)) await provider().finalize('work', options);

      const { files, baseCommit } = await diff(repo);
      expect(files.map(({ path }) => path)).toEqual(['a.txt', 'committed.txt', 'new.txt', 'src/b.txt']);
      expect([repo.rev(`${baseCommit}^`), repo.show(baseCommit, 'mine.txt')]).toEqual([
        repo.rev('main'),
        'edited today\n',
      ]);
      expect(repo.show('work', 'a.txt') + repo.show('work', 'committed.txt')).toBe(
        `by the run\n${conflicts ? 'both' : 'c'}\n`,
      );
      expect(repo.refs('refs/coppice/saved/*/before-sync-*')).not.toEqual([]);
    },
  };
}

const SCENES = {
  'a delivered branch': sceneOf({ isDelivered: true, conflicts: false }),
  'a released worktree': sceneOf({ isDelivered: false, conflicts: false }),
  'a delivered branch that conflicts': sceneOf({ isDelivered: true, conflicts: true }),
  'a released worktree that conflicts': sceneOf({ isDelivered: false, conflicts: true }),
};

test.for(Object.entries(SCENES))(
  'after SIGKILL at any step of the sync of %s, the next sync goes on and no work is lost',
  { timeout: 3_600_000 },
  async ([, scene], { annotate }) => void (await annotate(await sweepKills(scene, SAMPLES))),
);
