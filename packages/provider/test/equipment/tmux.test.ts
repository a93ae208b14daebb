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
} from '../../../../fixtures/index.ts';
import { COPPICE } from '../../../../fixtures/runtime.ts';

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
