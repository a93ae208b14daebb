// These run against a real Archon when ARCHON_BIN is set.
import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { beforeEach, expect, test } from 'vitest';
import { archonRuns, useArchon, workflow } from '../../../../fixtures/archon.ts';
import { WORK } from '../../../../fixtures/checkpoints.ts';
import {
  Barrier,
  coppice,
  coppiceJson,
  findLitter,
  freshPath,
  makeRepo,
  readCheckout,
  startCoppice,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';
import { fences, publishedRun } from '../../../../fixtures/moving.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

beforeEach(useArchon);

const RUN = ['archon', 'workflow', 'run'];
const GATED = workflow('gated', ['echo one > one.txt', 'approval', 'cat one.txt > two.txt']);
const states = async (repo) => (await new WorktreeProvider().list({ repo: repo.path })).map(({ state }) => state);

function projectLink() {
  const workspaces = join(process.env.ARCHON_HOME, 'workspaces');
  const owner = readdirSync(workspaces).find((name) => /^\d+$/.test(name));
  return readlinkSync(join(workspaces, owner, 'repo', 'source'));
}

test('two clones run one --branch at once, and each gets its own work', async () => {
  const barrier = new Barrier();
  const origin = new Origin(workflow('copy', [`${barrier.script}; cp mine.txt seen.txt`]));
  const clones = ['one', 'two'].map((name) => origin.clone().write({ 'mine.txt': name }));
  const before = clones.map(readCheckout);

  const running = clones.map((clone) => coppiceJson(clone, ...RUN, 'copy', '--branch', 'fix/shared', 'task'));
  await barrier.reached(2);
  barrier.open();

  for (const { status, json } of await Promise.all(running)) {
    expect({ status, ...json }).toMatchObject({ status: 0, branch: 'fix/shared', files: [{ path: 'seen.txt' }] });
  }
  expect(clones.map((clone) => clone.show('fix/shared', 'seen.txt'))).toEqual(['one', 'two']);
  expect(clones.map(findLitter)).toEqual([['fix/shared'], ['fix/shared']]);
  expect(clones.map(readCheckout)).toEqual(before);
  // Archon has registered a checkout, and not a worktree that is gone by now.
  expect(clones.map(({ path }) => path)).toContain(projectLink());
});

test('a second run from one clone is refused, or waits its turn', async () => {
  const barrier = new Barrier();
  const repo = new Origin(workflow('log', [`${barrier.script}; echo ran >> log.txt`])).clone();
  const first = coppice(repo, ...RUN, 'log', '-b', 'fix');
  await barrier.reached();

  const refused = await coppice(repo, ...RUN, 'log', '-b', 'fix', '--json');
  expect([refused.status, JSON.parse(refused.stdout).error.code]).toEqual([75, 'WORKTREE_HELD']);
  const waiting = startCoppice(repo, [...RUN, 'log', '--wait', '600', '--branch=fix']);
  await until(() => waiting.output.stderr.includes('Waiting for'));
  barrier.open();

  expect([(await first).status, (await waiting.done).status]).toEqual([0, 0]);
  expect(repo.show('fix', 'log.txt')).toBe('ran\nran\n');
});

test("Coppice's options are taken out, and every other argument arrives as typed", async () => {
  const origin = new Origin(workflow('nothing', ['true']));
  const repo = origin.clone();
  const dev = origin.publish('refs/heads/dev', { 'dev.txt': '' });
  const log = freshPath('log');
  const script = `case "$*" in *--no-worktree*) printf '%s\\n' "$@" > '${log}';; esac; exec '${process.env.ARCHON_BIN}' "$@"`;
  process.env.ARCHON_BIN = writeScript(freshPath('archon'), script);
  const theirs = ['-q', '--comment', '--keep', 'a  $b', '--', '--branch', 'x'];

  const { json } = await coppiceJson(
    { path: dirname(repo.path) },
    ...RUN,
    '-bfix',
    'nothing',
    '--base',
    'dev',
    '--cwd',
    'repo',
    ...theirs,
  );

  expect(json).toMatchObject({ exitCode: 0, baseCommit: dev, branch: null });
  expect(readFileSync(log, 'utf8').trimEnd().split('\n')).toEqual([
    'workflow',
    'run',
    'nothing',
    '--no-worktree',
    ...theirs,
  ]);
});

test('a paused run keeps its worktree, and approving it delivers, in a second clone too', async () => {
  const origin = new Origin(GATED);
  const clones = [origin.clone(), origin.clone()];
  for (const repo of clones) {
    const paused = await coppice(repo, ...RUN, 'gated', '--branch', 'fix');
    const [{ id }] = archonRuns(repo);
    expect(paused).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(`coppice archon workflow approve ${id}`),
    });
    expect(await states(repo)).toEqual(['idle']);

    const approved = await coppice(repo, 'archon', 'workflow', 'approve', id.slice(0, 8), 'fine');

    expect(approved).toMatchObject({ status: 0, stderr: expect.stringContaining('delivered fix') });
    expect(repo.show('fix', 'two.txt')).toBe('one\n');
    expect(findLitter(repo)).toEqual(['fix']);
    expect(projectLink()).toBe(clones[0].path);
  }
});

test('a paused run outlasts another run on its branch, and --json only notes the approval', async () => {
  const repo = new Origin(GATED).clone();
  await coppice(repo, ...RUN, 'gated', '--branch', 'fix');
  const [{ id }] = archonRuns(repo);
  expect((await coppice(repo, ...RUN, 'gated', '--branch', 'fix')).status).toBe(1);

  const noted = await coppice(repo, 'archon', 'workflow', 'approve', id, '--json');
  expect(JSON.parse(noted.stdout)).toMatchObject({ ok: true, action: 'approve' });
  expect(await states(repo)).toEqual(['idle']);

  expect((await coppice(repo, 'archon', 'workflow', 'resume', id)).status).toBe(0);
  expect(repo.show('fix', 'two.txt')).toBe('one\n');
});

test('a paused run with a private home is found again, and --push takes its remote', async () => {
  delete process.env.ARCHON_HOME;
  const [origin, backup] = [new Origin(GATED), new Origin()];
  const repo = origin.clone();
  repo.git('remote', 'add', 'backup', backup.bare.path);
  const { json } = await coppiceJson(repo, ...RUN, 'gated', '--branch', 'fix', '--private-home');
  expect(json).toMatchObject({ exitCode: 0, kept: true, archonRun: { status: 'paused' } });

  await coppice(repo, 'archon', 'workflow', 'approve', json.archonRun.id, '--push', 'backup');

  expect([backup.bare.show('fix', 'two.txt'), origin.bare.branches()]).toEqual(['one\n', ['main']]);
});

test('a rejected run delivers what it did before the approval', async () => {
  const repo = new Origin(GATED).clone();
  await coppice(repo, ...RUN, 'gated', '--branch', 'fix');
  await coppice(repo, 'archon', 'workflow', 'reject', archonRuns(repo)[0].id, 'no');
  expect(repo.changed('main', 'fix')).toEqual(['one.txt']);
  expect(findLitter(repo)).toEqual(['fix']);
});

test.each([[['--resume']], [['--resume', '--branch', 'fix']]])(
  'a failed run goes on where it stopped with %j',
  async (flags) => {
    const mended = freshPath('mended');
    const repo = new Origin(
      workflow('flaky', ['echo ran >> log.txt', `test -e '${mended}' && touch done.txt`]),
    ).clone();
    const failed = await coppice(repo, ...RUN, 'flaky', '--branch', 'fix');
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining('coppice archon workflow resume') });
    writeFileSync(mended, '');

    const { json } = await coppiceJson(repo, ...RUN, 'flaky', ...flags);

    expect(json).toMatchObject({
      exitCode: 0,
      adopted: true,
      kept: false,
      files: [{ path: 'done.txt' }, { path: 'log.txt' }],
    });
    expect(repo.show('fix', 'log.txt')).toBe('ran\n');
  },
);

test.each(['inherit', 'worktree'])(
  'approving a sub-workflow with isolation %s, as Coppice says to, delivers its parent',
  async (isolation) => {
    const parent = workflow('parent', [{ workflow: 'gated', isolation }, 'touch last.txt'], { interactive: true });
    const repo = new Origin({ ...GATED, ...parent }).clone();
    const { json } = await coppiceJson(repo, ...RUN, 'parent', '--branch', 'fix');
    expect(json).toMatchObject({ kept: true, archonRun: { status: 'paused' } });

    const approved = await coppice(repo, 'archon', 'workflow', 'approve', json.archonRun.id);

    expect(approved).toMatchObject({ status: 0, stderr: expect.stringContaining('delivered fix') });
    expect(repo.filesAt('fix')).toContain('last.txt');
  },
);

test('a run whose worktree was discarded is not taken for one in the next worktree of its branch', async () => {
  const repo = new Origin(GATED).clone();
  await coppice(repo, ...RUN, 'gated', '--branch', 'fix');
  const [{ id, started_at }] = archonRuns(repo);
  await coppice(repo, 'discard', 'fix');
  // Archon's times are in whole seconds.
  await until(() => Date.now() >= Date.parse(`${started_at}Z`) + 1000);

  const blocked = await coppice(repo, ...RUN, 'gated', '--branch', 'fix');
  expect(blocked).toMatchObject({ status: 1, stderr: expect.stringContaining(`workflow abandon ${id}`) });
  expect([await states(repo), repo.branches()]).toEqual([[], ['main']]);

  await coppice(repo, 'run', '--branch', 'fix', '--keep', '--', 'true');
  const refused = await coppice(repo, 'archon', 'workflow', 'approve', id);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('earlier worktree') });

  await coppice(repo, 'archon', 'workflow', 'abandon', id);
  expect((await coppiceJson(repo, ...RUN, 'gated', '--branch', 'fix')).json.archonRun.status).toBe('paused');
});

test('runs are approved in repositories that have one name and no remote', async () => {
  for (const repo of [1, 2, 3].map(() => makeRepo(GATED))) {
    const { json } = await coppiceJson(repo, ...RUN, 'gated', '--branch', 'fix');

    await coppice(repo, 'archon', 'workflow', 'approve', json.archonRun.id);

    expect(repo.show('fix', 'two.txt')).toBe('one\n');
  }
});

test('the worktree stays if Archon cannot say whether the run is over', async () => {
  const repo = new Origin(workflow('touch', ['touch work.txt'])).clone();
  process.env.ARCHON_BIN = writeScript(
    freshPath('archon'),
    `[ "$2" != runs ] && exec '${process.env.ARCHON_BIN}' "$@"`,
  );
  const { json, stderr } = await coppiceJson(repo, ...RUN, 'touch');
  expect(stderr).toContain('`archon workflow runs` failed');
  expect(existsSync(join(json.path, 'work.txt'))).toBe(true);
});

test("the workflow is the checkout's if git ignores it, or if the run is on a pull request", async () => {
  const team = { '.gitignore': 'private.yaml\n', '.archon/workflows/team/notes.txt': '' };
  const origin = new Origin({ ...team, ...workflow('review', ['echo mine > by.txt']) });
  const repo = origin.clone();
  origin.publish('refs/pull/4/head', workflow('review', ['echo theirs > by.txt']));
  await coppice(repo, ...RUN, 'review', '--pr', '4', '-b', 'review');
  expect(repo.show('review', 'by.txt')).toBe('mine\n');

  repo.write({ '.archon/workflows/team/private.yaml': Object.values(workflow('private', ['touch ran.txt']))[0] });
  expect((await coppiceJson(repo, ...RUN, 'private')).json.files).toEqual([{ path: 'ran.txt', status: 'added' }]);
});

test("--detach and a workflow that demands Archon's own worktree are refused with the reason", async () => {
  const repo = new Origin(workflow('pinned', ['true'], { worktree: { enabled: true } })).clone();
  expect(await coppice(repo, ...RUN, 'pinned', '--detach')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--detach.*\n.*nohup/),
  });
  expect(await coppice(repo, ...RUN, 'pinned')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/requires a worktree.*demands Archon's own worktree/s),
  });
  expect(findLitter(repo)).toEqual([]);
});

test('other commands and dry runs pass through with their output and status', async () => {
  const repo = new Origin(GATED).clone();
  expect(await coppice(repo, 'archon', 'version')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Archon CLI'),
  });
  expect(await coppice(repo, 'archon', 'nonsense')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Unknown command'),
  });
  expect((await coppiceJson(repo, 'archon', 'workflow', 'runs')).json.runs).toEqual([]);
  expect((await coppice(repo, ...RUN, 'gated', '--dry-run', '--default-stubs')).status).toBe(0);
  expect(existsSync(repo.file('.git/coppice'))).toBe(false);
});

test('a missing archon is an error before anything is made', async () => {
  const repo = new Origin(GATED).clone();
  for (const env of [{ ARCHON_BIN: freshPath('absent') }, { ARCHON_BIN: '', PATH: dirname(freshPath()) }]) {
    const { status, stdout } = await startCoppice(repo, [...RUN, 'gated', '--json'], { env }).done;
    expect([status, JSON.parse(stdout).error]).toMatchObject([
      127,
      { code: 'COMMAND_NOT_FOUND', hint: expect.stringContaining('ARCHON_BIN') },
    ]);
  }
  expect(existsSync(repo.file('.git/coppice'))).toBe(false);
});

test('it has every option that run has', async () => {
  const optionsOf = async (command) =>
    (await coppice({ path: '.' }, command, '--help')).stdout.match(/^ {2}-.*?(?= {2}|$)/gm);
  expect(await optionsOf('archon')).toEqual(await optionsOf('run'));
});

test('a workflow goes on with a run that it takes over', async () => {
  const { origin, b } = await publishedRun({}, { 'src/b.txt': 'b\n', ...workflow('next', ['touch seen.txt']) });

  const { json } = await coppiceJson(b, ...RUN, 'next', '-b', 'work', '--take-over', 'origin', '--push');

  expect(json).toMatchObject({ pushedTo: 'origin', takenOver: { label: 'step 1' } });
  expect([origin.bare.changed('main', 'work'), fences(origin)]).toEqual([[...WORK, 'seen.txt'].sort(), []]);
});
