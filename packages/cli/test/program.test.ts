import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import {
  abandonRun,
  BIN,
  coppice,
  coppiceJson,
  findLitter,
  freshPath,
  inside,
  makeRepo,
  PROJECT,
  start,
  startCoppice,
  startRun,
  writeScript,
} from '../../../fixtures/index.ts';

function emptyFolder() {
  const path = freshPath();
  mkdirSync(path);
  return { path };
}

const oldGit = () => dirname(writeScript(freshPath('git'), 'echo "git version 2.30.1"'));

const MISTAKES = {
  'a folder that is no repository': () => [emptyFolder(), ['create'], 'NOT_A_REPOSITORY', 1],
  'a folder that does not exist': () => [emptyFolder(), ['list', '--cwd', 'nowhere'], 'NOT_A_REPOSITORY', 1],
  'a repository with no commit': () => [makeRepo(null), ['create'], 'NO_COMMITS', 1],
  'an invalid branch name': () => [makeRepo(), ['create', '--branch', 'a..b\x1b[2J'], 'INVALID_BRANCH', 1],
  'a branch name that reads as an option': () => [makeRepo(), ['create', '--branch=--force'], 'INVALID_BRANCH', 1],
  'a branch below another branch': () => [makeRepo(), ['create', '--branch', 'main/x'], 'INVALID_BRANCH', 1],
  'an unknown starting point': () => [makeRepo(), ['create', '--from=--all'], 'INVALID_REF', 1],
  'an unknown worktree': () => [makeRepo(), ['finalize', 'nothing'], 'NOT_A_WORKTREE', 1],
  'a missing command': () => [makeRepo(), ['run', '--branch', 'work'], 'INVALID_ARGUMENT', 2],
  'an unknown option': () => [makeRepo(), ['list', '--nonsense'], 'INVALID_ARGUMENT', 2],
  'a wait that is no duration': () => [makeRepo(), ['create', '--wait', 'soon'], 'INVALID_ARGUMENT', 2],
  'a missing git': () => [makeRepo(), ['create'], 'GIT_NOT_FOUND', 1, { PATH: emptyFolder().path }],
  'a git that is too old': () => [makeRepo(), ['create'], 'GIT_TOO_OLD', 1, { PATH: oldGit() }],
};

test.each(Object.keys(MISTAKES))('%s gets one message with a way out, and leaves nothing', async (name) => {
  const [place, args, code, status, env] = MISTAKES[name]();

  const plain = await startCoppice(place, args, { env }).done;
  const json = await startCoppice(place, [...args, '--json'], { env }).done;

  expect(plain).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringMatching(/^coppice: error: \P{Cc}+\n {2}\P{Cc}+\n$/u),
  });
  expect(json).toMatchObject({ status, stderr: '' });
  expect(JSON.parse(json.stdout)).toMatchObject({
    error: { code, message: expect.any(String), hint: expect.any(String) },
  });
  if (place.git) expect(findLitter(place)).toEqual([]);
});

test.each(['run', 'create', 'finalize', 'release', 'discard', 'list'])('%s has help with examples', async (command) => {
  const { status, stdout } = await coppice(emptyFolder(), command, '--help');

  expect(status).toBe(0);
  expect(stdout).toMatch(new RegExp(`--json[^]*Examples:\\n.*coppice ${command}`));
});

test("--version prints the package's version", async () => {
  const { version } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));

  expect((await coppice(emptyFolder(), '--version')).stdout).toBe(`${version}\n`);
});

test("create --json has the worktree's fields, and none of the caller's own variables", async () => {
  const repo = makeRepo();
  process.env.API_TOKEN = 'not-for-logs';

  const { json, stdout } = await coppiceJson(emptyFolder(), 'create', '--cwd', repo.file('src'), '--branch', 'work');

  expect(json).toMatchObject({
    branch: 'work',
    cwd: `${json.path}/src`,
    baseCommit: repo.rev('main'),
    adopted: false,
    warnings: [],
  });
  expect(json.env).toMatchObject({ COPPICE_RUN_ID: json.runId, COPPICE_WORKTREE: json.path, COPPICE_BRANCH: 'work' });
  expect(json).not.toHaveProperty('signal');
  expect(stdout).not.toContain('not-for-logs');
});

test('a worktree can be ended from inside itself', async () => {
  const repo = makeRepo();
  const worktree = inside((await coppiceJson(repo, 'create', '--branch', 'work')).json).write({ 'new.txt': 'new\n' });

  expect(await coppice(worktree, 'finalize', '.')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('delivered work'),
  });
});

test('discard says how to get the work back', async () => {
  const repo = makeRepo();
  inside((await coppiceJson(repo, 'create', '--branch', 'work')).json).write({ 'new.txt': 'new\n' });

  const { stderr } = await coppice(repo, 'discard', 'work');

  expect(stderr).toContain(`git branch work ${repo.refs('refs/coppice/saved')[0]}`);
});

test('list shows every state, as JSON and as a table', async () => {
  const repo = makeRepo();
  const held = await startRun(repo, { branch: 'is-held' });
  held.tree.commit({ 'one.txt': '1\n' });
  held.tree.write({ 'two.txt': '2\n', 'a.txt': 'edited\n', '.agent_context/x': '' });
  await (await startRun(repo, { branch: 'is-idle' })).release();
  await abandonRun(repo, 'is-abandoned');
  const aborted = await startRun(repo, { branch: 'is-preserved' });
  aborted.abort('a reason\x1b[2J');
  await aborted.release();
  rmSync((await startRun(repo, { branch: 'is-missing' })).path, { recursive: true });
  repo.git('worktree', 'add', '-q', '-b', 'is-foreign', freshPath());

  const [{ json }, { stdout }] = await Promise.all([coppiceJson(repo, 'list'), coppice(repo, 'list')]);

  const states = ['held', 'idle', 'abandoned', 'preserved', 'missing', 'foreign'];
  expect(json.worktrees.map(({ branch, state }) => [branch, state])).toEqual(
    states.map((state) => [`is-${state}`, state]),
  );
  expect(json.worktrees[0]).toMatchObject({
    path: held.path,
    holder: { runId: held.runId, pid: process.pid },
    uncommitted: 2,
    ahead: 1,
  });
  expect(Object.keys(json.worktrees[0].holder)).toEqual(['runId', 'pid', 'host', 'since', 'command']);
  expect(stdout).toMatch(/^BRANCH +STATE +HOLDER +AGE +CHANGES +AHEAD\b/);
  expect(stdout).toContain(held.path);
  expect(stdout).toMatch(new RegExp(`is-held +held +${held.runId}.* \\d+[sm] +2 +1\\s`));
  expect(stdout).toContain('is-preserved: a reason\\x1b[2J');
});

test('list --all shows every clone, from anywhere', async () => {
  const runs = await Promise.all([makeRepo(), makeRepo()].map((repo) => startRun(repo)));

  const { json } = await coppiceJson(emptyFolder(), 'list', '--all');

  expect(json.worktrees.map(({ path }) => path).toSorted()).toEqual(runs.map(({ path }) => path).toSorted());
});

test('--verbose writes log lines to stderr and leaves stdout to the result', async () => {
  const { json, stderr } = await coppiceJson(makeRepo(), 'create', '--verbose');

  const lines = stderr
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(expect.objectContaining({ level: 30, msg: 'worktree ready', path: json.path }));
});

test("control characters in a file's name never reach the terminal", async () => {
  const repo = makeRepo().write({ 'mine\x1b[2J': '' });

  const { stderr } = await coppice(repo, 'run', '--', 'touch', 'new\x07\u009b\n.txt');

  expect(stderr).toContain('mine\\x1b[2J');
  expect(stderr).toContain('new\\x07\\x9b\\n.txt');
  expect(stderr.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('a shell that is left in a finalized worktree is told to leave it', async () => {
  const { path } = await startRun(makeRepo(), { detach: true });
  const script = '"$@" finalize work && "$@" list';

  const { status, stderr } = await start('sh', ['-c', script, 'sh', process.execPath, BIN], { cwd: path }).done;

  expect(status).toBe(1);
  expect(stderr).toMatch(/current folder has been deleted.*\n.*Change to your checkout/);
});
