import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  coppiceJson,
  failureOf,
  findLitter,
  findProgram,
  freshPath,
  makeRepo,
  readCheckout,
  start,
  startRun,
} from '../../../../fixtures/index.ts';

async function expectPreserved(repo, run) {
  const tip = repo.rev('work');
  const error = await failureOf(run.finalize());
  expect(error).toMatchObject({ code: 'FINALIZE_FAILED', preservedPath: run.path });
  expect(error.message).toContain(run.path);
  expect(repo.rev('work')).toBe(tip);
  expect(repo.worktrees()).toEqual([run.path]);
  expect(await new WorktreeProvider().get(run.path)).toMatchObject({ state: 'preserved', holder: null });
  return error;
}

test("the run's commits and its leftovers are delivered, and nothing else", async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });
  const before = readCheckout(repo);
  const run = await startRun(repo);
  const own = run.tree.commit({ 'one.txt': '1\n' });
  run.tree.write({ 'a.txt': null, 'src/b.txt': 'edited\n', 'new/two.txt': '2\n' });

  const outcome = await run.finalize();

  expect(outcome).toMatchObject({
    branch: 'work',
    commit: repo.rev('work'),
    baseCommit: run.baseCommit,
    autoCommitted: true,
    warnings: [],
  });
  expect(repo.lines('rev-list', `${run.baseCommit}..work`)).toEqual([outcome.commit, own]);
  expect(outcome.files.map(({ status, path }) => `${status} ${path}`)).toEqual([
    'deleted a.txt',
    'added new/two.txt',
    'added one.txt',
    'modified src/b.txt',
  ]);
  expect(existsSync(run.path)).toBe(false);
  expect(findLitter(repo)).toEqual(['work']);
  expect(readCheckout(repo)).toEqual(before);
});

test('a run that committed everything gets no further commit', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const commit = run.tree.commit({ 'one.txt': '1\n' });

  expect(await run.finalize()).toMatchObject({ commit, autoCommitted: false });
});

test('a run that changed nothing leaves no branch, even on a dirty source', async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n', 'new.txt': 'new\n' });
  const run = await startRun(repo, { branch: 'fix/nothing' });
  run.tree.write({ 'a.txt': 'dirty\n' });

  expect(await run.finalize()).toMatchObject({ branch: null, autoCommitted: false, files: [] });
  expect(findLitter(repo)).toEqual([]);
});

test("an adopting run that adds nothing still delivers the first run's work", async () => {
  const repo = makeRepo();
  const first = await startRun(repo);
  first.tree.commit({ 'one.txt': '1\n' });
  await first.release();

  expect((await (await startRun(repo)).finalize()).branch).toBe('work');
});

test('finalize runs no hook', async () => {
  const repo = makeRepo();
  const called = freshPath();
  for (const name of [
    'pre-commit',
    'prepare-commit-msg',
    'commit-msg',
    'post-commit',
    'reference-transaction',
    'post-index-change',
  ]) {
    repo.hook(name, `echo ${name} >> '${called}'; exit 1`);
  }
  const run = await startRun(repo);
  run.tree.write({ 'new.txt': 'new\n' });

  expect((await run.finalize()).autoCommitted).toBe(true);
  expect(existsSync(called)).toBe(false);
});

test.skipIf(!findProgram('ssh-keygen'))('the commit is signed if the repository says so', async () => {
  const repo = makeRepo();
  const key = freshPath();
  await start('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]).done;
  writeFileSync(`${key}.allowed`, `test@example.com ${readFileSync(`${key}.pub`, 'utf8')}`);
  const settings = {
    'commit.gpgsign': 'true',
    'gpg.format': 'ssh',
    'user.signingkey': key,
    'gpg.ssh.allowedSignersFile': `${key}.allowed`,
  };
  for (const [name, value] of Object.entries(settings)) repo.git('config', name, value);
  const run = await startRun(repo);
  run.tree.write({ 'new.txt': 'new\n' });

  await run.finalize();

  expect(repo.tryGit('verify-commit', 'work')).toBe(true);
});

const FAULTS = {
  'signing fails': (repo) => {
    repo.git('config', 'commit.gpgsign', 'true');
    repo.git('config', 'gpg.program', 'false');
    return () => repo.git('config', 'commit.gpgsign', 'false');
  },
  'the branch is locked': (repo) => {
    repo.write({ '.git/refs/heads/work.lock': '' });
    return () => rmSync(repo.file('.git/refs/heads/work.lock'));
  },
  'a file cannot be stored': (repo) => {
    repo.write({ '.git/info/attributes': 'new.txt filter=full\n' }).git('config', 'filter.full.clean', 'false');
    repo.git('config', 'filter.full.required', 'true');
    return () => repo.write({ '.git/info/attributes': '' });
  },
};

test.each(Object.keys(FAULTS))('if %s the worktree is kept, and a retry works', async (fault) => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ 'new.txt': 'new\n' });
  const mend = FAULTS[fault](repo);

  await expectPreserved(repo, run);
  expect(run.tree.status()).toEqual(['?? new.txt']);
  mend();

  expect((await run.finalize()).branch).toBe('work');
  expect(repo.show('work', 'new.txt')).toBe('new\n');
});

test('after abort nothing is committed, and the first reason wins', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ 'new.txt': 'new\n' });

  run.abort('the tests failed');
  run.abort('a later reason');

  expect((await expectPreserved(repo, run)).reason).toBe('the tests failed');
  expect((await failureOf(run.finalize())).reason).toBe('the tests failed');
  expect((await coppiceJson(repo, 'finalize', 'work')).json.files).toEqual([{ path: 'new.txt', status: 'added' }]);
});

test('adoption clears an abort', async () => {
  const repo = makeRepo();
  const first = await startRun(repo);
  first.tree.write({ 'new.txt': 'new\n' });
  first.abort('stop');
  await first.release();
  expect(await new WorktreeProvider().get(first.path)).toMatchObject({ state: 'preserved', reason: 'stop' });

  expect((await (await startRun(repo)).finalize()).branch).toBe('work');
});

test.each([
  ['detached HEAD', ['switch', '--detach']],
  ['switched branch', ['switch', '-c', 'other']],
  ['renamed its branch', ['branch', '-m', 'other']],
])('the work of a run that %s is delivered on its branch', async (_what, args) => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.git(...args);
  run.tree.commit({ 'one.txt': '1\n' });
  run.tree.write({ 'two.txt': '2\n' });

  const { warnings } = await run.finalize();

  expect(repo.changed('main', 'work')).toEqual(['one.txt', 'two.txt']);
  expect(warnings).toEqual([expect.stringContaining('The run ended on')]);
});

test('commits that the run left behind on a detached HEAD are saved, whatever the config says of logs', async () => {
  const repo = makeRepo();
  repo.git('config', 'core.logAllRefUpdates', 'false');
  const run = await startRun(repo);
  run.tree.git('switch', '--detach');
  const orphan = run.tree.commit({ 'one.txt': '1\n' });
  run.tree.git('switch', 'work');

  const { warnings } = await run.finalize();

  const [ref] = repo.refs('refs/coppice/saved');
  expect(repo.rev(ref)).toBe(orphan);
  expect(warnings).toEqual([expect.stringContaining(ref)]);
});

test("a commit that only one of the worktree's private refs reaches is saved", async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const commit = run.tree.git('commit-tree', '-p', 'HEAD', '-m', 'private', 'HEAD^{tree}');
  run.tree.git('update-ref', 'refs/worktree/mine', commit);

  await run.finalize();

  expect(repo.refs('refs/coppice/saved').map((ref) => repo.rev(ref))).toEqual([commit]);
});

test('a run that ends beside its branch, with work on both sides, keeps its worktree', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.commit({ 'one.txt': '1\n' });
  run.tree.git('switch', '--detach', 'main');
  run.tree.commit({ 'two.txt': '2\n' });

  await expectPreserved(repo, run);

  await run.discard();
  expect(
    repo
      .refs('refs/coppice/saved')
      .flatMap((ref) => repo.changed('main', ref))
      .toSorted(),
  ).toEqual(['one.txt', 'two.txt']);
});

test('a run that stopped in a rebase keeps its worktree', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.commit({ 'a.txt': 'run\n' });
  repo.commit({ 'a.txt': 'user\n' });
  run.tree.tryGit('rebase', 'main');

  expect((await expectPreserved(repo, run)).hint).toContain('git rebase --continue');
});

test.each(['--assume-unchanged', '--skip-worktree'])('edits and deletions under %s are delivered', async (flag) => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.git('update-index', flag, 'a.txt', 'src/b.txt');
  run.tree.write({ 'a.txt': 'hidden\n', 'src/b.txt': null });

  await run.finalize();

  expect(repo.filesAt('work')).toEqual(['a.txt']);
  expect(repo.show('work', 'a.txt')).toBe('hidden\n');
});

test('ignored output is named and kept in the trash, and caches are not', async () => {
  const repo = makeRepo({
    '.gitignore': 'out/\n*.log\nnode_modules/\n.own-cache/\n',
    '.coppice.yaml': 'caches: [.own-cache/]',
  });
  const run = await startRun(repo);
  run.tree.write({
    'out/report.md': 'report\n',
    'deep/run.log': 'log\n',
    'node_modules/x/index.js': '',
    '.own-cache/x': '',
  });

  const { branch, trash, warnings } = await run.finalize();

  expect(branch).toBeNull();
  expect(trash.files).toEqual(['deep/run.log', 'out/']);
  expect(readFileSync(join(trash.path, 'out/report.md'), 'utf8')).toBe('report\n');
  expect(warnings).toEqual([expect.stringContaining(`${trash.path}: deep/run.log, out/`)]);
});

test.each(['finalize', 'discard'])('a file that is saved while %s is under way keeps the worktree', async (ending) => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ 'a.txt': 'first\n' });
  const save = ({ step }) => step === 'remove' && run.tree.write({ 'a.txt': 'saved late\n', 'late.txt': 'late\n' });

  expect(await failureOf(run[ending]({ onProgress: save }))).toMatchObject({
    preservedPath: run.path,
    files: ['a.txt', 'late.txt'],
  });

  await run.finalize();
  expect([repo.show('work', 'a.txt'), repo.show('work', 'late.txt')]).toEqual(['saved late\n', 'late\n']);
});

test('an ignored file that is written while finalize is under way goes to the trash too', async () => {
  const run = await startRun(makeRepo({ '.gitignore': '*.log\n' }));

  const { trash } = await run.finalize({
    onProgress: ({ step }) => step === 'remove' && run.tree.write({ 'late.log': 'late\n' }),
  });

  expect(trash.files).toEqual(['late.log']);
});
