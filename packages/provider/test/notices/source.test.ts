import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { coppice, coppiceJson, makeRepo, type Repo, readFiles, startRun } from '../../../../fixtures/index.ts';
import { abandoned, create, delivered, makeSuperproject, provider } from '../../../../fixtures/worktrees.ts';
import { typeCommand } from './helpers.ts';

const dirtyRepo = () => makeRepo().write({ 'a.txt': 'a\nmy edit\n', 'draft.txt': 'my draft\n' });

describe('a run that works in the checkout by its full path', () => {
  const stray = { 'a.txt': 'a\nmy edit\nagent\n', 'src/b.txt': null, 'new.txt': 'agent\n' };
  const changes = [
    { path: 'a.txt', status: 'modified' },
    { path: 'new.txt', status: 'added' },
    { path: 'src/b.txt', status: 'deleted' },
  ];

  test.for(['finalize', 'discard', 'release', 'destroy'])(
    'gets a warning from %s, whose command undoes it',
    async (ending) => {
      const repo = dirtyRepo();
      const before = readFiles(repo.path);
      const { runId } = await create(repo, 'work', { detach: true });
      repo.write(stray);
      const { sourceChanges, sharedChanges, warnings } = await provider()[ending]('work', { repo: repo.path, runId });
      expect([sourceChanges, sharedChanges]).toEqual([changes, []]);
      expect(warnings).toEqual([expect.stringMatching(/left no work.*a\.txt, new\.txt, src\/b\.txt/)]);
      repo.git('gc', '-q', '--prune=now');
      typeCommand(warnings[0]);
      expect(readFiles(repo.path)).toEqual(before);
    },
  );

  test('is not said to have changed nothing', async () => {
    const repo = makeRepo();
    const { stderr } = await coppice(repo, 'run', '--', 'rm', repo.file('a.txt'));
    expect(stderr).toMatch(/warning: The run left no work.*a\.txt(.|\n)*changed nothing in its worktree/);
  });

  test('gets only a remark if it delivers work', async () => {
    const repo = makeRepo();
    const script = (text: string) => ['run', '--', 'sh', '-c', `touch x; echo ${text} > ${repo.file('a.txt')}`];
    const { stderr } = await coppice(repo, ...script('one'));
    expect(stderr).toContain('meanwhile, 1 file changed in your checkout: a.txt');
    expect(stderr).not.toContain('warning');
    repo.commit();
    expect((await coppiceJson(repo, ...script('two'))).json).toMatchObject({
      sourceChanges: [changes[0]],
      warnings: [],
    });
  });

  test('is reported to the run that adopts its worktree, if it was killed', async () => {
    const repo = makeRepo();
    await abandoned(repo, 'work', () => repo.write({ 'a.txt': 'agent\n' }));
    const next = await startRun(repo);
    expect(next.warnings[0]).toMatch(/changed meanwhile: a\.txt/);
    expect(await next.finalize()).toMatchObject({ sourceChanges: [], warnings: [] });
  });

  test('can be undone whatever its files are called, and however many', async () => {
    const names = ['*.txt', ':x', 'line\nbreak', "it's", '-rf', ...'abcdef'];
    const repo = makeRepo({ ...Object.fromEntries(names.map((name) => [name, 'old\n'])), 'b.txt': 'b\n' });
    const before = readFiles(repo.write({ 'b.txt': 'mine\n' }).path);
    const run = await startRun(repo);
    repo.write(
      Object.fromEntries(
        names.flatMap((name) => [
          [name, 'new\n'],
          [`${name}.new`, ''],
        ]),
      ),
    );
    typeCommand((await run.finalize()).warnings[0]);
    expect(readFiles(repo.path)).toEqual(before);
  });
});

describe('uncommitted work that vanishes', () => {
  test('is saved out of the reach of a garbage collection that is under way', async () => {
    const repo = makeRepo({ 'a.txt': 'a\n' }).write({ 'a.txt': 'a draft\n' });
    const run = await startRun(repo);
    repo.write({ 'a.txt': 'a\n', '.git/gc.pid': '1 elsewhere' });

    expect((await run.release()).warnings).toEqual([expect.stringContaining('It is saved')]);
    expect(repo.git('count-objects', '-v')).toContain('packs: 1');
  });

  test.for([
    ['replayed', {}],
    ['not replayed', { replay: false }],
    ['left behind by from', { from: 'other' }],
    ['replayed onto from', { from: 'other', replay: true }],
  ] as const)('can be put back when it was %s', async ([, options]) => {
    const repo = makeRepo();
    repo.git('switch', '-qc', 'other');
    repo.commit({ 'other.txt': 'o\n' });
    repo.git('switch', '-q', 'main');
    const before = readFiles(
      repo.write({ 'a.txt': 'edit\n', 'draft.txt': 'draft\n', 'notes/plan.txt': 'plan\n' }).path,
    );
    const run = await startRun(repo, options);
    run.tree.write({ 'work.txt': 'work\n' });
    repo.write({ 'a.txt': 'a\n', 'draft.txt': 'overwritten\n', notes: null });
    const { warnings } = await run.finalize();
    expect(warnings).toEqual([expect.stringContaining('began with in a.txt, draft.txt, notes/plan.txt.')]);
    await provider().discard('work', { repo: repo.path });
    repo.git('gc', '-q', '--prune=now');
    typeCommand(warnings[0]);
    expect(readFiles(repo.path)).toEqual(before);
  });

  test('in a submodule can be put back', async () => {
    const repo = makeSuperproject().write({ 'lib/lib.txt': 'draft\n' });
    const run = await startRun(repo);
    run.tree.write({ 'work.txt': 'work\n' });
    repo.write({ 'lib/lib.txt': 'lib\n', 'lib/deep/deep.txt': 'edit\n' });
    const { warnings, sourceChanges } = await run.finalize();
    expect(sourceChanges.map(({ path }) => path)).toEqual(['lib/lib.txt', 'lib/deep/deep.txt']);
    typeCommand(warnings[0]);
    expect(repo.read('lib/lib.txt')).toBe('draft\n');
  });

  test.for([{}, { 'work.txt': 'work\n' }])(
    'in a submodule that is clean again is named once, after the work %o',
    async (work) => {
      const repo = makeSuperproject().write({ 'lib/lib.txt': 'draft\n' });
      const { warnings } = await delivered(repo, 'work', (tree) => [
        tree.write(work),
        repo.write({ 'lib/lib.txt': 'lib\n' }),
      ]);
      expect(warnings).toEqual([expect.stringContaining('began with in lib/lib.txt')]);
      typeCommand(warnings[0]);
      expect(repo.read('lib/lib.txt')).toBe('draft\n');
    },
  );

  test('is named even if Coppice has no copy', async () => {
    const repo = makeRepo({ '.gitignore': '.env\n' }).write({ '.env': 'KEY=1\n' });
    const { warnings } = await delivered(repo, 'work', (tree) => [tree.write({ x: '' }), repo.write({ '.env': null })]);
    expect(warnings).toEqual([expect.stringMatching(/\.env\. Coppice has no copy/)]);
  });
});

test.for<[string, (repo: Repo) => unknown, string[]]>([
  ['does nothing', () => {}, []],
  ['touches and stages', (repo) => [utimesSync(repo.file('a.txt'), 1, 1), repo.git('add', '-A')], []],
  ['commits', (repo) => repo.commit(), []],
  ['goes on editing', (repo) => repo.write({ 'draft.txt': 'my draft, and more\n' }), ['draft.txt']],
  ['renames', (repo) => repo.write({ 'draft.txt': null, 'final.txt': 'my draft\n' }), ['draft.txt', 'final.txt']],
  ['stashes', (repo) => repo.git('stash', '-qu'), ['a.txt', 'draft.txt']],
  ['stashes and pops', (repo) => [repo.git('stash', '-qu'), repo.git('stash', 'pop', '-q')], []],
  [
    'commits on a branch and switches back',
    (repo) => [
      repo.git('switch', '-qc', 'side'),
      repo.commit({ 'a.txt': 'my edit\nmore\n' }),
      repo.git('switch', '-q', 'main'),
    ],
    ['a.txt', 'draft.txt'],
  ],
])('no work has vanished when the user %s', async ([, act, paths]) => {
  const repo = dirtyRepo();
  const outcome = await delivered(repo, 'work', (tree) => [tree.write({ x: '' }), act(repo)]);
  expect(outcome.sourceChanges.map(({ path }) => path)).toEqual(paths);
  expect(outcome.warnings.filter((warning) => !warning.startsWith('The stash list'))).toEqual([]);
});

test('files that the create left out have not changed, until they do', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'replay: { exclude: ["*.db"] }\n' }).write({ 'one.db': '1', 'two.db': '2' });
  repo.git('init', '-q', 'nested');
  const run = await startRun(repo);
  repo.write({ 'two.db': '22', 'nested/file': '' });
  expect((await run.discard()).sourceChanges.map(({ path }) => path)).toEqual(['two.db']);
});

test('the files that a landing and an apply add meanwhile are listed, with no warning', async () => {
  const repo = makeRepo();
  for (const name of ['landed', 'applied']) await delivered(repo, name, (tree) => tree.write({ [name]: 'work\n' }));
  const run = await startRun(repo);
  await provider().land('landed', { repo: repo.path });
  await provider().apply('applied', { repo: repo.path });
  const { sourceChanges, warnings } = await run.finalize();
  expect([sourceChanges.map(({ path }) => path), warnings]).toEqual([['applied', 'landed'], []]);
});
