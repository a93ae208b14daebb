// Single events that a scripted session does not bring about. The test's process is the agent.
import { existsSync, rmSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { install } from 'coppice/claude';
import { expect, test } from 'vitest';
import { fireHook } from '../../../../fixtures/claude.ts';
import { BIN, freshPath, inside, makeRepo, start, startRun, testHome } from '../../../../fixtures/index.ts';

const QUIET = { status: 0, stdout: '', stderr: '' };

async function makeProject(settings = '') {
  const repo = makeRepo({ 'a.txt': 'a\n', '.gitignore': '*.log\n', '.coppice.yaml': `pool: { size: 0 }\n${settings}` });
  await install({ repo: repo.path });
  const fire = (hook_event_name: string, fields = {}, env = {}) =>
    fireHook(repo, { hook_event_name, ...fields }, { env });
  const create = async (name: string) => inside({ path: (await fire('WorktreeCreate', { name })).stdout.trimEnd() });
  const states = async () =>
    (await new WorktreeProvider().list({ repo: repo.path })).map(({ branch, state }) => `${branch} ${state}`);
  return { repo, fire, create, states };
}

test('a hook that fires twice at once makes one worktree and delivers it once, and prints only the path', async () => {
  const { repo, fire } = await makeProject('setup: echo noise; echo more >&2');
  const twice = (...event) => Promise.all([fire(...event), fire(...event)]);

  const created = await twice('WorktreeCreate', { name: '-x/$(ü)' });
  const [worktree_path] = repo.worktrees();
  expect(created).toMatchObject(Array(2).fill({ status: 0, stdout: `${worktree_path}\n` }));

  inside({ path: worktree_path }).write({ 'new.txt': '' });
  expect(await twice('WorktreeRemove', { worktree_path })).toMatchObject([QUIET, QUIET]);
  expect([repo.changed('main', 'worktree--x+$(ü)'), repo.worktrees()]).toEqual([['new.txt'], []]);
});

test('bad input makes nothing, and says why', async () => {
  const { repo, fire } = await makeProject();
  const refusal = (text: string) => ({ status: 1, stdout: '', stderr: expect.stringContaining(text) });

  expect(await fire('WorktreeCreate', { name: '../\x1b[2J' })).toMatchObject(refusal('..+\\x1b[2J" cannot be'));
  expect(await fire('WorktreeCreate')).toMatchObject(refusal('names no worktree'));
  expect(await fire('WorktreeRemove', { worktree_path: '.' })).toMatchObject(refusal('no full path'));
  expect(await start(process.execPath, [BIN, '__claude-hook'], { input: '{' }).done).toMatchObject(
    refusal('not the JSON'),
  );
  repo.write({ '.coppice.yaml': 'sandbox: true' });
  expect(await fire('WorktreeCreate', { name: 'x' })).toMatchObject(refusal('coppice run --sandbox'));
  expect([repo.branches(), repo.worktrees()]).toEqual([['main'], []]);
});

test("a removal succeeds on a missing path, and leaves a worktree that is not Coppice's or not the agent's", async () => {
  const { repo, fire, create } = await makeProject();
  const [foreign, deleted] = [freshPath(), await create('deleted')];
  repo.git('worktree', 'add', '-q', foreign);
  const others = await startRun(repo, { branch: 'worktree-other', detach: true });
  rmSync(deleted.path, { recursive: true });
  const remove = (worktree_path: string) => fire('WorktreeRemove', { worktree_path, cwd: '/' });

  for (const path of [freshPath(), deleted.path]) expect(await remove(path)).toMatchObject(QUIET);
  for (const path of [foreign, others.path]) {
    expect(await remove(path)).toMatchObject({ status: 1, stderr: expect.stringContaining('left as it is') });
    expect(existsSync(`${path}/a.txt`)).toBe(true);
  }
});

test('/clear and /resume keep the hold, and an exit keeps commits and ignored files for a later removal', async () => {
  const { repo, fire, create, states } = await makeProject();
  const committed = await create('committed');
  committed.commit({ 'new.txt': '' });
  (await create('ignored')).write({ 'notes.log': 'notes' });

  for (const reason of ['clear', 'resume']) await fire('SessionEnd', { reason });
  await fire('SessionEnd', { reason: 'other' }, { CLAUDE_PID: String(process.ppid) });
  expect(await states()).toEqual(['worktree-committed held', 'worktree-ignored held']);

  expect(await fire('SessionEnd', { reason: 'prompt_input_exit', cwd: '/' })).toMatchObject(QUIET);
  expect(await states()).toEqual(['worktree-committed idle', 'worktree-ignored idle']);

  committed.write({ 'late.txt': '' });
  expect(await fire('WorktreeRemove', { worktree_path: committed.path })).toMatchObject(QUIET);
  expect(repo.changed('main', 'worktree-committed')).toEqual(['late.txt', 'new.txt']);
});

test("an agent outside any repository, or inside another's run, is left alone", async () => {
  const { repo, fire, states } = await makeProject();
  const run = await startRun(repo, { branch: 'worktree-x' });
  const agent = { CLAUDE_PID: String(process.ppid) };

  for (const name of ['SessionStart', 'UserPromptSubmit', 'SessionEnd']) {
    const ended = await Promise.all([testHome().home, run.path].map((cwd) => fire(name, { cwd }, agent)));
    expect(ended).toMatchObject([QUIET, QUIET]);
  }
  expect(await states()).toEqual(['worktree-x held']);
  await run.release();
  await fire('SessionStart', { cwd: run.path }, { COPPICE_RUN_ID: run.runId });
  expect(await states()).toEqual(['worktree-x idle']);
});

test("a create's warnings are shown once, as the session starts", async () => {
  const { fire, create } = await makeProject('copyFiles: [../outside]');
  const { path: cwd } = await create('x');

  expect(JSON.parse((await fire('SessionStart', { cwd })).stdout).systemMessage).toContain('outside the checkout');
  expect(await fire('UserPromptSubmit', { cwd })).toMatchObject(QUIET);
});

test('a resumed session holds its worktree before its first prompt, unless it had left it', async () => {
  const { repo, fire, states } = await makeProject();
  const run = await startRun(repo, { branch: 'worktree-x' });
  await run.release();
  const entered = { worktreeName: 'x', worktreePath: run.path, originalCwd: repo.path, hookBased: true };
  const resume = (...changes) => {
    const lines = changes.map((worktreeSession) => JSON.stringify({ type: 'worktree-state', worktreeSession }));
    const projects = inside({ path: freshPath() }).write({ 'worktree/id.jsonl': lines.join('\n') });
    return fire('SessionStart', { source: 'resume', transcript_path: projects.file('checkout/id.jsonl') });
  };

  await resume(entered, null);
  expect(await states()).toEqual(['worktree-x idle']);
  await resume(entered);
  expect(await states()).toEqual(['worktree-x held']);
});
