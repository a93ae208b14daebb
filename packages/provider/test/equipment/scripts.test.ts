import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  Barrier,
  coppice,
  coppiceJson,
  failureOf,
  findLitter,
  freshPath,
  isAlive,
  makeRepo,
  startCoppice,
  startRun,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';

const repoWith = (settings, files = {}) => makeRepo({ '.coppice.yaml': JSON.stringify(settings), ...files });

/** A repository whose setup and teardown write down each of their runs. */
function repoWithLog() {
  const log = freshPath('log');
  const repo = repoWith({
    setup: `echo setup >> '${log}'; : > "made-$COPPICE_RUN_ID"`,
    teardown: `echo teardown >> '${log}'`,
  });
  return { repo, steps: () => readFileSync(log, 'utf8').trim().split('\n') };
}

test('setup and teardown run in the worktree with its environment, and their output is seen as it comes', async () => {
  const barrier = new Barrier();
  const repo = repoWith(
    {
      ports: ['PORT'],
      copyFiles: ['.env'],
      setup: [`cat .env; ${barrier.script}`, ['printf', '\x1b[31m%s', '$literal; words']],
      teardown: 'echo "down $PORT $COPPICE_RUN_ID $PWD" >&2',
    },
    { '.gitignore': '.env\n' },
  ).write({ '.env': 'copied first\n' });

  const creating = startCoppice(repo, ['create', '--json', '--branch', 'work']);
  await until(() => creating.output.stderr.includes('  copied first\n'));
  barrier.open();
  const { stdout, stderr } = await creating.done;
  expect(stderr).toContain('\n  $literal; words\n');

  const { env, runId, path } = JSON.parse(stdout);
  repo.write({ '.coppice.yaml': 'teardown: echo changed since\n' });
  expect((await coppiceJson(repo, 'finalize', 'work')).stderr).toContain(`  down ${env.PORT} ${runId} ${path}\n`);
});

test('what setup makes is not delivered, and only what the run adds to it is kept in the trash', async () => {
  const setup = 'mkdir -p out/a node_modules; : > out/a/built; : > node_modules/x; : > generated; git init -q tool';
  const repo = repoWith({ setup }, { '.gitignore': 'out/\nnode_modules/\n' });
  expect(await (await startRun(repo)).finalize()).toMatchObject({ branch: null, trash: null, warnings: [] });

  const run = await startRun(repo);
  run.tree.write({ 'out/a/report.md': 'work', 'work.txt': '' });
  expect(await run.finalize()).toMatchObject({ files: [{ path: 'work.txt' }], trash: { files: ['out/a/report.md'] } });
});

test('what stays in a spare for the next setup is a cache, and does not go to the trash', async () => {
  const run = await startRun(repoWith({ pool: { keep: ['target/'] } }, { '.gitignore': 'target/\n' }));
  run.tree.write({ 'target/built': '' });
  expect(await run.finalize()).toMatchObject({ trash: null, warnings: [] });
});

test('a failed setup rolls the create back, with its processes, after a teardown', async () => {
  const [pidFile, tornDown, never] = [freshPath('pid'), freshPath('down'), freshPath('never')];
  const repo = repoWith({
    setup: [
      `sleep 600 & echo $! > '${pidFile}'\necho no database >&2\nsh -c 'exit 3'\n: > '${never}'`,
      `: > '${never}'`,
    ],
    teardown: `: > '${tornDown}'`,
  }).write({ dirty: '' });

  const { status, json } = await coppiceJson(repo, 'run', '--branch', 'work', '--', 'touch', never);

  expect(status).toBe(1);
  expect(json.error).toMatchObject({
    code: 'SETUP_FAILED',
    exitCode: 3,
    message: expect.stringMatching(/no database$/),
  });
  expect([never, tornDown].map(existsSync)).toEqual([false, true]);
  expect(isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
  expect(findLitter(repo)).toEqual([]);
});

test('a setup that cannot start, or is cancelled, leaves nothing', async () => {
  const missing = repoWith({ setup: [['no-such-program']] });
  expect(await failureOf(startRun(missing))).toMatchObject({ code: 'SETUP_FAILED', exitCode: 127 });

  const [barrier, cancel] = [new Barrier(), new AbortController()];
  const slow = repoWith({ setup: barrier.script });
  const failure = failureOf(startRun(slow, { signal: cancel.signal }));
  const [pid] = await barrier.reached();
  cancel.abort();
  expect([(await failure).code, isAlive(pid)]).toEqual(['CANCELLED', false]);
  expect([missing, slow].flatMap(findLitter)).toEqual([]);
});

test('a server that setup starts lives through the run, and teardown finds it alive', async () => {
  const barrier = new Barrier();
  const repo = repoWith({
    setup: `sh -c "${barrier.script.replaceAll('$$', '\\$$\\$$')}" & echo $! > "$COPPICE_STATE_DIR/pid"`,
    teardown: 'kill -0 "$(cat "$COPPICE_STATE_DIR/pid")"',
  });
  expect((await coppice(repo, 'create', '--branch', 'work')).status).toBe(0);
  const [pid] = await barrier.reached();
  expect((await new WorktreeProvider().finalize('work', { repo: repo.path })).warnings).toEqual([]);
  expect(isAlive(pid)).toBe(false);
});

test('a failed teardown is a warning, the next command still runs, and its files are not delivered', async () => {
  const run = await startRun(repoWith({ teardown: ['echo stuck; exit 4', ': > down.log'] }));
  run.tree.write({ 'work.txt': '' });
  const { files, warnings, trash } = await run.finalize();
  expect([files, trash.files]).toEqual([[{ path: 'work.txt', status: 'added' }], ['down.log']]);
  expect(warnings[0]).toMatch(/teardown command .* status 4: stuck$/);
});

test('setup and teardown run once for a worktree, however many runs it has', async () => {
  const { repo, steps } = repoWithLog();
  await (await startRun(repo)).release();
  const aborted = await startRun(repo);
  aborted.abort('have a look');
  await failureOf(aborted.finalize());
  expect((await failureOf(startRun(repo, { pin: { gh: 'missing' } }))).code).toBe('INVALID_CONFIG');
  expect(steps()).toEqual(['setup']);
  await new WorktreeProvider().discard('work', { repo: repo.path });
  expect(steps()).toEqual(['setup', 'teardown']);
});

test("a worktree that is kept after its teardown is set up again, and the earlier run's files stay work", async () => {
  const { repo, steps } = repoWithLog();
  const first = await startRun(repo);
  first.tree.write({ 'work.txt': '' }).git('init', '-q', 'nested');
  expect((await failureOf(first.finalize())).code).toBe('FINALIZE_FAILED');

  const second = await startRun(repo);
  second.tree.write({ nested: null });
  expect((await second.finalize()).files).toEqual([{ path: 'work.txt', status: 'added' }]);
  expect(steps()).toEqual(['setup', 'teardown', 'setup', 'teardown']);
});

test('prune runs the teardown of a worktree that it removes', async () => {
  const { repo, steps } = repoWithLog();
  await (await startRun(repo)).release();
  await new WorktreeProvider().prune({ repo: repo.path, olderThan: 0 });
  expect(steps()).toEqual(['setup', 'teardown']);
});

test('work that a teardown destroys is saved, and no copy stays of work that it leaves alone', async () => {
  const repo = makeRepo({ 'a.txt': 'old\n', '.coppice.yaml': 'teardown: [git clean -fdx, git reset --hard]\n' });
  const run = await startRun(repo);
  run.tree.write({ 'a.txt': 'edited\n', 'new.txt': 'new\n' });
  await run.writeSidecar('token.txt', 'secret');
  const warning = (await run.finalize()).warnings.find((text) => text.startsWith('Teardown'));
  expect(warning).toMatch(/changed or deleted a\.txt, new\.txt/);
  const [ref] = /refs\/coppice\/[^`]+/.exec(warning);
  expect(repo.changed('main', ref)).toEqual(['a.txt', 'new.txt']);

  repo.write({ '.coppice.yaml': 'teardown: touch down.log\n' });
  const next = await startRun(repo, { branch: 'next' });
  next.tree.write({ 'new.txt': '' });
  await next.finalize();
  expect(repo.lines('for-each-ref', '--format=%(refname)', 'refs/coppice/saved')).toEqual([ref]);
});

test('tracked files that a hook and a setup changed are named once', async () => {
  const repo = makeRepo({ a: '', b: '', '.coppice.yaml': 'setup: echo x > b\n' });
  mkdirSync(join(repo.path, '.git/hooks'), { recursive: true });
  writeScript(join(repo.path, '.git/hooks/post-checkout'), 'echo x > a');
  expect((await startRun(repo)).warnings).toEqual([expect.stringMatching(/^Tracked files .*: a, b\.$/)]);
});
