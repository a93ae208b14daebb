import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, text } from '../../../../fixtures/delivery.ts';
import { BIN, inside, makeRepo, type Repo, readCheckout } from '../../../../fixtures/index.ts';
import { create, provider, released } from '../../../../fixtures/worktrees.ts';

async function statusOf(repo: Repo, task?: string) {
  const { runs, warnings } = await provider().status({ repo: repo.path, task });
  expect(warnings).toEqual([]);
  return Object.fromEntries(runs.map((run) => [run.branch, run]));
}

async function conflictsOf(repo: Repo) {
  const runs = Object.values(await statusOf(repo));
  return Object.fromEntries(runs.map((run) => [run.branch, run.conflicts.map((one) => `${one.with}: ${one.files}`)]));
}

test('live and finished runs show their own files, task, ports and how far behind they are', async () => {
  const repo = makeRepo({ a: text(), 'AGENTS.md': 'rules\n' }).write({ draft: 'mine\n' });
  const live = await create(repo, 'live', { task: 'login', command: 'agent', ports: ['PORT'] });
  await live.writeSidecar('brief.md', 'brief');
  await live.writeSidecarBlock('AGENTS.md', 'from the engine');
  inside(live).commit({ committed: 'c\n' });
  inside(live).write({ a: text({ 1: 'live' }), untracked: 'u\n' });
  repo.git('commit', '--allow-empty', '-m', 'one');
  const done = await create(repo, 'done', { task: 'signup' });
  inside(done).write({ b: 'b\n' });
  await done.finalize({ exitCode: 3 });
  repo.git('commit', '--allow-empty', '-m', 'two');

  expect(await statusOf(repo)).toMatchObject({
    live: {
      ...{ state: 'held', task: 'login', command: 'agent', target: 'main', behind: 2, conflicts: [] },
      files: ['a', 'committed', 'untracked'],
      ports: { named: { PORT: Number(live.env.PORT) } },
    },
    done: { state: 'delivered', task: 'signup', exitCode: 3, behind: 1, files: ['b'], ports: null, path: null },
  });
  expect(Object.keys(await statusOf(repo, 'signup'))).toEqual(['done']);
});

test('runs conflict where they change the same lines, committed or not, and not for sharing a file', async () => {
  const repo = makeRepo({ a: text(), b: text() });
  await deliver(repo, { a: text({ 1: 'one' }), new: 'one\n' }, { branch: 'one' });
  await released(repo, 'far', (tree) => tree.write({ a: text({ 20: 'far' }), b: text({ 5: 'far' }) }));
  repo.commit({ b: text({ 5: 'main' }) });
  repo.write({ a: text({ 10: 'draft' }) });
  inside(await create(repo, 'two', { task: 't' })).write({ a: text({ 1: 'two', 10: 'draft' }), new: 'two\n' });

  expect(await conflictsOf(repo)).toEqual({ one: ['two: a,new'], two: ['one: a,new'], far: ['main: b'] });
  expect((await statusOf(repo, 't')).two.conflicts).toEqual([{ with: 'one', files: ['a', 'new'] }]);
});

test('renames, and a file in the place of a folder, are followed', async () => {
  const repo = makeRepo({ old: text(), gone: 'gone\n' });
  await deliver(repo, { old: text({ 1: 'early' }) }, { branch: 'early' });
  await deliver(repo, { thing: 'file\n', gone: null }, { branch: 'file' });
  await deliver(repo, { 'thing/inner': 'folder\n' }, { branch: 'folder' });
  repo.commit({ old: null, new: text() });
  await deliver(repo, { new: text({ 1: 'late' }) }, { branch: 'late' });
  await deliver(repo, { gone: 'kept\n' }, { branch: 'keeps' });

  expect(await conflictsOf(repo)).toEqual({
    early: ['late: new'],
    late: ['early: new'],
    file: ['keeps: gone', 'folder: thing'],
    folder: ['file: thing'],
    keeps: ['file: gone'],
  });
});

test('an old draft conflicts with nothing, unless the run built on it', async () => {
  const repo = makeRepo({ a: text() }).write({ a: text({ 1: 'draft' }) });
  await deliver(repo, { a: text({ 1: 'draft', 20: 'run' }) }, { branch: 'apart' });
  await deliver(repo, { a: text({ 1: 'draft, and the run' }) }, { branch: 'builds' });
  repo.commit({ a: text({ 1: 'final' }) });

  expect(await statusOf(repo)).toMatchObject({
    apart: { conflicts: [], needsBaseline: [] },
    builds: { conflicts: [{ with: 'main', files: ['a'] }], needsBaseline: ['a'] },
  });
});

test('work that was merged conflicts with nothing, and what a run merged from its target is not its own', async () => {
  const repo = makeRepo({ a: text() });
  await deliver(repo, { a: text({ 1: 'first' }) }, { branch: 'first' });
  const tree = inside(await create(repo, 'follows'));
  tree.commit({ own: 'own\n' });
  repo.git('merge', '-q', 'first');
  repo.commit({ a: text({ 1: 'changed again' }) });
  tree.git('merge', '-q', '--no-edit', 'main');

  expect(await statusOf(repo)).toMatchObject({
    first: { state: 'merged', conflicts: [] },
    follows: { files: ['own'], behind: 0, conflicts: [] },
  });
});

test('nothing in the clone is written: no index, no object and no lock', async () => {
  const repo = makeRepo({ a: text() }).write({ draft: 'mine\n' });
  await deliver(repo, { a: text({ 1: 'one' }) }, { branch: 'one' });
  await released(repo, 'two', (tree) => tree.write({ a: text({ 1: 'two' }), untracked: 'u\n' }));
  repo.git('commit', '--allow-empty', '-m', 'moves');
  // Git renews the time of an object that it would write again.
  const listGitDirectory = () =>
    readdirSync(repo.file('.git'), { recursive: true }).map((name) =>
      name.startsWith('objects') ? name : `${name} ${statSync(join(repo.file('.git'), name)).mtimeMs}`,
    );
  const before = [readCheckout(repo), listGitDirectory()];

  expect(await conflictsOf(repo)).toEqual({ one: ['two: a'], two: ['one: a'] });
  expect([readCheckout(repo), listGitDirectory()]).toEqual(before);
});

test('a worktree whose folder is gone shows its commits, and a damaged one does not hide the others', async () => {
  const repo = makeRepo();
  const gone = await released(repo, 'gone', (tree) => tree.commit({ kept: 'k\n' }));
  const damaged = await released(repo, 'damaged');
  rmSync(gone.path, { recursive: true });
  repo.write({ '.git/coppice/delivered/torn-0123456789.json': '{' });
  inside({ path: damaged.git('rev-parse', '--absolute-git-dir') }).write({ index: 'garbage' });

  expect(await provider().status({ repo: repo.path })).toMatchObject({
    runs: [
      { branch: 'gone', state: 'missing', files: ['kept'] },
      { branch: 'damaged', files: [], behind: null },
    ],
    warnings: [expect.stringContaining('The work of damaged could not be read'), expect.stringContaining('torn-')],
  });
});

test('a run that is delivered while its worktree is being read is shown once, as delivered', async () => {
  const repo = makeRepo();
  await released(repo, 'work', (tree) => tree.write({ new: 'n\n' }));
  let hasEnded = false;
  const debug = ({ args }) => {
    if (hasEnded || !args?.includes('status')) return;
    hasEnded = true;
    execFileSync(process.execPath, [BIN, 'finalize', 'work'], { cwd: repo.path, stdio: 'ignore' });
  };

  const found = await new WorktreeProvider({ logger: { debug, info() {}, warn() {} } }).status({ repo: repo.path });

  expect(found).toMatchObject({ runs: [{ branch: 'work', state: 'delivered', files: ['new'] }], warnings: [] });
});
