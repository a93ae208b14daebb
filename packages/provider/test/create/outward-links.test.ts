import { lstatSync, readlinkSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { freshPath, inside, makeRepo, startRun, until, writeScript } from '../../../../fixtures/index.ts';

const FILES = { '.gitignore': '.env\ndata/\nnode_modules/\n', 'a.txt': 'a\n', 'src/.gitignore': '/build/\n' };
const makeOutside = () => inside({ path: freshPath('outside') }).write({ 'shared.env': 'PORT=1\n' });
const outwardWarning = (names) => expect.stringMatching(new RegExp(`^These links lead out .*: ${names}\\.$`));

function link(checkout, targets) {
  for (const [path, target] of Object.entries(targets)) symlinkSync(target, checkout.file(path));
}

test("a copied link to a file outside becomes the run's own file, and one to a folder or a program is named", async () => {
  const [repo, outside] = [makeRepo({ ...FILES, '.worktreeinclude': '.env\ndata/\n' }), makeOutside()];
  const [shared, program] = [outside.file('shared.env'), writeScript(outside.file('bin/python3'), 'true')];
  repo.write({ 'data/venv/pyvenv.cfg': '', 'data/venv/bin/activate': '' });
  link(repo, { '.env': shared, 'data/climbing': relative(repo.file('data'), shared), 'data/folder': outside.path });
  link(repo, { 'data/null': '/dev/null', 'data/tool': program, 'data/venv/bin/python': program });

  const run = await startRun(repo);

  expect(['.env', 'data/climbing'].map((path) => run.tree.read(path))).toEqual(['PORT=1\n', 'PORT=1\n']);
  run.tree.write({ '.env': 'mine', 'data/climbing': 'mine' });
  expect(outside.read('shared.env')).toBe('PORT=1\n');
  expect(run.warnings).toEqual([outwardWarning('data/folder.* data/tool')]);
  expect(run.warnings[0]).not.toContain('null');
});

test('tracked and replayed links that lead out are named, also in a submodule and when the worktree is adopted', async () => {
  const [repo, sub, outside] = [makeRepo(FILES), makeRepo(), makeOutside()];
  link(sub, { out: outside.path });
  sub.commit();
  repo.git('submodule', '-q', 'add', sub.path, 'sub');
  link(repo, { absolute: repo.file('a.txt'), climbing: '../not-there', near: 'a.txt' });
  repo.commit();
  link(repo, { replayed: outside.file('shared.env') });

  const run = await startRun(repo);
  await run.release();

  const warning = outwardWarning('absolute, climbing, replayed.* sub/out');
  expect(run.warnings).toEqual([warning]);
  expect((await startRun(repo)).warnings).toContainEqual(warning);
});

test.each([
  ['a hook', (repo, script) => repo.hook('post-checkout', script)],
  ['setup', (repo, script) => repo.commit({ '.coppice.yaml': JSON.stringify({ setup: [script] }) })],
])('a link that %s made is named, even in a cache', async (_who, arrange) => {
  const repo = makeRepo(FILES);
  arrange(repo, `mkdir node_modules && ln -s '${repo.path}/src' node_modules/own`);

  expect((await startRun(repo)).warnings).toEqual([outwardWarning('node_modules/own')]);
});

test('a link that came with a kept cache is named', async () => {
  const repo = makeRepo({ ...FILES, '.coppice.yaml': 'pool: { keep: [node_modules] }\n' });
  const first = await startRun(repo);
  link(first.tree.write({ 'node_modules/x': '' }), { 'node_modules/own': repo.path, 'node_modules/near': 'x' });
  await first.discard();
  await until(async () => (await new WorktreeProvider().listSpares({ repo: repo.path }))[0].ready);

  expect((await startRun(repo)).warnings).toEqual([outwardWarning('node_modules/own')]);
});

test.each([
  ['left untracked', () => {}],
  ['staged', (tree) => tree.git('add', '-A')],
])(
  'links into the source or the worktree, or in place of an ignored folder, are not committed if %s',
  async (_how, stage) => {
    const repo = makeRepo(FILES);
    const run = await startRun(repo);
    link(run.tree.write({ 'a.txt': null }), {
      'a.txt': repo.file('a.txt'),
      climbing: relative(run.path, repo.file('src')),
      node_modules: repo.file('node_modules'),
      own: run.tree.file('src'),
      'src/build': '../elsewhere',
      build: 'src',
      system: '/usr/share',
    });
    stage(run.tree);

    const { files, warnings, trash } = await run.finalize();

    expect(files.map(({ path }) => path)).toEqual(['build', 'system']);
    const named = warnings.find((warning) => warning.startsWith('These links were not committed'));
    for (const path of ['a.txt', 'climbing', 'node_modules', 'own', 'src/build']) expect(named).toContain(path);
    expect(readlinkSync(inside(trash).file('src/build'))).toBe('../elsewhere');
    expect(lstatSync(repo.file('a.txt')).isFile()).toBe(true);
  },
);

test('a link into the source that the run committed itself is delivered and named', async () => {
  const repo = makeRepo(FILES);
  const run = await startRun(repo);
  link(run.tree, { theirs: repo.file('src') });
  run.tree.commit();

  const { files, warnings } = await run.finalize();

  expect([files.length, warnings]).toEqual([1, [expect.stringMatching(/^The run committed links .*: theirs\.$/)]]);
});
