import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stopInRebase } from '../../../../fixtures/checkpoints.ts';
import { failureOf, makeRepo, type Repo, startRun } from '../../../../fixtures/index.ts';
import { fences, loseNextAnswer, publishedRun, takeOver } from '../../../../fixtures/moving.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

const everyPath = ({ bare }: Origin): string => bare.git('log', '--all', '-m', '--name-only', '--format=');

test('a git that dies of a dropped connection is a push to try again, not a fault of git', async () => {
  const { a, run } = await publishedRun();

  for (const push of [() => run.checkpoint({ push: true }), () => run.finalize({ push: true })]) {
    a.hook('pre-push', 'rm "$0"; kill -PIPE $PPID');
    expect(await failureOf(push())).toMatchObject({ code: 'PUSH_FAILED', refused: false });
    expect((await push()).pushedTo).toBe('origin');
  }
});

test('a baseline is published only when allowed, and stays a baseline in the other clone', async () => {
  const origin = new Origin();
  const run = await startRun(origin.clone().write({ 'mine.txt': 'private\n' }));
  run.tree.write({ 'new.txt': 'n\n' });
  const error = await failureOf(run.checkpoint({ push: true }));
  expect([error.code, error.hint, fences(origin)]).toEqual([
    'PUSH_FAILED',
    expect.stringContaining('--push-baseline'),
    [],
  ]);

  await run.checkpoint({ push: true, pushBaseline: true });
  await run.checkpoint({ label: 'no need to say it again', push: true });

  const moved = await takeOver(origin.clone());
  expect(moved.baseline).toBe(run.baseline);
  await moved.checkpoint({ push: true });
  expect((await failureOf(moved.finalize({ push: true }))).code).toBe('PUSH_FAILED');
  await moved.finalize({ push: true, withoutBaseline: true });
  expect(origin.bare.changed('main', 'work')).toEqual(['new.txt']);
});

test('sidecars that the run committed are not published', async () => {
  const origin = new Origin();
  const a = origin.clone();
  const run = await startRun(a);
  await run.writeSidecar('brief.md', 'secret');
  run.tree.commit({ 'new.txt': 'n\n' });
  run.tree.write({ 'staged.txt': 's\n' }).git('add', 'staged.txt');
  await run.checkpoint({ push: true });
  expect((await takeOver(origin.clone())).tree.status()).toEqual(['A  staged.txt']);

  stopInRebase(a, run.tree);
  expect((await failureOf(run.checkpoint({ push: true }))).message).toContain("the engine's files");
  expect([everyPath(origin).includes('new.txt'), everyPath(origin).includes('brief.md')]).toEqual([true, false]);
});

test("odd names work, and the target follows the remote's name in each clone", async () => {
  const origin = new Origin();
  const [a, b] = [origin.clone('--origin', 'a=b'), origin.clone('--origin', 'up/stream')];
  const branch = "fix/$(x)'é;#1";
  const run = await startRun(a, { branch, base: 'main' });
  run.tree.write({ 'new.txt': 'n\n' });
  await run.checkpoint({ push: true });
  a.git('remote', 'add', 'other', origin.clone('--mirror').path);
  expect((await failureOf(run.finalize({ push: 'other' }))).code).toBe('INVALID_ARGUMENT');

  const moved = await takeOver(b, { branch, takeOver: 'up/stream' });
  const { ref } = await moved.checkpoint({ label: 'here' });
  await moved.finalize({ push: true });

  expect(b.git('log', '-1', ref)).toContain('"target":"refs/remotes/up/stream/main"');
  expect(origin.bare.show(`refs/heads/${branch}`, 'new.txt')).toBe('n\n');
});

test('a run is read where it is pushed, if fetches go elsewhere', async () => {
  const { origin, b } = await publishedRun();
  b.git('remote', 'set-url', 'origin', makeRepo().path);
  b.git('remote', 'set-url', '--push', 'origin', origin.bare.path);

  const moved = await takeOver(b);
  const comeBack = loseNextAnswer(origin);
  await failureOf(moved.finalize({ push: true }));
  comeBack();
  await moved.finalize({ push: true });

  expect([origin.bare.branches(), fences(origin)]).toEqual([['main', 'work'], []]);
});

test.for<[string, (bare: Repo) => unknown, string]>([
  ['has a hook against them', (bare) => bare.hook('pre-receive', 'echo branches only; exit 1'), 'branches only'],
  ['hides them from pushes', (bare) => bare.git('config', 'receive.hideRefs', 'refs/coppice'), 'hidden ref'],
  [
    'hides them from fetches',
    (bare) => bare.git('config', 'uploadpack.hideRefs', 'refs/coppice'),
    'hides refs/coppice/',
  ],
  ['has no atomic push', (bare) => bare.git('config', 'receive.advertiseAtomic', 'false'), '--atomic'],
])('a remote that %s gives a clear error, and the run ends as any other', async ([, refuse, said]) => {
  const origin = new Origin();
  refuse(origin.bare);
  const run = await startRun(origin.clone());
  run.tree.write({ 'new.txt': 'n\n' });

  const error = await failureOf(run.checkpoint({ push: true }));

  expect(error).toMatchObject({ code: 'PUSH_FAILED', refused: true, message: expect.stringContaining(said) });
  expect([fences(origin), (await run.finalize()).warnings]).toEqual([[], []]);
});

test('a refusal is told from a lost answer when git speaks another language', async () => {
  const origin = new Origin();
  const run = await startRun(origin.clone());
  vi.stubEnv('LC_ALL', 'C.UTF-8');
  vi.stubEnv('LANGUAGE', 'de');
  onTestFinished(() => void vi.unstubAllEnvs());
  origin.bare.git('config', 'receive.advertiseAtomic', 'false');
  expect((await failureOf(run.checkpoint({ push: true }))).refused).toBe(true);

  origin.bare.git('config', 'receive.advertiseAtomic', 'true');
  const comeBack = loseNextAnswer(origin);
  expect((await failureOf(run.checkpoint({ push: true }))).refused).toBe(false);
  comeBack();

  expect((await run.checkpoint({ push: true })).pushedTo).toBe('origin');
});

test("a submodule's commit goes along once its own remote has it", async () => {
  const [origin, library] = [new Origin(), new Origin({ 'lib.txt': '1\n' })];
  const a = origin.clone();
  a.git('config', '--global', 'protocol.file.allow', 'always');
  a.git('submodule', '-q', 'add', library.bare.path, 'lib');
  a.commit();
  a.git('push', '-q');
  const run = await startRun(a);
  run.tree.write({ 'lib/lib.txt': '2\n' });
  expect((await failureOf(run.checkpoint({ push: true }))).message).toContain(
    'submodules that their remotes lack: lib',
  );

  run.tree.git('-C', 'lib', 'commit', '-qam', 'two');
  run.tree.git('-C', 'lib', 'push', '-q', 'origin', 'HEAD:refs/heads/two');
  await run.checkpoint({ push: true });

  const moved = await takeOver(origin.clone('--recurse-submodules'));
  expect(moved.tree.read('lib/lib.txt')).toBe('2\n');
  expect((await moved.finalize()).files).toMatchObject([{ path: 'lib' }]);
});

test.skipIf(spawnSync('git', ['lfs', 'version']).status !== 0)(
  'an uncommitted file in Git LFS goes along',
  async () => {
    const origin = new Origin({ '.gitattributes': '*.bin filter=lfs -text\n' });
    const [a, b] = [origin.clone(), origin.clone()];
    for (const clone of [a, b]) {
      clone.git('remote', 'set-url', 'origin', `file://${origin.bare.path}`);
      clone.git('lfs', 'install', '--local');
    }
    const run = await startRun(a);
    run.tree.write({ 'big.bin': 'large\n' });
    await run.checkpoint({ push: true });

    expect(origin.bare.show(fences(origin)[0], 'big.bin')).toContain('oid sha256:');
    expect((await takeOver(b)).tree.read('big.bin')).toBe('large\n');
  },
);

test('a checkpoint that Coppice would not have written is refused before anything changes', async () => {
  const { origin, b } = await publishedRun();
  const { bare } = origin;
  const [ref] = fences(origin);
  const [fence, checkpoint] = [bare.rev(ref), bare.rev(`${ref}^`)];
  const messageOf = (commit: string): string => bare.git('log', '-1', '--format=%B', commit);
  const note = JSON.parse(messageOf(checkpoint).split('Coppice-Checkpoint: ')[1]);
  const unpushed = b.commit({ 'private.txt': 'p\n' });
  const submodule = {
    path: 'lib',
    head: note.head,
    files: note.head,
    start: note.head,
    home: null,
    startsAtBaseline: false,
  };
  const changes = [
    { version: 2 },
    { branch: 'main' },
    { label: '\u001b[2J' },
    { head: unpushed },
    { index: b.rev('HEAD^{tree}') },
    { stopped: { operation: 'rebase', tree: note.index } },
    { lineage: { ...note.lineage, baseCommit: unpushed } },
    { lineage: { ...note.lineage, target: '--all' } },
    { submodules: [{ ...submodule, path: '../outside' }] },
    { submodules: [{ ...submodule, home: '../../other/.git' }] },
  ];
  const parents = bare.lines('rev-parse', `${checkpoint}^@`).flatMap((parent) => ['-p', parent]);
  const publish = (change: object): void => {
    const message = `x\n\nCoppice-Checkpoint: ${JSON.stringify({ ...note, ...change })}`;
    const changed = bare.git('commit-tree', `${checkpoint}^{tree}`, ...parents, '-m', message);
    bare.git('update-ref', ref, bare.git('commit-tree', `${checkpoint}^{tree}`, '-p', changed, '-m', messageOf(fence)));
  };
  for (const change of changes) {
    publish(change);
    const before = bare.rev(ref);
    expect([change, (await failureOf(takeOver(b))).code, bare.rev(ref)]).toEqual([change, 'INVALID_REF', before]);
  }
  expect([b.branches(), b.refs('refs/coppice')]).toEqual([['main'], []]);

  publish({ submodules: [submodule] });
  expect((await takeOver(b)).takenOver?.label).toBe('step 1');
});

test.for<[string, (clone: Repo) => unknown]>([
  ['is away', (clone) => clone.git('remote', 'set-url', 'origin', clone.file('nowhere'))],
  ['may only be read', (clone) => clone.git('config', 'remote.origin.receivepack', 'false')],
])('a run is not bound to a remote that %s', async ([, spoil]) => {
  const origin = new Origin();
  const a = origin.clone();
  a.git('remote', 'add', 'mine', origin.clone('--bare').path);
  spoil(a);
  const run = await startRun(a);

  expect(await failureOf(run.checkpoint({ push: true }))).toMatchObject({ code: 'PUSH_FAILED', refused: false });

  expect((await run.checkpoint({ push: 'mine' })).pushedTo).toBe('mine');
});

test('a run follows its remote to another name', async () => {
  const { origin, a, b, run } = await publishedRun();
  a.git('remote', 'remove', 'origin');
  expect((await failureOf(run.checkpoint({ push: true }))).hint).toContain('git remote add origin URL');
  a.git('remote', 'add', 'origin', makeRepo().path);
  for (const name of ['first', 'second']) a.git('remote', 'add', name, origin.bare.path);

  expect((await run.checkpoint({ push: true })).pushedTo).toBe('first');
  expect((await run.checkpoint({ push: 'second' })).pushedTo).toBe('second');
  await takeOver(b);
  const back = await takeOver(a, { takeOver: 'second' });

  expect([(await back.finalize()).warnings.join(), fences(origin)]).toEqual([
    expect.not.stringContaining('published'),
    [],
  ]);
});

test('sidecars that are staged, in a block, in an old commit or inherited by a fork are not published', async () => {
  const origin = new Origin({ 'AGENTS.md': 'rules\n' });
  const a = origin.clone();
  const run = await startRun(a);
  await run.writeSidecar('brief.md', 'secret');
  await run.writeSidecarBlock('AGENTS.md', 'secret');
  run.tree.write({ 'new.txt': 'n\n' }).git('add', '-f', '.');
  await run.checkpoint({ push: true });
  run.tree.git('commit', '-qm', 'all');
  run.tree.git('rm', '-q', 'brief.md');
  run.tree.git('commit', '-qm', 'less');
  await run.checkpoint({ push: true });
  await (await startRun(a, { branch: 'fork', fork: 'work' })).checkpoint({ push: true });

  const objects = origin.bare.git('cat-file', '--batch-all-objects', '--batch');
  expect([objects.includes('new.txt'), objects.includes('secret')]).toEqual([true, false]);
});
