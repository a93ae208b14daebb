import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  Barrier,
  failureOf,
  findLitter,
  freshPath,
  makeRepo,
  PROJECT,
  readCheckout,
  start,
  startRun,
} from '../../../fixtures/index.ts';

test('disposal releases the worktree with its files', async () => {
  const repo = makeRepo();
  const provider = new WorktreeProvider();
  {
    await using worktree = await provider.create({ repo: repo.path, branch: 'work' });
    await worktree.exec('touch', ['new.txt']);
  }

  const [info] = await provider.list({ repo: repo.path, details: true });
  expect(info).toMatchObject({ branch: 'work', state: 'idle', holder: null, uncommitted: 1, ahead: 0 });
  expect(await provider.healthCheck(info.path)).toBe(true);
  await using again = await provider.adopt(info.path);
  expect(again).toMatchObject({ adopted: true, branch: 'work' });
});

test('get, healthCheck and adopt say so when there is no worktree', async () => {
  const repo = makeRepo();
  const provider = new WorktreeProvider();
  const run = await startRun(repo);
  await run.release();
  rmSync(run.path, { recursive: true });

  expect(await provider.get('nothing', { repo: repo.path })).toBeNull();
  expect(await provider.healthCheck(run.path)).toBe(false);
  expect((await failureOf(provider.adopt('work', { repo: repo.path }))).code).toBe('WORKTREE_MISSING');
  expect(findLitter(repo)).toEqual([]);
});

test('an ending can be repeated, and nothing else can follow it', async () => {
  const run = await startRun(makeRepo());

  const [first, second] = await Promise.all([run.finalize(), run.finalize()]);

  expect(second).toBe(first);
  for (const call of [() => run.discard(), () => run.exec('true'), () => run.writeSidecar('x', '')]) {
    expect((await failureOf(call())).code).toBe('WORKTREE_ENDED');
  }
});

test('a create that is cancelled in a slow hook leaves nothing', async () => {
  const [barrier, cancel] = [new Barrier(), new AbortController()];
  const repo = makeRepo().hook('post-checkout', barrier.script).write({ 'a.txt': 'dirty\n' });
  const steps = [];
  const creating = failureOf(startRun(repo, { signal: cancel.signal, onProgress: ({ step }) => steps.push(step) }));
  await barrier.reached();

  cancel.abort();

  expect((await creating).code).toBe('CANCELLED');
  expect(steps).toEqual(expect.arrayContaining(['replay', 'checkout', 'hook']));
  expect(findLitter(repo)).toEqual([]);
});

test('an identity is for that run alone', async () => {
  const repo = makeRepo();
  const before = readCheckout(repo);
  const run = await startRun(repo, { identity: { name: 'Engine', email: 'engine@example.com' } });

  await run.exec('git', ['commit', '--allow-empty', '-m', 'own']);
  run.tree.write({ 'new.txt': 'new\n' });
  await run.finalize();

  expect(repo.lines('log', '--format=%an %ce', 'main..work')).toEqual(Array(2).fill('Engine engine@example.com'));
  expect(readCheckout(repo)).toEqual(before);
});

test("the variables of a git hook reach neither git, nor hooks, nor the run's commands", async () => {
  const seen = freshPath();
  const repo = makeRepo()
    .hook('post-checkout', `git rev-parse --show-toplevel > '${seen}'`)
    .write({ 'a.txt': 'dirty\n' });
  const other = makeRepo({ 'other.txt': 'other\n' });
  const before = readCheckout(other);
  const variables = {
    GIT_DIR: other.file('.git'),
    GIT_WORK_TREE: other.path,
    GIT_INDEX_FILE: other.file('.git/index'),
  };
  Object.assign(process.env, variables);

  const run = await startRun(repo);
  await run.exec('sh', ['-c', 'echo new > new.txt && git add new.txt && git commit -qm own']);
  const { files } = await run.finalize();

  expect(process.env).toMatchObject(variables);
  for (const name of Object.keys(variables)) delete process.env[name];
  expect(files).toEqual([{ path: 'new.txt', status: 'added' }]);
  expect(readFileSync(seen, 'utf8')).toBe(`${run.path}\n`);
  expect(readCheckout(other)).toEqual(before);
  expect(other.branches()).toEqual(['main']);
});

test("listing a held worktree never writes the run's index", async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const index = run.tree.git('rev-parse', '--path-format=absolute', '--git-path', 'index');
  utimesSync(run.tree.file('a.txt'), 1e9, 1e9);
  const before = statSync(index).ino;

  expect((await new WorktreeProvider().list({ repo: repo.path, details: true }))[0].uncommitted).toBe(0);

  expect(statSync(index).ino).toBe(before);
  run.tree.git('status');
  expect(statSync(index).ino).not.toBe(before);
});

test('the library is silent, changes neither directory nor environment, and lets its host exit while it holds a lease', async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n' });
  const script = `
    import assert from 'node:assert';
    const before = JSON.stringify([process.cwd(), process.env]);
    const { WorktreeProvider } = await import('coppice');
    const first = await new WorktreeProvider().create({ repo: process.argv[1] });
    await first.exec('touch', ['new.txt']);
    await first.finalize();
    await new WorktreeProvider().create({ repo: process.argv[1] });
    assert.equal(JSON.stringify([process.cwd(), process.env]), before);`;

  const ended = await start(process.execPath, ['--input-type=module', '-e', script, repo.path], { cwd: PROJECT }).done;

  expect(ended).toEqual({ status: 0, signal: null, stdout: '', stderr: '' });
});

test('a logger hears of each git command, and `home` is where worktrees go', async () => {
  const [home, messages] = [freshPath(), []];
  const note = (_fields, message) => messages.push(message);
  const provider = new WorktreeProvider({ home, logger: { debug: note, info: note, warn: note } });

  await using worktree = await provider.create({ repo: makeRepo().path });

  expect(worktree.path.startsWith(home)).toBe(true);
  expect(existsSync(process.env.COPPICE_HOME)).toBe(false);
  expect(messages).toEqual(expect.arrayContaining(['git', 'worktree ready']));
});

test('a release after another ending repeats its report', async () => {
  const run = await startRun(makeRepo(), { deny: ['agent-cli'] });
  await run.exec('agent-cli', ['login'], { reject: false });
  await run.discard();
  expect((await run.release()).blockedCalls).toEqual([{ program: 'agent-cli', args: ['login'] }]);
});
