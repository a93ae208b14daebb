import { expect, test } from 'vitest';
import { findLitter, inside, makeRepo, Repo } from '../../fixtures/index.ts';
import { abandoned, create, provider, THOROUGH } from '../../fixtures/worktrees.ts';
import {
  choose,
  expectWorkAt,
  listSteps,
  makeSource,
  play,
  prepareWork,
  runWithFault,
  SCENES,
  type Scene,
} from './scenes.ts';

const SAMPLES = 2;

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
