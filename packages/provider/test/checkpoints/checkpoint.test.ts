import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkpoint, listCheckpoints, WORK, workOn } from '../../../../fixtures/checkpoints.ts';
import { diff } from '../../../../fixtures/delivery.ts';
import { beforeGit } from '../../../../fixtures/git-wrapper.ts';
import { Barrier, failureOf, makeRepo, type Repo, readCheckout, startRun, until } from '../../../../fixtures/index.ts';
import { create, provider, released } from '../../../../fixtures/worktrees.ts';

test('a checkpoint has the commits and files without sidecars, touches nothing, and outlives its run and a gc', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', 'AGENTS.md': 'rules\n', '.gitignore': '*.log\n' });
  const run = await startRun(repo.write({ 'mine.txt': 'mine\n' }));
  workOn(run.tree);
  await run.writeSidecar('brief.md', 'secret');
  await run.writeSidecarBlock('AGENTS.md', 'secret');
  run.tree.write({ 'out.log': 'ignored\n' }).git('add', 'brief.md', 'AGENTS.md');
  const before = [readCheckout(run.tree), readCheckout(repo)];

  const taken = await checkpoint(repo, 'first try');

  expect([readCheckout(run.tree), readCheckout(repo)]).toEqual(before);
  expect(taken).toMatchObject({
    id: 'work:1',
    label: 'first try',
    head: repo.rev('work'),
    created: true,
    warnings: [],
  });
  expect(await run.checkpoint()).toMatchObject({ commit: taken.commit, created: false });
  await run.discard();
  await provider().prune({ repo: repo.path, expireSaved: 0, expireCheckpoints: '1d' });
  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '-q', '--prune=now');
  expect(repo.changed(run.baseCommit, taken.ref)).toEqual(WORK);
  expect(repo.rev(`${taken.ref}^`)).toBe(taken.head);
  expect(repo.git('log', '-p', '-m', taken.ref)).not.toContain('secret');
});

test('its commit alone tells another clone the HEAD, files, base, baseline and target', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  const other = repo.clone();
  const run = await startRun(repo);
  workOn(run.tree);
  const { ref, head } = await run.checkpoint();

  other.git('fetch', '-q', repo.path, `${ref}:${ref}`);

  const note = JSON.parse(other.git('log', '-1', '--format=%(trailers:key=Coppice-Checkpoint,valueonly)', ref));
  const { baseCommit, baseline } = run;
  expect(note).toMatchObject({ head, lineage: { baseCommit, baseline, target: 'refs/heads/main' } });
  const fork = await startRun(other, { fork: 'work:1' });
  expect(fork.tree.status()).toEqual(run.tree.status());
  expect(await fork.finalize()).toMatchObject({ baseline, files: WORK.map((path) => ({ path })) });
});

const EDITS: Record<string, (tree: Repo) => unknown> = {
  'a new mode': (tree) => chmodSync(tree.file('a.txt'), 0o755),
  'a link': (tree) => symlinkSync('a.txt', tree.file('link')),
  'a folder in place of a file': (tree) => tree.write({ 'a.txt': null }).write({ 'a.txt/inner': 'i\n' }),
  'a file in place of a folder': (tree) => tree.write({ src: null }).write({ src: 'file\n' }),
  'a hidden edit': (tree) => tree.write({ 'a.txt': 'hidden\n' }).git('update-index', '--assume-unchanged', 'a.txt'),
  'an intent to add': (tree) => tree.write({ 'later.txt': 'l\n' }).git('add', '-N', 'later.txt'),
  'a file that is no longer tracked': (tree) => tree.git('rm', '-q', '--cached', 'a.txt'),
  'line endings': (tree) => tree.write({ '.gitattributes': '*.txt text\n', 'src/crlf.txt': 'c\r\n' }),
  'a nested repository': (tree) => tree.git('init', '-q', 'nested'),
};

test('whatever a run does to its files, a checkpoint has what a finalize would deliver', async () => {
  const repo = makeRepo();
  for (const [at, [name, edit]] of Object.entries(EDITS).entries()) {
    const run = await startRun(repo, { branch: `work-${at}` });
    edit(run.tree.write({ 'other.txt': 'o\n' }));
    const [taken, work] = [await run.checkpoint(), await diff(repo, run.branch)];
    expect(repo.changed(taken.commit, work.commit), name).toEqual([]);
  }
});

test('each adoption takes one, and they are listed, compared and expired', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  await released(repo, 'work', (tree) => tree.write({ 'one.txt': '1\n' }));
  await released(repo, 'work');
  await released(repo, 'work', (tree) => tree.write({ 'one.txt': null, 'two.txt': '2\n' }));
  await (await create(repo)).finalize();

  expect(await listCheckpoints(repo)).toMatchObject([
    { id: 'work:1', reason: 'adoption', files: [{ path: 'one.txt', status: 'added' }] },
    { id: 'work:2', files: [{ path: 'one.txt', status: 'deleted' }, { path: 'two.txt' }] },
  ]);
  const compare = async (name: string, against?: string) =>
    (await provider().diff(name, { repo: repo.path, against })).files.map(({ path }) => path);
  expect([await compare('work:1'), await compare('work:2', 'work:1'), await compare('work', 'work:2')]).toEqual([
    ['one.txt'],
    ['one.txt', 'two.txt'],
    [],
  ]);
  const row = { kind: 'checkpoint', branch: 'work' };
  const prune = (options = {}) => provider().prune({ repo: repo.path, ...options });
  expect((await prune()).kept).toContainEqual(expect.objectContaining(row));
  expect((await prune({ expireCheckpoints: 0, dryRun: true })).removed).toMatchObject([row]);
  expect(await listCheckpoints(repo)).toHaveLength(2);
  expect((await prune({ expireSaved: 0 })).removed).toMatchObject([row]);
  expect(repo.refs('refs/coppice')).toEqual([]);
});

test('checkpointEvery records each change while a command runs', async () => {
  const repo = makeRepo();
  const run = await startRun(repo, { checkpointEvery: '100ms' });
  const barrier = new Barrier();
  const running = run.exec('sh', ['-c', barrier.script]);
  for (const content of ['one\n', 'two\n']) {
    run.tree.write({ 'a.txt': content });
    await until(() => repo.refs('refs/coppice').some((ref) => repo.show(ref, 'a.txt') === content));
  }
  barrier.open();
  await running;

  const all = await run.listCheckpoints();
  expect(new Set(all.map(({ commit }) => repo.rev(`${commit}^{tree}`))).size).toBe(all.length);
  expect(all.at(-1)).toMatchObject({ reason: 'interval', files: [{ path: 'a.txt' }] });
});

test('callers at the same moment share one checkpoint, and a locked ref stops none', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ 'a.txt': 'edited\n' });
  const taken = await Promise.all([1, 2, 3, 4].map(() => checkpoint(repo)));
  expect([taken.filter(({ created }) => created).length, repo.refs('refs/coppice').length]).toEqual([1, 1]);

  repo.write({ [`.git/${taken[0].ref.replace(/1$/, '2.lock')}`]: '' });
  expect(await checkpoint(repo, 'a new label')).toMatchObject({ number: 3, created: true });
});

test('a sidecar that is written meanwhile stays out, and a run that ends meanwhile leaves no checkpoint', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const checkpointDuring = async (act: () => Promise<unknown>) => {
    const barrier = new Barrier();
    beforeGit('--porcelain=v2', barrier.script);
    const meanwhile = barrier.reached().then(act);
    return (await Promise.all([checkpoint(repo), meanwhile.finally(() => barrier.open())]))[0];
  };

  const { ref } = await checkpointDuring(() => run.writeSidecar('brief.md', 'secret'));
  expect(repo.filesAt(ref)).toEqual(repo.filesAt('main'));
  run.tree.write({ 'work.txt': 'w\n' });
  expect((await failureOf(checkpointDuring(() => run.finalize()))).code).toBe('WORKTREE_MISSING');
  expect(await listCheckpoints(repo)).toHaveLength(1);
});

test('an adoption whose checkpoint fails goes on with a warning', async () => {
  const repo = makeRepo();
  const tree = await released(repo, 'work', (one) => one.write({ '.gitattributes': '*.x filter=bad\n', 'a.x': 'a\n' }));
  repo.git('config', 'filter.bad.clean', 'false');
  repo.git('config', 'filter.bad.required', 'true');

  expect((await create(repo)).warnings).toEqual([expect.stringContaining('No checkpoint could be taken')]);
  expect(tree.read('a.x')).toBe('a\n');
});

test('bad input is refused and leaves nothing', async () => {
  const repo = makeRepo();
  await startRun(repo);
  for (const label of ['', '12', 'two\nlines', '\u001b[31m', 'x'.repeat(201), 5 as never])
    expect((await failureOf(checkpoint(repo, label))).code).toBe('INVALID_ARGUMENT');
  for (const checkpointEvery of [0, 'often'])
    expect((await failureOf(create(repo, 'other', { checkpointEvery }))).code).toBe('INVALID_ARGUMENT');
  expect((await failureOf(listCheckpoints(repo, 'wrok'))).message).toContain('"work"');
  expect((await failureOf(diff(repo, 'work:1'))).code).toBe('NO_CHECKPOINT');
  expect([repo.refs('refs/coppice'), repo.branches()]).toEqual([[], ['main', 'work']]);
});
