// Single events that a scripted session does not bring about. The test's process is the agent.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { install } from 'coppice/claude';
import { expect, test } from 'vitest';
import { fireHook } from '../../../../fixtures/claude.ts';
import { Barrier, BIN, freshPath, inside, makeRepo, start, startRun, testHome } from '../../../../fixtures/index.ts';

const QUIET = { status: 0, stdout: '', stderr: '' };
const UNSHARE = [process.getuid?.() === 0 ? '-pf' : '-rpf', '--mount-proc', '--kill-child'];
const HAS_PID_NAMESPACES = spawnSync('unshare', [...UNSHARE, 'true']).status === 0;

/** Returns the path that an event would name: that for the agent's present folder. */
function writeTranscript(...changes): string {
  const lines = changes.map((worktreeSession) => JSON.stringify({ type: 'worktree-state', worktreeSession }));
  return inside({ path: freshPath() })
    .write({ 'worktree/id.jsonl': lines.join('\n') })
    .file('checkout/id.jsonl');
}

/** A process in the folder that, unlike the test's children, does not descend from the agent. */
async function openShell({ path }): Promise<Barrier> {
  const barrier = new Barrier();
  await start('sh', ['-c', `(${barrier.script}) >/dev/null 2>&1 &`], { cwd: path }).done;
  await barrier.reached();
  return barrier;
}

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
  const resume = (...changes) =>
    fire('SessionStart', { source: 'resume', transcript_path: writeTranscript(...changes) });

  await resume(entered, null);
  expect(await states()).toEqual(['worktree-x idle']);
  await resume(entered);
  expect(await states()).toEqual(['worktree-x held']);
});

test('an exit keeps a worktree that the agent was only started in', async () => {
  const { repo, fire, states } = await makeProject();
  const run = await startRun(repo, { branch: 'worktree-notes' });
  await run.release();

  await fire('SessionStart', { cwd: run.path });
  expect(await states()).toEqual(['worktree-notes held']);
  await fire('SessionEnd', { cwd: run.path });
  expect(await states()).toEqual(['worktree-notes idle']);
});

test('an exit keeps a worktree that another run was made from, or that another run or process is in', async () => {
  const { fire, create, states } = await makeProject();
  const [source, adopted, entered] = [await create('source'), await create('agent-1'), await create('agent-2')];
  await (await startRun(source, { branch: 'child' })).release();
  await fire('SubagentStop', { cwd: adopted.path, agent_id: '1' });
  await fire('SubagentStop', { cwd: entered.path, agent_id: '2' });
  await new WorktreeProvider().adopt(adopted.path, { ownerPid: process.ppid });
  const barrier = await openShell(entered);

  expect(await fire('SessionEnd')).toMatchObject(QUIET);

  expect(await states()).toEqual([
    'worktree-source idle',
    'worktree-agent-1 held',
    'worktree-agent-2 idle',
    'child idle',
  ]);
  barrier.open();
});

test("an exit keeps the agent's own worktree for a user's shell, and none for the agent's own helpers", async () => {
  const { fire, create, states } = await makeProject();
  const [own, other] = [await create('own'), await create('agent-1')];
  const [shell, server] = [await openShell(own), new Barrier()];
  start('sh', ['-c', server.script], { cwd: other.path });
  await server.reached();

  expect(await fire('SessionEnd', { cwd: own.path })).toMatchObject(QUIET);

  expect(await states()).toEqual(['worktree-own idle']);
  for (const barrier of [shell, server]) barrier.open();
});

test.each(['delivered', 'continued from the checkout'])(
  "an exit keeps the branch that a subagent's work is meant for, once that was %s",
  async (fate) => {
    const { repo, fire, create } = await makeProject();
    const [parent, provider] = [await create('x'), new WorktreeProvider()];
    const path = (await fire('WorktreeCreate', { name: 'agent-1', cwd: parent.path })).stdout.trimEnd();
    inside({ path }).write({ 'new.txt': 'new' });
    await fire('SubagentStop', { cwd: path, agent_id: '1' });
    if (fate === 'delivered') await provider.finalize(path);
    else await (await startRun(repo, { branch: 'worktree-agent-1' })).release();

    await fire('SessionEnd', { cwd: parent.path });

    expect((await provider.land('worktree-agent-1', { repo: repo.path })).skipped).toEqual([]);
    expect(repo.changed('main', 'worktree-x')).toEqual(['new.txt']);
  },
);

test('an exit keeps a worktree that another run has adopted and released', async () => {
  const { fire, create, states } = await makeProject();
  const { path } = await create('agent-1');
  await fire('SubagentStop', { cwd: path, agent_id: '1' });
  await (await new WorktreeProvider().adopt(path)).release();

  await fire('SessionEnd');

  expect(await states()).toEqual(['worktree-agent-1 idle']);
});

test('a repeated create gives the shell its variables, if the first was cut off before that', async () => {
  const { fire, create } = await makeProject('env: { WHO: run }');
  const [{ path: cwd }, CLAUDE_ENV_FILE] = [await create('x'), freshPath()];
  await fire('SessionStart', { cwd }, { CLAUDE_ENV_FILE });
  const read = async () => (await start('sh', ['-c', '. "$0"; echo "$WHO"', CLAUDE_ENV_FILE], { cwd }).done).stdout;
  rmSync(`${testHome().coppiceHome}/claude`, { recursive: true });
  expect(await read()).toBe('\n');

  await create('x');

  expect(await read()).toBe('run\n');
});

test('no worktree is made beside a rival hook that was added after install', async () => {
  const { repo, fire } = await makeProject();
  const hooks = { WorktreeRemove: [{ hooks: [{ type: 'command', command: './remove.sh' }] }] };
  repo.write({ '.claude/settings.json': JSON.stringify({ hooks }) });

  expect(await fire('WorktreeCreate', { name: 'x' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('another WorktreeRemove hook (./remove.sh)'),
  });
  expect(repo.worktrees()).toEqual([]);
});

test.skipIf(!HAS_PID_NAMESPACES)('an agent keeps its worktree when the machine gets another name', async () => {
  const { repo, states } = await makeProject();
  const script = `hook() { echo "{\\"hook_event_name\\": $1}" | CLAUDE_PID=$$ "$0" "$BIN" __claude-hook; }
    hook '"WorktreeCreate", "name": "x"'; hostname on-another-network; hook '"SessionEnd"'`;

  const ended = await start('unshare', [...UNSHARE, '-u', 'sh', '-ec', script, process.execPath], {
    cwd: repo.path,
    env: { BIN },
  }).done;

  expect([ended.status, ended.stderr, await states()]).toEqual([0, '', []]);
});

test("a second agent that is started in the first one's folder is told so", async () => {
  const { fire, create } = await makeProject();
  const { path: cwd } = await create('x');

  const { stdout } = await fire('SessionStart', { cwd }, { CLAUDE_PID: String(process.ppid) });

  expect(JSON.parse(stdout).systemMessage).toContain(`another agent (PID ${process.pid}) holds worktree-x`);
});

test.skipIf(!HAS_PID_NAMESPACES)('an agent with the same PID in another container is another agent', async () => {
  const { repo, states } = await makeProject();
  const inContainer = async (...events) => {
    const script = 'bin=$1; shift; for event; do echo "$event" | CLAUDE_PID=1 "$0" "$bin" __claude-hook; done';
    const words = [process.execPath, BIN, ...events.map((event) => JSON.stringify(event))];
    const barrier = new Barrier();
    const { done } = start('unshare', [...UNSHARE, 'sh', '-c', `${script}; ${barrier.script}`, ...words], {
      cwd: repo.path,
    });
    await barrier.reached();
    return { barrier, done };
  };
  const create = (name: string) => ({ hook_event_name: 'WorktreeCreate', name });

  const first = await inContainer(create('x'));
  const second = await inContainer(create('x'), create('y'), { hook_event_name: 'SessionEnd' });

  expect(await states()).toEqual(['worktree-x held']);
  expect(readdirSync(`${testHome().coppiceHome}/claude`)).toHaveLength(1);
  for (const { barrier } of [first, second]) barrier.open();
  expect([(await first.done).stderr, (await second.done).stderr]).toEqual(['', expect.stringContaining('is held by')]);
});

test("a session that goes on in the user's checkout is told so, after a resume or a fork", async () => {
  const { repo, fire } = await makeProject();
  const entered = { worktreeName: 'x', worktreePath: freshPath(), originalCwd: repo.path, hookBased: true };
  const barrier = new Barrier();
  const agent = start('sh', ['-c', `(${barrier.script}); true`, 'claude', '--resume', 'id', '--fork-session']);
  await barrier.reached();

  const answers = [
    await fire('SessionStart', { source: 'resume', transcript_path: writeTranscript(entered, null) }),
    await fire(
      'SessionStart',
      { source: 'fork', transcript_path: writeTranscript(entered).replace('id.jsonl', 'fork.jsonl') },
      { CLAUDE_PID: String(agent.pid) },
    ),
  ];

  for (const { stdout } of answers)
    expect(JSON.parse(stdout).systemMessage).toContain(`in the worktree x, and now works in ${repo.path} itself`);
  expect(repo.worktrees()).toEqual([]);
  barrier.open();
});

test('a worktree that was delivered from another terminal is there again for the next prompt', async () => {
  const { repo, fire, create, states } = await makeProject();
  const worktree = (await create('x')).write({ 'new.txt': 'new' });
  const provider = new WorktreeProvider();
  const [{ runId }] = await provider.list({ repo: repo.path });
  await provider.finalize('worktree-x', { repo: repo.path, runId });
  const entered = { worktreeName: 'x', worktreePath: worktree.path, originalCwd: repo.path, hookBased: true };

  await fire('UserPromptSubmit', { cwd: worktree.path, transcript_path: writeTranscript(entered) });

  expect([await states(), worktree.read('new.txt')]).toEqual([['worktree-x held'], 'new']);
});
