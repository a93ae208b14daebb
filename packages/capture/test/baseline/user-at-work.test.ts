// The user's editor, and gits that write files without the index's lock.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, utimesSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, onTestFinished, test } from 'vitest';
import { Barrier, makeRepo, readFiles, start } from '../../../../fixtures/index.ts';
import { daysAgo } from '../../../../fixtures/worktrees.ts';

/** Calls `act` with the command of each of the create's gits, when that has ended. */
function createWhile(repo, act) {
  const logger = { info() {}, warn() {}, debug: ({ args }) => args && act(args[0]) };
  return new WorktreeProvider({ logger, config: { pool: { size: 0 } } }).create({ repo: repo.path, branch: 'work' });
}

test('saves beside an uncommitted deletion do not fail a create', async () => {
  const repo = makeRepo({ edited: 'a\n', touched: 'a\n', gone: 'a\n' }).write({ gone: null });
  let age = 1;

  const worktree = await createWhile(repo, () => {
    renameSync(repo.write({ '.git/draft': 'saved\n' }).file('.git/draft'), repo.file('edited'));
    utimesSync(repo.file('touched'), daysAgo(age), daysAgo(age++));
    repo.git('status');
  });

  expect(readFiles(worktree.path)).toEqual(readFiles(repo.path));
});

test.skipIf(process.platform !== 'linux').each([
  ['stash', 'pop', '-q'],
  ['apply', '.git/patch'],
])('a create waits for a git %s that has written half of the files', async (...args) => {
  const [repo, barrier] = [makeRepo({ a: 'a\n', '.gitattributes': 'z filter=slow\n' }), new Barrier()];
  repo.write({ a: 'edited\n', z: 'new\n' }).git('add', '-N', 'z');
  repo.write({ '.git/patch': `${repo.git('diff')}\n` }).git('reset', '-q');
  repo.git('stash', '-qu');
  const user = start('git', ['-c', `filter.slow.smudge=${barrier.script}; cat`, ...args], { cwd: repo.path });
  await barrier.reached();

  const worktree = await createWhile(repo, (command) => command === 'diff-tree' && barrier.open());

  await user.done;
  expect(readFiles(worktree.path)).toEqual(readFiles(repo.path));
});

test.each(['stash -p', 'clean -di'])('`git %s` at its prompt does not hold up a create', async (command) => {
  const repo = makeRepo().write({ 'a.txt': 'edited\n', 'new.txt': 'new\n' });
  const git = spawn('git', command.split(' '), { cwd: repo.path });
  onTestFinished(async () => void (await Promise.all([once(git, 'close'), git.stdin.end()])));
  await once(git.stdout, 'data');

  expect((await createWhile(repo, () => {})).warnings).toEqual([]);
});
