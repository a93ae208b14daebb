/** @module-tag disk */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { INSTALL, Project } from '../../../../../fixtures/dependencies.ts';
import { freshPath, makeRepo, until } from '../../../../../fixtures/index.ts';
import { daysAgo } from '../../../../../fixtures/worktrees.ts';

const USED_COPY = "used a spare's copy of the install";
const shell = (cwd, script) => execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });
const describe = ({ path }) =>
  shell(
    path,
    'for f in $(find node_modules | sort); do ls -ld $f | cut -c1-10; echo $f; readlink $f || true; test ! -f $f || cat $f; done',
  ).replaceAll(path, '<top>');

test.each([
  ['edits a file and hides it', 'cp -p one/index.js old; echo v9 > one/index.js; touch -r old one/index.js'],
  ['adds, deletes and changes modes', 'touch one/extra; rm .bin/one self; chmod 600 one/index.js; chmod 500 one'],
  ['swaps two folders', 'mv one x; mv two one; mv x two'],
  ['deletes it all', 'cd ..; rm -r node_modules'],
])('the next run has a whole copy from the spare after one that %s', async (_name, script) => {
  const project = new Project();
  const first = await project.create();
  const expected = describe(first);
  shell(first.tree.file('node_modules'), script);
  await first.finalize();
  await project.spares();

  const second = await project.create();

  expect([second.installed, describe(second)]).toEqual(['cached', expected]);
  expect(project.log).toContain(USED_COPY);
});

test('a file that no run changed is not copied again', async () => {
  const project = new Project();
  const births = new Set();
  for (let round = 0; round < 3; round++) {
    const worktree = await project.create();
    const { ino, birthtimeMs } = statSync(worktree.tree.file('node_modules/two/index.js'));
    births.add(`${ino} ${birthtimeMs}`);
    await worktree.finalize();
    await project.spares();
  }

  expect(births.size).toBe(1);
});

test('the repair takes nothing through a link that the run put in the place of a folder', async () => {
  const [project, elsewhere] = [new Project(), freshPath('elsewhere')];
  const first = await project.create();
  shell(first.path, `mv node_modules/two '${elsewhere}'; ln -s '${elsewhere}' node_modules/two`);
  await first.finalize();
  await project.spares();

  expect([readdirSync(elsewhere), (await project.create()).tree.read('node_modules/two/index.js')]).toEqual([
    ['index.js'],
    'two\n',
  ]);
});

test.each(['index.js', 'added.js'])('a write to %s in a ready spare does not reach a run', async (name) => {
  const project = new Project(INSTALL, { pool: { size: 1 } });
  const { spares } = await project.provider.warm({ repo: project.repo.path });
  writeFileSync(join(shell(spares[0].path, 'find "$PWD" -name two').trim(), name), 'late\n');

  const { tree } = await project.create();

  expect([readdirSync(tree.file('node_modules/two')), tree.read('node_modules/two/index.js')]).toEqual([
    ['index.js'],
    'two\n',
  ]);
});

test('warm installs once, leaves no worktree, and renews the copies when the inputs change', async () => {
  const project = new Project(INSTALL, { setup: 'test -n "$IS_RUN"' });
  const repo = project.repo.path;
  await project.provider.warm({ repo });
  project.repo.write({ lock: 'v2\n' });
  await project.provider.warm({ repo });
  const warmed = await project.provider.warm({ repo });

  expect(warmed).toMatchObject({ spares: [{ ready: true }, { ready: true }], installs: [{}, {}], warnings: [] });
  expect([project.installs, project.repo.branches(), project.repo.worktrees()]).toEqual([2, ['main'], []]);
  const worktree = await project.create({ env: { IS_RUN: 1 } });
  expect(shell(worktree.path, 'node_modules/.bin/one')).toBe('v2\n');
  expect(project.log).toContain(USED_COPY);
});

test("a spare's copy is not used for other inputs", async () => {
  const project = new Project(`test ! -e node_modules\n${INSTALL}`, { pool: { keep: ['node_modules'] } });
  await (await project.create()).finalize();
  await project.spares();
  project.repo.write({ lock: 'v2\n' });

  expect((await project.create()).tree.read('node_modules/one/index.js')).toBe('v2\n');
});

test('with pool.max the pool grows to the runs that were live at once, and shrinks a day later', async () => {
  const project = new Project(INSTALL, { pool: { size: 1, max: 3 } });
  const worktrees = [];
  for (let live = 0; live < 4; live++) worktrees.push(await project.create());
  for (const worktree of worktrees) await worktree.finalize();
  const spares = await project.spares();
  expect(spares).toHaveLength(3);

  const demand = join(spares[0].path, '../.demand');
  for (const name of readdirSync(demand)) utimesSync(join(demand, name), daysAgo(2), daysAgo(2));
  await project.provider.prune({ repo: project.repo.path });
  expect(await project.spares()).toHaveLength(1);
});

test('what pool.keep keeps names the next worktree, or goes', async () => {
  const repo = makeRepo({ '.gitignore': 'node_modules\ntarget\n', lock: 'v1\n', 'src/a.txt': 'a\n' });
  const provider = new WorktreeProvider({ config: { pool: { keep: ['node_modules', 'target'] } } });
  const first = await provider.create({ repo: repo.path, branch: 'a' });
  mkdirSync(join(first.path, 'target'));
  shell(first.path, `${INSTALL}\necho built > target/plain; printf '\\0%s' "$PWD" > target/binary`);
  const expected = describe(first);
  await first.finalize();
  await until(async () => (await provider.listSpares({ repo: repo.path })).every(({ ready }) => ready));

  await using second = await provider.create({ repo: repo.path, branch: 'a-longer-name' });

  expect([describe(second), second.warnings]).toEqual([expected, []]);
  expect([
    readFileSync(join(second.path, 'target/plain'), 'utf8'),
    existsSync(join(second.path, 'target/binary')),
  ]).toEqual(['built\n', false]);
});
