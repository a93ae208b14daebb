import { expect, test } from 'vitest';
import { inside, type Repo, readFiles } from '../../fixtures/index.ts';
import { create, provider } from '../../fixtures/worktrees.ts';
import { expectWorkAt, prepareWork, type Scene, sweepKills } from './scenes.ts';

const SAMPLES = Number(process.env.ENGINES_SAMPLES ?? 1);
const CREATE = ['create', '--branch', 'work', '--key', 'job'];

/** The run's id is known only once it has been made, so it is put into the arguments then. */
function endingScene(command: string, check: (repo: Repo, runId: string) => Promise<void>): Scene {
  const args = [command, 'work', '--run-id', ''];
  return {
    args,
    async prepare(repo) {
      await prepareWork(repo);
      args[3] = (await provider().get('work', { repo: repo.path })).runId;
    },
    recover: (repo) => check(repo, args[3]),
  };
}

const SCENES: Record<string, Scene> = {
  'a create with a key': {
    args: ['create', '--key', 'job'],
    prepare: async () => {},
    async recover(repo) {
      const run = await provider().create({ repo: repo.path, key: 'job' });
      expect([readFiles(run.path), inside(run).status()]).toEqual([readFiles(repo.path), []]);
      expect(await provider().list({ repo: repo.path })).toMatchObject([{ runId: run.runId, state: 'held' }]);
      await run.finalize();
    },
  },
  'a create that attaches by its key': {
    args: CREATE,
    prepare: (repo) => create(repo, 'work', { key: 'job', ttl: 0 }),
    async recover(repo) {
      const run = await create(repo, 'work', { key: 'job', ttl: '1h' });
      expect([run.adopted, (await provider().get('work', { repo: repo.path })).state]).toEqual([false, 'held']);
      await run.finalize();
    },
  },
  'a fresh create': {
    args: [...CREATE, '--if-exists', 'fresh'],
    prepare: (repo) => prepareWork(repo).then(() => provider().release('work', { repo: repo.path })),
    async recover(repo) {
      const run = await create(repo, 'work', { key: 'job', ifExists: 'fresh' });
      expect(readFiles(run.path)).toEqual(readFiles(repo.path));
      expectWorkAt(repo, repo.refs('refs/coppice/saved/*/discarded-*')[0] ?? 'nothing was saved');
      await run.finalize();
    },
  },
  'a create that pulls into a worktree': {
    args: [...CREATE, '--pull'],
    async prepare(repo) {
      await prepareWork(repo);
      await provider().release('work', { repo: repo.path });
      const remote = repo.clone('--branch', 'work');
      remote.commit({ 'theirs.txt': 't\n' });
      repo.git('remote', 'add', 'origin', remote.path);
    },
    async recover(repo) {
      await (await create(repo, 'work', { key: 'job', pull: true })).finalize();
      expect(['theirs.txt', 'a.txt'].map((path) => repo.show('work', path))).toEqual(['t\n', 'by the run\n']);
    },
  },
  'a finalize': endingScene('finalize', async (repo, runId) => {
    const finalize = () => provider().finalize('work', { repo: repo.path, runId });
    const outcome = await finalize();
    expect([outcome.commit, outcome.files.length, await finalize()]).toEqual([repo.rev('work'), 4, outcome]);
    expectWorkAt(repo, 'work');
  }),
  'a discard': endingScene('discard', async (repo, runId) => {
    const { savedRef, branchDeleted } = await provider().discard('work', { repo: repo.path, runId });
    expect([branchDeleted, repo.branches()]).toEqual([true, ['main']]);
    expectWorkAt(repo, savedRef);
  }),
};

test.for(Object.entries(SCENES))(
  'after SIGKILL at any step of %s, its retry succeeds and no work is lost',
  { timeout: 3_600_000 },
  async ([, scene], { annotate }) => void (await annotate(await sweepKills(scene, SAMPLES))),
);
