import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useArchon, workflow } from '../../../../fixtures/archon.ts';
import { beforeGit } from '../../../../fixtures/git-wrapper.ts';
import {
  Barrier,
  BIN,
  BUN,
  coppice,
  coppiceJson,
  findLitter,
  findProgram,
  isAlive,
  killAll,
  makeRepo,
  openTerminal,
  start,
  startCoppice,
  startRun,
  testHome,
  until,
} from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { HAS_SANDBOX } from '../../../../fixtures/sandbox.ts';
import { provider } from '../../../../fixtures/worktrees.ts';

const MIB = 1024 * 1024;

async function inBackground(repo, branch, script, ...flags) {
  const started = await coppiceJson(repo, 'run', '--background', '-b', branch, ...flags, '--', 'sh', '-c', script);
  expect(started).toMatchObject({ status: 0, json: { branch } });
  return started.json;
}

function listLogFiles() {
  const top = join(testHome().coppiceHome, 'logs');
  return readdirSync(top, { recursive: true })
    .map((name) => join(top, name))
    .filter((path) => statSync(path).isFile());
}

test('runs return at once and deliver by themselves, and wait exits as run would have', async () => {
  const repo = makeRepo();
  const barrier = new Barrier();
  const talk = 'echo out; echo err > /dev/stderr; cat';
  const good = await inBackground(repo, 'good', `${talk}; ${barrier.script}; echo g > g.txt`, '-m', 'By the flag');
  await inBackground(repo, 'bad', `${barrier.script}; touch b.txt; seq 200000 && exit 3`);
  await barrier.reached(2);

  const following = startCoppice(repo, ['logs', '--follow', 'good']);
  const waiting = startCoppice(repo, ['wait', 'good', 'bad']);
  await until(() => following.output.stdout.endsWith('\nout\nerr\n'));
  expect(await provider().logs('good', { repo: repo.path })).toMatchObject({ running: true, runId: good.runId });
  const lastLines = async () => (await provider().status({ repo: repo.path })).runs.map(({ lastLine }) => lastLine);
  await expect.poll(lastLines).toEqual(['err', null]);
  expect((await coppice(repo, 'run', '-b', 'good', '--', 'true')).stderr).toContain('`coppice stop good`');
  barrier.open();

  expect(await waiting.done).toMatchObject({ status: 3, stderr: expect.stringMatching(/delivered good.*status 3/s) });
  expect(await following.done).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\nout\nerr\n.*delivered good/s),
  });
  expect([repo.show('good', 'g.txt'), repo.git('log', '-1', '--format=%s', 'good')]).toEqual(['g\n', 'By the flag']);
  expect(await provider().wait('good', { repo: repo.path })).toMatchObject({
    exitCode: 0,
    runs: [{ runId: good.runId, outcome: { commit: repo.rev('good') }, error: null }],
  });
  expect((await coppice(repo, 'status')).stdout).toMatch(/Last output:(?=.* {2}good: err\n)(?=.* {2}bad: 200000\n)/s);
  await until(() => !isAlive(good.pid));
  expect(listLogFiles().map((file) => statSync(join(file, '..')).mode & 0o777)).toEqual(Array(4).fill(0o700));
});

test.skipIf(!findProgram('tmux'))('a run outlives its terminal, and its log cannot control one', async () => {
  const repo = makeRepo();
  const barrier = new Barrier();
  const script = `printf '\\033[31mred\\033]0;title\\007 a\\bb\\n'; ${barrier.script}; touch done.txt`;
  const words = [process.execPath, BIN, 'run', '--background', '-b', 'work', '--', 'sh', '-c', script];
  const terminal = openTerminal(repo, ['sh', '-c', '"$@"; echo "returned $$"; read line', 'sh', ...words]);
  const [, shell] = await terminal.shows(/returned (\d+)/);
  expect(await provider().list({ repo: repo.path })).toMatchObject([{ pane: null }]);
  process.kill(-Number(shell), 'SIGHUP');
  await until(() => !isAlive(Number(shell)));
  barrier.open();

  expect((await coppice(repo, 'wait', 'work')).status).toBe(0);
  expect(repo.filesAt('work')).toContain('done.txt');
  await openTerminal(repo, [process.execPath, BIN, 'logs', 'work']).shows(/^red a\\x08b$/m);
});

test('a start that fails or is interrupted has its usual status, and leaves only its log', async () => {
  const barrier = new Barrier();
  const repo = makeRepo({ '.coppice.yaml': JSON.stringify({ setup: `echo setting up; ${barrier.script}` }) });
  const interrupted = startCoppice(repo, ['run', '--background', '--', 'true']);
  await barrier.reached();
  await until(() => interrupted.output.stderr.includes('  setting up'));
  interrupted.child.kill('SIGINT');
  expect((await interrupted.done).status).toBe(130);

  const orphaned = startCoppice(repo, ['run', '--background', '-b', 'early', '--', 'true']);
  await until(() => orphaned.output.stderr.includes('  setting up'));
  orphaned.child.kill('SIGKILL');
  await expect.poll(() => provider().logs('early', { repo: repo.path }).catch(String)).toMatchObject({ running: true });
  expect(await coppice(repo, 'stop', 'early')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('cancelled'),
  });
  expect((await provider().wait('early', { repo: repo.path })).runs[0].error.code).toBe('CANCELLED');
  barrier.open();

  const missing = await coppiceJson(repo, 'run', '--background', '--', 'no-such-program');
  expect(missing).toMatchObject({ status: 127, json: { error: { code: 'COMMAND_NOT_FOUND' } } });
  expect(await coppice(repo, 'run', '--background')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs a command'),
  });
  expect(findLitter(repo)).toEqual([]);

  const held = await startRun(repo);
  const refused = await coppiceJson(repo, 'run', '--background', '-b', 'work', '--', 'true');
  expect(refused).toMatchObject({ status: 75, json: { error: { holder: { runId: held.runId } } } });
  for (const method of ['logs', 'wait'])
    await expect(provider()[method]('work', { repo: repo.path })).rejects.toMatchObject({ code: 'NO_BACKGROUND_RUN' });
  await expect(provider().stop('work', { repo: repo.path })).rejects.toMatchObject({ code: 'WORKTREE_HELD' });
});

test.for([
  ['plainly', []],
  ['in a sandbox', ['--sandbox']],
])('stop lets the command end by itself, and the run delivers, %s', async ([, flags], { skip }) => {
  skip(flags.length > 0 && !HAS_SANDBOX);
  const repo = makeRepo();
  const script = 'trap "echo last > last.txt; exit 7" TERM; echo ready > /dev/stderr; while :; do sleep 0.05; done';
  await inBackground(repo, 'work', script, ...flags);
  await until(async () => (await provider().logs('work', { repo: repo.path })).output.includes('ready'));

  expect(await coppice(repo, 'stop', 'work')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('delivered'),
  });
  expect(repo.show('work', 'last.txt')).toBe('last\n');
  expect((await provider().stop('work', { repo: repo.path })).outcome.commit).toBe(repo.rev('work'));
  expect((await provider().wait('work', { repo: repo.path })).exitCode).toBe(7);
});

test('stop ends a command that ignores SIGTERM, and honours --keep', async () => {
  const repo = makeRepo();
  const barrier = new Barrier();
  const { path } = await inBackground(repo, 'work', `trap "" TERM; touch kept.txt; ${barrier.script}`, '--keep');
  const [command] = await barrier.reached();

  expect(await provider().stop('work', { repo: repo.path })).toMatchObject({ outcome: null, released: { path } });
  expect([isAlive(command), readdirSync(path)]).toEqual([false, expect.arrayContaining(['kept.txt'])]);
  expect((await provider().wait('work', { repo: repo.path })).exitCode).toBe(137);

  await provider().finalize('work', { repo: repo.path });
  const outcome = { commit: repo.rev('work') };
  expect(await provider().stop('work', { repo: repo.path })).toMatchObject({ outcome, released: null });
});

test('a run pushes by itself, and stop during the push waits for it', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const barrier = new Barrier();
  beforeGit('push', barrier.script);
  await inBackground(repo, 'work', 'touch work.txt', '--push');
  await barrier.reached();
  const { outcome } = await provider().stop('work', { repo: repo.path, onProgress: () => barrier.open() });
  expect([outcome.pushedTo, origin.bare.rev('work')]).toEqual(['origin', repo.rev('work')]);
});

test("when the run's process is killed, stop still delivers, and wait says what happened", async () => {
  const repo = makeRepo();
  const barrier = new Barrier();
  const { pid } = await inBackground(repo, 'work', `touch work.txt; ${barrier.script}`);
  const [command] = await barrier.reached();
  await killAll(pid);

  expect((await provider().stop('work', { repo: repo.path })).outcome.files).toEqual([
    { path: 'work.txt', status: 'added' },
  ]);
  expect(isAlive(command)).toBe(false);
  expect(await coppiceJson(repo, 'wait', 'work')).toMatchObject({
    status: 1,
    json: { runs: [{ error: { code: 'RUN_KILLED' } }] },
  });
});

test('a start that fails in a kept worktree is what wait reports, and stop delivers the kept work', async () => {
  const repo = makeRepo();
  await inBackground(repo, 'work', 'touch kept.txt', '--keep');
  await provider().wait('work', { repo: repo.path });
  await coppice(repo, 'run', '--background', '-b', 'work', '--', 'no-such-program');

  expect((await provider().wait('work', { repo: repo.path })).exitCode).toBe(127);
  await provider().stop('work', { repo: repo.path });
  expect(repo.filesAt('work')).toContain('kept.txt');
});

test('a flood can be followed until Ctrl-C, and a run whose log was deleted begins another', async () => {
  const repo = makeRepo();
  const barrier = new Barrier();
  await inBackground(repo, 'work', `seq 500000; ${barrier.script}; while echo more; do sleep 0.05; done`);
  await barrier.reached();
  const interrupt = new AbortController();
  let chunks = 0;
  const onOutput = () => void (chunks++ === 0 && setImmediate(() => interrupt.abort()));
  const flooded = provider().logs('work', { repo: repo.path, follow: true, onOutput, signal: interrupt.signal });
  await expect(flooded).rejects.toMatchObject({ code: 'CANCELLED' });
  expect(chunks).toBe(1);

  const following = startCoppice(repo, ['logs', '--follow', 'work']);
  await until(() => following.output.stdout.endsWith('500000\n'));
  const logs = join(testHome().coppiceHome, 'logs');
  rmSync(logs, { recursive: true, maxRetries: 3 });
  barrier.open();
  await until(() => existsSync(logs) && listLogFiles().some((file) => file.endsWith('.json')));
  expect((await coppice(repo, 'stop', 'work')).status).toBe(0);
  expect((await following.done).stdout).toContain('asked to stop');
  expect(statSync(logs).mode & 0o777).toBe(0o700);
});

test('a background run inside another says that it ends with that one, and still delivers', async () => {
  const repo = makeRepo();
  const script = `"$@" -- sh -c 'touch inner.txt "$0/began"; sleep 600' "$TMPDIR"; until [ -e "$TMPDIR/began" ]; do sleep 0.05; done`;
  const inner = [process.execPath, BIN, 'run', '--background', '-b', 'inner'];
  const { stderr } = await coppice(repo, 'run', '--', 'sh', '-c', script, 'sh', ...inner);

  expect(stderr).toContain('but no longer than run');
  await provider().stop('inner', { repo: repo.path });
  expect(repo.filesAt('inner')).toContain('inner.txt');
});

test.skipIf(spawnSync('unshare', ['-rm', 'true']).status !== 0)(
  'a run whose log fills the disk still says how it ended',
  async () => {
    const repo = makeRepo();
    const logs = join(testHome().coppiceHome, 'logs');
    mkdirSync(logs, { recursive: true });
    const script =
      'mount -t tmpfs -o size=1m none "$0"; "$@" run --background -b work -- seq 500000; "$@" wait work; "$@" logs work';
    const args = ['-rm', 'sh', '-ec', script, logs, process.execPath, BIN];
    const { status, stdout } = await start('unshare', args, { cwd: repo.path }).done;

    expect([status, stdout.slice(-200)]).toEqual([0, expect.stringContaining('some output may be missing')]);
  },
);

test('a delivery that fails is reported by wait, and stop tries it again', async () => {
  const repo = makeRepo();
  const { path } = await inBackground(repo, 'work', 'touch work.txt; git init -q inner; touch inner/file');
  const { runs, exitCode } = await provider().wait('work', { repo: repo.path });
  expect([exitCode, runs[0].error]).toMatchObject([1, { code: 'FINALIZE_FAILED', preservedPath: path }]);
  expect((await coppice(repo, 'logs', 'work')).stdout).toContain(runs[0].error.hint);

  await start('rm', ['-rf', join(path, 'inner')]).done;
  expect((await provider().stop('work', { repo: repo.path })).outcome.commit).toBe(repo.rev('work'));
});

test('a log keeps the end of a flood within its bound, and goes with prune once its run has ended', async () => {
  const repo = makeRepo();
  const barrier = new Barrier();
  await start(BUN, [BIN, 'run', '--background', '-b', 'flood', '--', 'seq', '4000000'], { cwd: repo.path }).done;
  await inBackground(repo, 'live', barrier.script);
  const { output, truncated } = await provider().logs('flood', { repo: repo.path, follow: true });

  const numbers = output
    .slice(output.indexOf('\n') + 1, output.indexOf('coppice:'))
    .trimEnd()
    .split('\n');
  expect([truncated, numbers.at(-1), Number(numbers[0])]).toEqual([true, '4000000', 4_000_001 - numbers.length]);
  expect(output.length).toBeGreaterThan(8 * MIB);
  expect(listLogFiles().reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(16 * MIB);
  const head = await start('sh', ['-c', '"$0" "$1" logs flood | head -c 1', process.execPath, BIN], { cwd: repo.path })
    .done;
  expect(head.stderr).toBe('');
  const unwritable = start('sh', ['-c', '"$0" "$1" logs flood 1< /dev/null', process.execPath, BIN], {
    cwd: repo.path,
  });
  expect((await unwritable.done).status).toBe(1);

  const prune = async (options) =>
    (await provider().prune({ repo: repo.path, ...options })).removed.filter(({ kind }) => kind === 'log');
  expect(await prune({})).toEqual([]);
  expect(await prune({ olderThan: 0 })).toMatchObject([{ branch: 'flood' }]);
  barrier.open();
  expect((await provider().wait('live', { repo: repo.path })).exitCode).toBe(0);
});

test("a later run in the foreground is not mistaken for the branch's background run", async () => {
  const repo = makeRepo();
  const first = await inBackground(repo, 'work', 'echo first | tee first.txt');
  await provider().wait('work', { repo: repo.path });
  const second = await startRun(repo, { detach: true });
  second.tree.write({ 'second.txt': '' });

  await expect(provider().wait('work', { repo: repo.path })).rejects.toMatchObject({ code: 'NO_BACKGROUND_RUN' });
  expect((await provider().logs('work', { repo: repo.path })).warnings).toEqual([expect.stringContaining(first.runId)]);
  expect(await provider().stop('work', { repo: repo.path })).toMatchObject({ runId: second.runId });
  expect(repo.filesAt('work')).toContain('second.txt');
});

test('an Archon workflow runs in the background, also under Bun', async () => {
  useArchon();
  const repo = makeRepo(workflow('job', ['echo job > job.txt']));
  const args = [BIN, 'archon', 'workflow', 'run', 'job', '--branch', 'job', '--background', '--json'];
  const { stdout } = await start(BUN, args, { cwd: repo.path }).done;

  expect(JSON.parse(stdout)).toMatchObject({ branch: 'job', pid: expect.any(Number) });
  expect((await start(BUN, [BIN, 'wait', 'job'], { cwd: repo.path }).done).status).toBe(0);
  expect(repo.show('job', 'job.txt')).toBe('job\n');
});
