// On a terminal a run shares its process group with others, and none of those is the run's to end.
import { existsSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  abandonRun,
  Barrier,
  BIN,
  coppice,
  findProgram,
  freshPath,
  isAlive,
  killAll,
  makeRepo,
  openTerminal,
  start,
  startLiveRun,
  startRun,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';
import { COPPICE, detached } from '../../../../fixtures/runtime.ts';

/** A program that stands still until the test is over. */
function server(name = 'server', first = 'true') {
  const barrier = new Barrier();
  const path = writeScript(freshPath(name), `${first}; ${barrier.script}`);
  return { path, barrier, pid: async () => (await barrier.reached())[0] };
}

test("a run's processes are ended, however they left it, and no others", async () => {
  const repo = makeRepo();
  const [run, sibling] = [await startRun(repo), await startRun(repo, { branch: 'sibling' })];
  const [inGroup, daemon, itsChild, engines, running, siblings, users] = Array.from({ length: 7 }, () => server());
  await run.exec('sh', ['-c', `env -i PATH="$PATH" '${inGroup.path}' & ${detached(`exec '${daemon.path}'`)}`]);
  await run.exec('sh', ['-c', detached(`env -i PATH="$PATH" '${itsChild.path}'; true`)]);
  start(engines.path, [], { env: run.env });
  const command = run.exec(running.path, [], { reject: false });
  start(siblings.path, [], { env: sibling.env });
  start(users.path, [], { cwd: run.path });
  const pids = await Promise.all(
    [inGroup, daemon, itsChild, engines, running, siblings, users].map(({ pid }) => pid()),
  );

  expect((await run.finalize()).warnings).toEqual([]);
  expect(pids.map(isAlive)).toEqual([false, false, false, false, false, true, true]);
  expect((await command).signal).toBe('SIGTERM');
});

test('what a server writes as it shuts down is delivered, and one that will not end is killed', async () => {
  const run = await startRun(makeRepo());
  const servers = [server('polite', `trap 'echo bye > last.txt; exit' TERM`), server('deaf', `trap '' TERM`)];
  for (const { path } of servers) start(path, [], { cwd: run.path, env: run.env });
  const pids = await Promise.all(servers.map(({ pid }) => pid()));
  process.kill(pids[0], 'SIGSTOP');
  expect((await run.finalize()).files).toEqual([{ path: 'last.txt', status: 'added' }]);
  expect(pids.map(isAlive)).toEqual([false, false]);
});

test('an editor that was opened from the run stays, with all that it started', async () => {
  const run = await startRun(makeRepo({ '.coppice.yaml': 'keepProcesses: [a-rather-long-editor-name]\n' }));
  const [editor, own, plugin, other] = [server('code'), server('a-rather-long-editor-name'), server(), server()];
  const withPlugin = server('nvim', `'${plugin.path}' & true`);
  await run.exec('sh', ['-c', [editor, own, withPlugin, other].map(({ path }) => `'${path}' &`).join(' ')]);
  const pids = await Promise.all([editor, own, withPlugin, plugin, other].map(({ pid }) => pid()));
  await run.finalize();
  expect(pids.map(isAlive)).toEqual([true, true, true, true, false]);
});

test.skipIf(!findProgram('tmux'))('a tmux server that was opened from the run stays, with its panes', async () => {
  const pane = server();
  const run = await startRun(makeRepo());
  await run.exec('tmux', ['-f', '/dev/null', '-S', freshPath('tmux'), 'new-session', '-d', pane.path]);
  const pid = await pane.pid();
  await run.finalize();
  expect(isAlive(pid)).toBe(true);
});

test.skipIf(!findProgram('tmux'))('on a terminal, what the command left in the background is ended', async () => {
  const [marked, cleared, command] = [server(), server(), server()];
  const script = `trap '' HUP; '${marked.path}' & env -i PATH="$PATH" '${cleared.path}' & '${command.path}'`;
  const terminal = openTerminal(makeRepo(), [process.execPath, BIN, 'run', '--', 'sh', '-c', script]);
  const pids = [await marked.pid(), await cleared.pid()];
  command.barrier.open();
  await terminal.shows(/changed nothing/);
  expect(pids.map(isAlive)).toEqual([false, false]);
});

test('a run that is ended from another process has its processes ended first', async () => {
  const repo = makeRepo();
  const [daemon, inGroup] = [server(), server()];
  const script = `${detached(`exec '${daemon.path}'`)}; env -i PATH="$PATH" '${inGroup.path}' & true`;
  const { pid, commandPid } = await startLiveRun(repo, 'work', script);
  const pids = [commandPid, await daemon.pid(), await inGroup.pid()];
  await killAll(pid);
  const provider = new WorktreeProvider();
  await provider.finalize('work', { repo: repo.path, runId: (await provider.get('work', { repo: repo.path })).runId });
  expect(pids.map(isAlive)).toEqual([false, false, false]);
});

test('the servers of an abandoned run are ended before another run adopts its worktree', async () => {
  const repo = makeRepo();
  const daemon = server();
  await abandonRun(repo, 'work', detached(`exec '${daemon.path}'`));
  const pid = await daemon.pid();
  expect((await startRun(repo)).adopted).toBe(true);
  expect(isAlive(pid)).toBe(false);
});

test('a run can finalize itself, and the script and the pipe that asked go on', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const [daemon, afterwards] = [server(), server()];
  await run.exec('sh', ['-c', `'${daemon.path}' &`]);
  const pid = await daemon.pid();
  const [outcome, done] = [freshPath('outcome'), freshPath('done')];
  const finalize = `${COPPICE} finalize work --json --run-id $COPPICE_RUN_ID`;
  const reader = process.platform === 'linux' ? '| cat' : '';
  const script = `: > new; ${finalize} ${reader} > '${outcome}' && test -s '${outcome}' && '${afterwards.path}'; : > '${done}'`;

  const command = run.exec('sh', ['-c', script]).catch((error) => error);
  await afterwards.pid();
  await until(() => run.signal.aborted);
  afterwards.barrier.open();

  expect((await command).code).toBe('LEASE_LOST');
  expect([existsSync(done), isAlive(pid)]).toEqual([true, false]);
  expect(repo.changed('main', 'work')).toEqual(['new']);
});

test('--keep ends the processes too, since they hold ports that are given back', async () => {
  const daemon = server();
  const wait = `until test -s '${daemon.barrier.path}.arrived'; do sleep 0.05; done`;
  await coppice(makeRepo(), 'run', '--keep', '--', 'sh', '-c', `${detached(`exec '${daemon.path}'`)}; ${wait}`);
  expect(isAlive(await daemon.pid())).toBe(false);
});

test.skipIf(!findProgram('tmux'))('what the rest of a pipeline starts during a run outlives it', async () => {
  const barriers = Array.from({ length: 4 }, () => new Barrier());
  const [command, child, cleared, orphan] = barriers.map(({ script }) => writeScript(freshPath('program'), script));
  const reader = `read line; ('${orphan}' &); env -i PATH="$PATH" '${cleared}' & '${child}'`;
  const script = `set -m; ${COPPICE} run -- sh -c "echo go; '${command}'" | { ${reader} </dev/null; }`;
  const terminal = openTerminal(makeRepo(), ['sh', writeScript(freshPath('pipeline'), script)]);
  const [, ...pids] = (await Promise.all(barriers.map((barrier) => barrier.reached()))).flat();

  barriers[0].open();
  await terminal.shows(/changed nothing/);
  expect(pids.map(isAlive)).toEqual([true, true, true]);
});
