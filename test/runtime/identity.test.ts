import { execFileSync, spawnSync } from 'node:child_process';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  coppice,
  coppiceJson,
  findProgram,
  freshPath,
  killAll,
  makeRepo,
  onCleanup,
  startLiveRun,
  startRun,
} from '../../fixtures/index.ts';
import { COPPICE } from '../../fixtures/runtime.ts';

test('whoami answers from a nested repository, after git clean and with no variable at all', async () => {
  const repo = makeRepo();
  const run = await startRun(repo, { ports: ['PORT'], task: 'issue-7' });
  const script = `git clean -qffdx; git init -q src/nested; cd src/nested; env -i ${COPPICE} whoami --json`;
  const { env } = run;
  const base = Number(env.PORT);
  expect(JSON.parse((await run.exec('sh', ['-ec', script])).stdout)).toEqual({
    runId: run.runId,
    branch: 'work',
    path: run.path,
    repo: repo.path,
    state: 'held',
    holder: expect.objectContaining({ pid: process.pid }),
    task: 'issue-7',
    stateDir: env.COPPICE_STATE_DIR,
    taskDir: env.COPPICE_TASK_DIR,
    tmpDir: env.TMPDIR,
    ports: { base, count: 10, named: { PORT: base } },
    pane: null,
  });
});

test('whoami trusts the folder over the variables, and falls back on them outside any worktree', async () => {
  const repo = makeRepo();
  const [one, other] = [await startRun(repo), await startRun(repo, { branch: 'other' })];
  const askIn = async (cwd) => (await one.exec('sh', ['-c', `${COPPICE} whoami`], { cwd })).stdout;
  expect(await askIn(other.path)).toMatch(new RegExp(`^run +${other.runId}\nbranch +other\n`));
  expect(await askIn(one.env.TMPDIR)).toContain(one.runId);

  await other.release();
  expect(await new WorktreeProvider().whoami({ repo: other.path })).toMatchObject({ state: 'idle', ports: null });
  expect(await coppiceJson(repo, 'whoami')).toMatchObject({ status: 1, json: { error: { code: 'NOT_A_WORKTREE' } } });
});

/** Makes this test's processes believe that they run in the one pane of a private server. Returns a reader of its tag. */
function enterPane() {
  const server = ['-f', '/dev/null', '-S', freshPath('tmux')];
  const tmux = (...args) => execFileSync('tmux', [...server, ...args], { encoding: 'utf8' }).trim();
  onCleanup(() => spawnSync('tmux', [...server, 'kill-server']));
  process.env.TMUX_PANE = tmux('new-session', '-dPF', '#{pane_id}', 'cat');
  process.env.TMUX = tmux('display-message', '-p', '#{socket_path},#{pid},0');
  return () => tmux('display-message', '-p', '#{@coppice_run}');
}

test.skipIf(!findProgram('tmux'))("a run inside a run gives the pane's tag back", async () => {
  const readTag = enterPane();
  const tag = 'tmux show-options -pv @coppice_run';
  const inner = `${COPPICE} run -- sh -ec 'test "$(${tag})" = $COPPICE_RUN_ID'`;
  const ended = await coppice(makeRepo(), 'run', '--', 'sh', '-ec', `${inner}; test "$(${tag})" = $COPPICE_RUN_ID`);
  expect(ended.status).toBe(0);
  expect(readTag()).toBe('');
});

test.skipIf(!findProgram('tmux'))('the tag of a killed run is cleared when its worktree is ended', async () => {
  const readTag = enterPane();
  const repo = makeRepo();
  const { pid, commandPid } = await startLiveRun(repo, 'work');
  await killAll(pid, commandPid);
  expect(await new WorktreeProvider().list({ repo: repo.path })).toMatchObject([{ runId: readTag(), pane: null }]);
  await new WorktreeProvider().discard('work', { repo: repo.path });
  expect(readTag()).toBe('');
});

test('a tmux server that is gone does not stop a run', async () => {
  Object.assign(process.env, { TMUX: `${freshPath('gone')},1,0`, TMUX_PANE: '%0' });
  expect(await coppiceJson(makeRepo(), 'run', '--', 'true')).toMatchObject({ status: 0, json: { warnings: [] } });
});
