import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshPath, makeRepo, onCleanup, PROJECT, start, testHome } from '../../fixtures/index.ts';
import { HAS_SANDBOX } from '../../fixtures/sandbox.ts';
import { readCheckout } from './check-user.mjs';
import { check, readJournal } from './checker.mjs';

test("processes that are killed and paused at random never share a worktree, or lose their work or the user's", async () => {
  const args = [
    join(PROJECT, 'test/stress/main.mjs'),
    ...'--workers 3 --operations 40 --kills 4 --pauses 2'.split(' '),
  ];
  const { status, stdout } = await start(process.execPath, args, { env: { TMPDIR: testHome().root } }).done;
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ kills: 4, violations: [] });
  expect([status, report.acknowledged.wrote > 0, Object.keys(report.user).length > 0]).toEqual([0, true, true]);
  if (HAS_SANDBOX) expect(report.sandboxes).toBe('included');
});

test('the checker finds two holders once the lease is turned off', async () => {
  const [repo, journal] = [makeRepo(), freshPath('journal')];
  repo.git('branch', 'trunk');
  const judge = beginJudging(repo);
  for (const worker of [1, 2]) {
    const settings = { worker, seed: worker, repo: repo.path, journal, branches: 1, withoutLease: true };
    const child = fork(join(PROJECT, 'test/stress/worker.mjs'), [JSON.stringify(settings)], { execArgv: [] });
    onCleanup(() => child.kill('SIGKILL'));
    await once(child, 'message');
    child.send('create');
    await new Promise((resolve) => child.on('message', ({ doing }: { doing?: string }) => doing || resolve(null)));
  }

  expect(judge(...readJournal(journal))).toEqual(['two holders: workers 1 and 2 both had b0']);
});

test('the checker finds a lost write and a damaged object store', () => {
  const repo = makeRepo({ 'a.txt': 'write-1-1.\n' });
  const judge = beginJudging(repo);
  repo.write({ [`.git/objects/00/${'1'.repeat(38)}`]: 'garbage' });

  expect(judge(wrote('write-1-1.'), wrote('write-1-2.'))).toEqual([
    'lost write: write-1-2. on b0',
    expect.stringContaining('git fsck'),
  ]);
});

test("the checker finds each change to the user's files, index, commits, branch and config", () => {
  const repo = makeRepo({ 'a.txt': 'a\n' });
  const judge = beginJudging(repo);
  const commit = commitAsUser(repo, { 'a.txt': 'a\nuser-1.\n' });
  repo.write({ 'a.txt': 'a\nuser-1.\nuser-2.\n', 'new.txt': 'user-3.\n' }).git('add', 'a.txt');
  const steps = [
    { step: 'edit', file: 'a.txt', token: 'user-1.' },
    { step: 'stage', file: '.' },
    { step: 'commit', branch: 'main', commit },
    { step: 'edit', file: 'a.txt', token: 'user-2.' },
    { step: 'edit', file: 'new.txt', token: 'user-3.' },
    { step: 'stage', file: 'a.txt' },
  ].map((step) => ({ event: 'user', ...step }));
  expect(judge(...steps)).toEqual([]);

  repo.git('reset', '-q', 'HEAD^');
  repo.git('add', 'new.txt');
  repo.write({ 'new.txt': null }).git('switch', '-qc', 'other');
  repo.git('config', 'core.hooksPath', 'elsewhere');

  expect(judge(...steps, { event: 'noticed', violations: ['seen on the way'] })).toEqual([
    'seen on the way',
    "the user's head lost a.txt:user-1.",
    "the user's index gained new.txt:user-3.",
    "the user's index lost a.txt:user-1.",
    "the user's index lost a.txt:user-2.",
    "the user's files lost new.txt:user-3.",
    "the user's checkout left main",
    "the user's stash, config or excludes changed",
    `the user's commit ${commit} is not on main`,
  ]);
});

test('the checker finds a landing that is missing, repeated or undone, or that carries a baseline', () => {
  const repo = makeRepo();
  const judge = beginJudging(repo);
  repo.git('switch', '-qc', 'b0');
  const elsewhere = repo.commit({ 'zero.txt': 'write-1-0.\n' });
  repo.git('switch', '-qc', 'trunk', 'main');
  const good = repo.commit({ 'one.txt': 'write-1-1.\n', 'two.txt': 'write-1-2.\n' });
  repo.commit({ 'one.txt': 'write-1-1.\nwrite-1-1.\n' });
  const undoing = repo.commit({ 'two.txt': null });
  const squashed = repo.commit({ 'draft.txt': 'user-1.\n' });
  const baseline = repo.commit({}, 'baseline\n\nCoppice-Baseline: x');
  repo.git('switch', '-q', 'main');
  const landed = (commit, tokens, onto = 'trunk') => ({ event: 'landed', branch: 'b0', onto, commit, tokens });

  expect(
    judge(landed(good, ['write-1-1.', 'write-1-2.']), landed(elsewhere, ['write-1-0.']), landed(good, [], 'gone')),
  ).toEqual([
    'b0 landed on gone, which is no target',
    'the landing of b0 is not on trunk',
    'write-1-0. of b0 did not land on trunk',
    'write-1-1. is on trunk 2 times',
    `${undoing} took write-1-2. off trunk`,
    `a baseline landed on trunk: ${baseline}`,
    `a baseline landed on trunk: ${squashed}`,
  ]);
});

test("the checker finds a checkout that lacks what has landed, or has a run's work that no landing brought", () => {
  const repo = makeRepo();
  const judge = beginJudging(repo);
  repo.commit({ 'landed.txt': 'write-1-1.\n' });
  repo.git('rm', '-q', '--cached', 'landed.txt');
  repo.write({ 'stray.txt': 'write-1-2.\n', 'cut-off.txt': 'write-1-3.\n' });

  expect(judge({ event: 'landing', tokens: ['write-1-3.'] }, { event: 'settled' })).toEqual([
    "the user's index did not follow the landing of write-1-1.",
    "write-1-2. is in the user's files with no landing",
  ]);
});

test('the checker finds a checkpoint that is gone or differs, and a write that only an expired one had', () => {
  const repo = makeRepo({ 'a.txt': 'write-1-1.\n' });
  const judge = beginJudging(repo);
  const [commit, ref] = [repo.rev('HEAD'), 'refs/coppice/checkpoints/b0/1'];
  repo.git('update-ref', ref, commit);
  const taken = { event: 'checkpoint', how: 'taken', ref, commit, tokens: ['write-1-1.'] };

  expect(judge(taken, { ...taken, ref: `${ref}0` }, { ...taken, how: 'restored', tokens: [] })).toEqual([
    `lost checkpoint: ${ref}0`,
    `checkpoint differs from the files: ${ref}, restored`,
  ]);
  const writes = [wrote('write-1-2.'), wrote('write-1-3.'), { event: 'restoring', undone: ['write-1-2.'] }];
  expect(judge(...writes)).toEqual(['lost write: write-1-2. on b0', 'lost write: write-1-3. on b0']);
  expect(judge(...writes, { event: 'expired' })).toEqual(['lost write: write-1-3. on b0']);
});

test("the checker finds a sandbox's files, commits and other branches that never reached the clone", () => {
  const judge = beginJudging(makeRepo());
  const promised = ['write-1-1.', 'write-1-2.', 'work 1-2'];
  const delivered = { event: 'delivered', branch: 'b0', sandboxed: true, promised, found: ['write-1-1.'] };

  expect(judge(delivered, { ...wrote('write-1-3.'), aside: true }, { event: 'settled' })).toEqual([
    'lost write: write-1-3. on b0',
    'not delivered from a sandbox: write-1-2.,work 1-2 on b0',
  ]);
});

/** Notes the checkout as it is now, and returns the checker for a journal that goes on from there. */
function beginJudging(repo) {
  const begin = { event: 'user', step: 'begin', ...readCheckout(repo.path) };
  return (...events) =>
    check({ repo: repo.path, home: testHome().coppiceHome, events: [begin, ...events], listed: [] });
}

function wrote(token) {
  return { event: 'wrote', token, branch: 'b0' };
}

function commitAsUser(repo, files) {
  repo.write(files).git('-c', 'user.name=User', 'commit', '-qam', 'mine');
  return repo.rev('HEAD');
}
