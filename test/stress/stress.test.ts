import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshPath, makeRepo, onCleanup, PROJECT, start, testHome } from '../../fixtures/index.ts';
import { check, readJournal, readSource } from './checker.mjs';

test('processes that are killed and paused at random never share a worktree or lose a write', async () => {
  const args = [
    join(PROJECT, 'test/stress/main.mjs'),
    ...'--workers 3 --operations 40 --kills 4 --pauses 2'.split(' '),
  ];
  const { status, stdout } = await start(process.execPath, args, { env: { TMPDIR: testHome().root } }).done;
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ kills: 4, violations: [] });
  expect([status, report.writes > 0]).toEqual([0, true]);
});

test('the checker finds two holders once the lease is turned off', async () => {
  const [repo, journal] = [makeRepo(), freshPath('journal')];
  repo.git('branch', 'trunk');
  const source = readSource(repo.path);
  for (const worker of [1, 2]) {
    const settings = { worker, seed: worker, repo: repo.path, journal, branches: 1, withoutLease: true };
    const child = fork(join(PROJECT, 'test/stress/worker.mjs'), [JSON.stringify(settings)], { execArgv: [] });
    onCleanup(() => child.kill('SIGKILL'));
    await once(child, 'message');
    child.send('create');
    await once(child, 'message');
  }

  const violations = check({
    repo: repo.path,
    home: testHome().coppiceHome,
    events: readJournal(journal),
    source,
    listed: [],
  });
  expect(violations).toEqual(['two holders: workers 1 and 2 both had b0']);
});

test('the checker finds a lost write, a changed source and a damaged object store', () => {
  const repo = makeRepo({ 'a.txt': 'write-1-1.\n' });
  const events = ['write-1-1.', 'write-1-2.'].map((token) => ({ event: 'wrote', token, branch: 'b' }));
  const source = readSource(repo.path);
  repo.write({ 'a.txt': 'changed\n', [`.git/objects/00/${'1'.repeat(38)}`]: 'garbage' });

  expect(check({ repo: repo.path, home: testHome().coppiceHome, events, source, listed: [] })).toEqual([
    'lost write: write-1-2. on b',
    'source changed',
    expect.stringContaining('git fsck'),
  ]);
});
