import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  Barrier,
  BIN,
  coppice,
  coppiceJson,
  findLitter,
  findProgram,
  freshPath,
  makeRepo,
  openTerminal,
  readCheckout,
  startCoppice,
  startLiveRun,
  startRun,
  until,
} from '../../../../fixtures/index.ts';

test('a run sees uncommitted work, and its branch holds only its own', async () => {
  const repo = makeRepo().write({ 'a.txt': 'edited\n', 'new/deep.txt': 'untracked\n' });
  const before = readCheckout(repo);

  const { status, json } = await coppiceJson(
    repo,
    'run',
    '--branch',
    'fix/issue-123',
    '--',
    'sh',
    '-c',
    'cat a.txt new/deep.txt > seen.txt',
  );

  expect(status).toBe(0);
  expect(json).toMatchObject({
    branch: 'fix/issue-123',
    commit: repo.rev('fix/issue-123'),
    autoCommitted: true,
    adopted: false,
    exitCode: 0,
    warnings: [],
  });
  expect(repo.show('fix/issue-123', 'seen.txt')).toBe('edited\nuntracked\n');
  expect(repo.changed(json.baseCommit, 'fix/issue-123')).toEqual(['seen.txt']);
  expect(readCheckout(repo)).toEqual(before);
  expect(findLitter(repo)).toEqual(['fix/issue-123']);
});

test('a run ends with a summary: the branch, the files and what to do next', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'mine\n' });

  const { stdout, stderr } = await coppice(
    repo,
    'run',
    '--branch',
    'work',
    '--',
    'sh',
    '-c',
    'echo hello; echo x > new.txt',
  );

  expect(stdout).toBe('hello\n');
  expect(stderr).toMatch(/baseline commit.*\n {2}mine\.txt\n.*publish/);
  expect(stderr).toMatch(/delivered work: 1 file changed \(\+1 -0\)\n {2}A new\.txt\n {2}Review it/);
});

test("the command's words, stdin, environment and exit status pass through, and its work is delivered though it fails", async () => {
  const repo = makeRepo();
  const script = 'cat > in.txt; echo "$COPPICE_RUN_ID $COPPICE_WORKTREE $COPPICE_BRANCH $*"; exit 42';

  const { status, stdout, stderr } = await startCoppice(
    repo,
    ['run', '--json', '-b', 'work', 'sh', '-c', script, 'sh', '--help', '--', '$HOME'],
    { input: 'typed' },
  ).done;

  const json = JSON.parse(stdout);
  expect([status, json.exitCode]).toEqual([42, 42]);
  expect(stderr).toContain(`${json.runId} ${json.path} work --help -- $HOME\n`);
  expect(repo.show('work', 'in.txt')).toBe('typed');
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('%s reaches the command, and its work is delivered', async (signal, status) => {
  const repo = makeRepo();
  const run = await startLiveRun(repo, 'work', 'echo x > new.txt');

  process.kill(run.pid, signal);

  expect((await run.done).status).toBe(status);
  expect(repo.changed('main', 'work')).toEqual(['new.txt']);
});

test('an interrupt during the create rolls it back, and the command never starts', async () => {
  const [barrier, marker] = [new Barrier(), freshPath()];
  const repo = makeRepo().hook('post-checkout', barrier.script);
  const run = startCoppice(repo, ['run', '--', 'touch', marker]);
  await barrier.reached();

  process.kill(run.pid, 'SIGINT');

  expect((await run.done).status).toBe(130);
  expect(existsSync(marker)).toBe(false);
  expect(findLitter(repo)).toEqual([]);
});

test('--keep commits nothing and leaves the worktree for the next run', async () => {
  const repo = makeRepo();

  const { json } = await coppiceJson(repo, 'run', '--branch', 'work', '--keep', '--', 'touch', 'new.txt');

  expect(json).toMatchObject({ branch: 'work', commit: repo.rev('main'), autoCommitted: false, exitCode: 0 });
  expect((await startRun(repo)).tree.status()).toEqual(['?? new.txt']);
});

test('run fails if its finalize does, and names the worktree', async () => {
  const { status, json } = await coppiceJson(makeRepo(), 'run', '--', 'sh', '-c', 'echo x > new.txt; git bisect start');

  expect([status, json.error.code]).toEqual([1, 'FINALIZE_FAILED']);
  expect(readFileSync(`${json.error.preservedPath}/new.txt`, 'utf8')).toBe('x\n');
});

test('a program that does not exist leaves no new worktree, and an adopted one as it was', async () => {
  const repo = makeRepo().write({ 'a.txt': 'dirty\n' });
  const missing = () => coppiceJson(repo, 'run', '--branch', 'work', '--', 'no-such-program');

  expect(await missing()).toMatchObject({ status: 127, json: { error: { code: 'COMMAND_NOT_FOUND' } } });
  expect(findLitter(repo)).toEqual([]);

  const first = await startRun(repo);
  first.tree.write({ 'new.txt': 'new\n' });
  await first.release();
  await missing();
  expect(first.tree.status()).toEqual(['?? new.txt']);
});

test.skipIf(!findProgram('tmux'))(
  'on a terminal the command reads the keyboard, and gets each interrupt exactly once',
  async () => {
    const repo = makeRepo();
    const agent = `
    const fs = require('node:fs');
    const terminal = fs.openSync('/dev/tty', 'r');
    let interrupts = 0;
    process.on('SIGINT', () => console.log('interrupt', ++interrupts));
    process.on('SIGUSR2', () => console.log('passed on after', interrupts));
    process.stdin.on('data', (line) => {
      fs.writeFileSync('typed.txt', \`\${process.stdin.isTTY && terminal > 0} \${interrupts} \${line}\`);
      process.exit(0);
    });
    console.log('ready under', process.ppid);`;
    const terminal = openTerminal(repo, [
      process.execPath,
      BIN,
      'run',
      '--branch',
      'work',
      '--',
      process.execPath,
      '-e',
      agent,
    ]);
    const pid = Number((await terminal.shows(/ready under (\d+)/))[1]);

    terminal.press('C-c');
    await terminal.shows(/interrupt 1/);
    // Signals are passed on in order, so a second Ctrl-C would arrive before this one.
    process.kill(pid, 'SIGUSR2');
    expect((await terminal.shows(/passed on after (\d)/))[1]).toBe('1');
    process.kill(pid, 'SIGINT');
    await terminal.shows(/interrupt 2/);
    terminal.press('hello', 'Enter');

    await until(() => repo.rev('work') !== repo.rev('main'));
    expect(repo.show('work', 'typed.txt')).toBe('true 2 hello\n');
  },
);
