import { expect, test } from 'vitest';
import { inside, Repo } from '../../fixtures/index.ts';
import { create, provider } from '../../fixtures/worktrees.ts';
import { again, prepareWork, type Scene, sweepKills } from './scenes.ts';

const SAMPLES = 1;
const FILES = ['.gitignore', 'a.txt', 'committed.txt', 'mine.txt', 'new.txt'];
const PUSH = { push: true, pushBaseline: true };

const remoteOf = (repo: Repo): Repo => new Repo(repo.git('remote', 'get-url', 'origin'));

async function prepareRemote(repo: Repo): Promise<void> {
  const bare = repo.clone('--bare', '--template=');
  repo.git('remote', 'add', 'origin', bare.path);
  await prepareWork(repo);
}

async function preparePublished(repo: Repo): Promise<void> {
  await prepareRemote(repo);
  await provider().checkpoint('work', { repo: repo.path, ...PUSH });
}

/** The remote has all of the work and no sidecar, and no fence is left. */
async function deliver(repo: Repo): Promise<void> {
  await again(provider().finalize('work', { repo: repo.path, ...PUSH }));
  // The first try may only have cleared what the killed one left of the worktree.
  await provider().finalize('work', { repo: repo.path, ...PUSH });
  const remote = remoteOf(repo);
  expect([remote.filesAt('work'), remote.show('work', 'a.txt')]).toEqual([FILES, 'by the run\n']);
  expect(remote.git('log', '--name-only', '--format=', 'work')).not.toContain('.agent_context');
  expect(remote.refs('refs/coppice')).toEqual([]);
}

function pushing(prepare: Scene['prepare']): Scene {
  return {
    args: ['checkpoint', 'work', '--label', 'next', '--push', '--push-baseline'],
    prepare,
    async recover(repo, turn) {
      if (turn % 2) await provider().checkpoint('work', { repo: repo.path, ...PUSH });
      await deliver(repo);
    },
  };
}

const SCENES: Record<string, Scene> = {
  'the first push of a checkpoint': pushing(prepareRemote),
  'a later push': pushing(preparePublished),
  'a finalize that pushes': {
    args: ['finalize', 'work', '--push', '--push-baseline'],
    prepare: preparePublished,
    recover: deliver,
  },
  'a finalize that does not push': {
    args: ['finalize', 'work'],
    prepare: preparePublished,
    async recover(repo, turn) {
      if (turn % 2) await provider().prune({ repo: repo.path, remote: 'origin' });
      await deliver(repo);
    },
  },
  'a take-over in a clone that has late work': {
    args: ['create', '--branch', 'work', '--take-over', 'origin', '--ttl', '0'],
    async prepare(repo) {
      await preparePublished(repo);
      const other = await create(remoteOf(repo).clone(), 'work', { takeOver: 'origin' });
      await other.discard({ keepPublished: true });
      inside({ path: await provider().path('work', { repo: repo.path }) }).write({ 'late.txt': 'only copy\n' });
    },
    async recover(repo, turn) {
      if (turn % 2) await provider().prune({ repo: repo.path });
      await (await create(repo, 'work', { takeOver: 'origin' })).release();
      await deliver(repo);
      expect(repo.refs('refs/coppice/saved').flatMap((ref) => repo.filesAt(ref))).toContain('late.txt');
    },
  },
};

test.for(Object.entries(SCENES))(
  'after SIGKILL at any step of %s, the holder can deliver, and no work is lost or mixed in',
  { timeout: 3_600_000 },
  async ([, scene], { annotate }) => void (await annotate(await sweepKills(scene, SAMPLES))),
);
