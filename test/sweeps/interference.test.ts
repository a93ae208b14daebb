import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { beforeGit } from '../../fixtures/git-wrapper.ts';
import { failureOf, inside, PROJECT, type Repo, readFiles, start, testHome, until } from '../../fixtures/index.ts';
import { create, provider, THOROUGH } from '../../fixtures/worktrees.ts';
import { choose, countGits, FAULTS, makeSource, play, SCENES, type Scene, sample } from './scenes.ts';

const LONG = { timeout: 3_600_000 };

const USER = {
  'collects garbage': 'git gc -q --prune=now',
  switches: 'git switch -q --detach other',
  commits: 'git add -A && git commit -qm mine',
};

/** The tag `other` has `src/b.txt` under another name. */
function withOtherCommit(scene: Scene): Scene {
  return {
    ...scene,
    async prepare(repo) {
      const other = repo.clone();
      other.commit({ 'src/b.txt': null, 'src/z.txt': 'z\n' });
      repo.git('fetch', '-q', other.path, 'main:refs/tags/other');
      await scene.prepare(repo);
    },
  };
}

/** The worktree, if the create made one, and the next one show a state that the source was in. */
function acceptingEitherState(scene: Scene): Scene {
  let before: Record<string, string>;
  return {
    ...scene,
    async prepare(repo) {
      await scene.prepare(repo);
      before = readFiles(repo.path);
    },
    async recover(repo) {
      for (const branch of ['work', 'next']) {
        const worktree = await create(repo, branch);
        const states = branch === 'work' ? [before, readFiles(repo.path)] : [readFiles(repo.path)];
        expect(states).toContainEqual(readFiles(worktree.path));
        expect(inside(worktree).status()).toEqual([]);
        expect((await worktree.finalize()).branch).toBeNull();
      }
    },
  };
}

const disturbed = Object.entries(SCENES).flatMap(([name, scene]) =>
  Object.keys(USER)
    // What the user commits or checks out changes what prune should remove.
    .filter((action) => name !== 'prune' || action === 'collects garbage')
    .filter(() => THOROUGH || ['create', 'finalize'].includes(name))
    .map((action) => [action, name, withOtherCommit(scene.args[0] === 'create' ? acceptingEitherState(scene) : scene)]),
);

test.for(disturbed)(
  'a user who %s before any git of %s costs no work',
  LONG,
  async ([action, , scene], { annotate }) => {
    const points = sample(await countGits(scene));
    let failed = 0;
    for (const [turn, point] of points.entries()) {
      if ((await play(scene, `user:${point}`, turn, USER[action])).status !== 0) failed++;
    }
    await annotate(`${points.length} moments, at ${failed} of which the command failed`);
  },
);

test.for(THOROUGH ? Object.keys(SCENES).filter((name) => name !== 'prune') : ['finalize'])(
  'after any git of %s is killed, the next command goes on and no work is lost',
  LONG,
  async (name, { annotate }) => {
    const points = sample(await countGits(SCENES[name]));
    let failed = 0;
    for (const [turn, point] of points.entries()) {
      for (const fault of ['nogit', 'lategit']) {
        if ((await play(SCENES[name], `${fault}:${point}`, turn)).status !== 0) failed++;
      }
    }
    expect(failed).toBeGreaterThan(0);
    await annotate(`${points.length * 2} kills, at ${failed} of which the command failed`);
  },
);

test('a create whose git is killed just after it made the branch leaves no branch', async () => {
  const repo = makeSource();
  const hasRun = beforeGit('update-ref', `git -C '${repo.path}' branch work; kill -9 $$`);
  expect((await failureOf(create(repo))).message).toContain('killed');
  expect([hasRun(), repo.branches()]).toEqual([true, ['main']]);
});

test('after SIGKILL at any step of a janitor, no file of the last run reaches the next', LONG, async ({ annotate }) => {
  const steps = /^steps: (.*)$/m.exec((await scrubWithFault('count')).stderr)?.[1].split(',') ?? [];
  const points = choose(steps.length, THOROUGH ? steps.length : 1);
  let killed = 0;
  for (const point of points) if ((await scrubWithFault(`kill:${point}`)).signal === 'SIGKILL') killed++;
  expect(killed).toBeGreaterThan(points.length * 0.8);
  await annotate(`${killed} kills, over ${steps.length} steps`);
});

async function scrubWithFault(fault: string) {
  const repo = makeSource();
  const pool = await leaveUsedSpare(repo);
  const janitor = [join(PROJECT, 'dist/coppice-janitor.js'), testHome().coppiceHome, pool];
  const ended = await start(process.execPath, ['--require', FAULTS, ...janitor], { env: { FAULT: fault }, input: '\n' })
    .done;

  const next = await create(repo, 'next');
  expect([readFiles(next.path), inside(next).status()]).toEqual([readFiles(repo.path), []]);
  await next.discard();
  await until(async () => {
    await provider().prune({ repo: repo.path, olderThan: 0 });
    return readdirSync(pool).length === 0;
  });
  return ended;
}

/** Returns the pool. A cache makes the scrub a janitor's job, and that janitor dies at its start. */
async function leaveUsedSpare(repo: Repo): Promise<string> {
  const worktree = await create(repo.write({ '.gitignore': '*.log\nnode_modules\n' }));
  inside(worktree).write({ 'a.txt': 'by the run\n', 'src/b.txt': null, 'new/n.txt': 'n\n', 'node_modules/x/i.js': '' });
  const { execPath } = process;
  process.execPath = 'false';
  await worktree.discard().finally(() => Object.assign(process, { execPath }));
  const [spare] = await provider().listSpares({ repo: repo.path });
  expect(spare.ready).toBe(false);
  return join(spare.path, '..');
}
