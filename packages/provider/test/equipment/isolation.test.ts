// Three failures from real agent projects. Each is shown to happen, and then to be gone.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  Barrier,
  BIN,
  coppice,
  coppiceJson,
  findProgram,
  freshPath,
  makeRepo,
  onCleanup,
  PROJECT,
  start,
  startRun,
  testHome,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';
import { claimPortRange, plantCanary } from '../../../../fixtures/runtime.ts';

/** The three ways to start a run's program. Each returns its stdout. */
const WAYS = {
  'coppice run': async (repo, branch, words) => (await coppice(repo, 'run', '-b', branch, '--', ...words)).stdout,
  'worktree.exec()': async (repo, branch, [file, ...args]) =>
    (await (await startRun(repo, { branch })).exec(file, args, { reject: false })).stdout,
  'worktree.env': async (repo, branch, [file, ...args]) => {
    const { cwd, env } = await startRun(repo, { branch });
    return (await start(file, args, { cwd, env }).done).stdout;
  },
};

async function runTwoSuites(way, repo, prefix, usualPort) {
  const barrier = new Barrier();
  const suite = [process.execPath, join(PROJECT, 'fixtures/agents/suite.mjs')];
  const first = WAYS[way](repo, `${prefix}-1`, [...suite, 'first', String(usualPort), barrier.script]);
  await barrier.reached();
  const second = await WAYS[way](repo, `${prefix}-2`, [...suite, 'second', String(usualPort), 'true']);
  barrier.open();
  return [await first, second];
}

test.each(Object.keys(WAYS))('two suites share neither a port nor a folder in the home: %s', async (way) => {
  const { from, to } = await claimPortRange(3);
  const repo = makeRepo();
  repo.write({
    '.coppice.yaml': `ports: [PORT]\nprivateHome: true\nportRange: { from: ${from + 10}, to: ${to} }\n`,
  });
  expect(await runTwoSuites(way, repo, 'apart', from)).toEqual(['', '']);
  expect(existsSync(join(testHome().home, '.tool'))).toBe(false);

  repo.write({ '.coppice.yaml': null });
  expect(await runTwoSuites(way, repo, 'shared', from)).toEqual(['state overwritten\n', 'port taken\n']);
});

test.each(Object.keys(WAYS))('tests do not reach a real program on PATH, at any depth: %s', async (way) => {
  const canary = plantCanary('agent-cli');
  const deep = `require('child_process').spawnSync('agent-cli', ['login'])`;
  const suite = ['sh', '-c', 'sh -c "env agent-cli status"; echo $?; "$0" -e "$1"', process.execPath, deep];
  const repo = makeRepo().write({ '.coppice.yaml': 'deny: [agent-cli]\n' });
  expect(await WAYS[way](repo, 'guarded', suite)).toBe('126\n');
  expect(canary.calls()).toEqual([]);

  repo.write({ '.coppice.yaml': null });
  expect(await WAYS[way](repo, 'unguarded', suite)).toBe('0\n');
  expect(canary.calls()).toEqual(['status', 'login']);
});

test.skipIf(!findProgram('tmux'))('four panes are told apart after their agents redraw the screen', async () => {
  const repo = makeRepo();
  const server = ['-f', '/dev/null', '-S', freshPath('tmux')];
  const tmux = (...args) => execFileSync('tmux', [...server, ...args], { encoding: 'utf8' }).trimEnd();
  onCleanup(() => spawnSync('tmux', [...server, 'kill-server']));
  const barrier = new Barrier();
  const redraw = String.raw`printf '\033[H\033[2J\033[3J\033]2;agent\007'`;
  const agent = writeScript(freshPath('agent'), `echo "MARKER $COPPICE_RUN_ID"; ${redraw}; ${barrier.script}`);
  tmux('start-server', ';', 'set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-x200', '-y200', 'cat');
  const panes = ['a', 'b', 'c', 'd'].map((branch) => {
    const command = [process.execPath, BIN, 'run', '--branch', branch, '--', agent];
    return { branch, pane: tmux('split-window', '-d', '-l20', '-PF', '#{pane_id}', '-c', repo.path, ...command) };
  });
  const show = (format) => panes.map(({ pane }) => tmux('display-message', '-p', '-t', pane, format));
  await barrier.reached(4);
  await until(() => show('#{pane_title}').every((title) => title === 'agent'));

  for (const { pane } of panes) expect(tmux('capture-pane', '-p', '-S', '-', '-t', pane)).not.toContain('MARKER');
  const { worktrees } = (await coppiceJson(repo, 'list')).json;
  const listed = panes.map(({ branch }) => worktrees.find((worktree) => worktree.branch === branch));
  expect(listed).toMatchObject(panes);
  expect(show('#{@coppice_run}')).toEqual(listed.map(({ runId }) => runId));
  expect((await coppice(repo, 'list')).stdout).toMatch(new RegExp(`^c .* ${panes[2].pane}\\b`, 'm'));

  barrier.open();
  await until(() => show('#{pane_dead}').every((dead) => dead === '1'));
  expect(show('#{@coppice_run}')).toEqual(['', '', '', '']);
});
