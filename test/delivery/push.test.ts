import { existsSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  Barrier,
  coppice,
  coppiceJson,
  failureOf,
  findLitter,
  freshPath,
  makeRepo,
  readCheckout,
  startRun,
} from '../../fixtures/index.ts';
import { deliver } from './deliver.ts';

function withRemote() {
  const remote = makeRepo().clone('--bare');
  return { remote, repo: remote.clone() };
}

test('--push publishes the branch and nothing else, runs the hook, and leaves the command alone', async () => {
  const { remote, repo } = withRemote();
  const seen = freshPath();
  repo.git('tag', '-am', 'private', 'v1');
  for (const key of ['push.followTags', 'push.autoSetupRemote', 'remote.origin.mirror'])
    repo.git('config', key, 'true');
  const before = readCheckout(repo.hook('pre-push', `cat > '${seen}'`));

  const { status, json } = await coppiceJson(repo, 'run', '-b', 'work', '--push', '--', 'touch', 'x');

  expect([status, json.pushedTo, remote.rev('work')]).toEqual([0, 'origin', json.commit]);
  expect(remote.refs('refs')).toEqual(['refs/heads/main', 'refs/heads/work']);
  expect(existsSync(seen)).toBe(true);
  expect(readCheckout(repo)).toEqual(before);
});

test('a rejected push is never forced, keeps the branch, and fails with the outcome and a way out that works', async () => {
  const { remote, repo } = withRemote();
  const other = remote.clone();
  const theirs = other.commit({ theirs: 't' });
  other.git('push', '-q', 'origin', 'main:work');
  repo.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*');

  const { status, json } = await coppiceJson(repo, 'run', '-b', 'work', '--push', '--', 'touch', 'x');

  expect([status, remote.rev('work')]).toEqual([1, theirs]);
  expect(json.error).toMatchObject({ code: 'PUSH_FAILED', branch: 'work', commit: repo.rev('work'), remote: 'origin' });
  expect(findLitter(repo)).toEqual(['work']);
  await coppice(repo, ...(/`coppice (.*)`/.exec(json.error.hint)?.[1]?.split(' ') ?? []));
  expect(remote.changed('main', 'work')).toEqual(['theirs', 'x']);
});

test.each(['pre-push', 'pre-receive'])(
  "a %s hook's refusal is quoted, and the push can be tried again",
  async (hook) => {
    const { remote, repo } = withRemote();
    const place = (hook === 'pre-push' ? repo : remote).hook(hook, 'echo not on Fridays; exit 1');

    const run = await startRun(repo);
    run.tree.write({ x: 'x' });

    expect((await failureOf(run.finalize({ push: 'origin' }))).message).toContain('not on Fridays');

    place.hook(hook, 'true');
    await run.finalize({ push: true });
    expect(remote.rev('work')).toBe(repo.rev('work'));
  },
);

const BASELINES = {
  'of this run': (repo) => deliver(repo, { x: 'x' }, { push: true }),
  'that the work depends on': (repo) => deliver(repo, { secret: 'more' }, { push: true, withoutBaseline: true }),
  'of an earlier run, with no record': async (repo) => {
    await deliver(repo, { x: 'x' }, { branch: 'earlier' });
    return deliver(repo, { y: 'y' }, { from: 'earlier', push: true, withoutBaseline: true });
  },
  'that the user squashed after the delivery': async (repo) => {
    await deliver(repo, { x: 'x' });
    repo.git('branch', '-f', 'work', repo.git('commit-tree', '-p', 'main', '-m', 'Squashed', 'work^{tree}'));
    return new WorktreeProvider().finalize('work', { repo: repo.path, push: true });
  },
  'that the run squashed into its own commit': (repo) => {
    const squash = (tree) => [tree.git('reset', '-q', '--soft', 'main'), tree.commit({ x: 'x' })];
    return deliver(repo, squash, { push: true });
  },
};

test.each(Object.keys(BASELINES))('a baseline %s is published only on request', async (name) => {
  const { remote, repo } = withRemote();

  const error = await failureOf(BASELINES[name](repo.write({ secret: 'secret' })));

  expect(error).toMatchObject({ code: 'PUSH_FAILED', hint: expect.stringContaining('--push-baseline') });
  expect(remote.branches()).toEqual(['main']);
  await new WorktreeProvider().finalize('work', { repo: repo.path, push: true, pushBaseline: true });
  expect(remote.filesAt('work')).toContain('secret');
});

test('without the baseline, the remote gets none of its objects', async () => {
  const { remote, repo } = withRemote();

  await deliver(repo.write({ secret: 'secret' }), { x: 'x' }, { push: true, withoutBaseline: true });

  expect(remote.changed('main', 'work')).toEqual(['x']);
  expect(remote.tryGit('cat-file', '-e', repo.git('hash-object', 'secret'))).toBe(false);
});

test("the default remote is the user's pushDefault, and a run with no work pushes nothing", async () => {
  const { remote, repo } = withRemote();
  const fork = remote.clone('--bare');
  repo.git('remote', 'add', 'fork', fork.path);
  repo.git('config', 'remote.pushDefault', 'fork');

  expect(await deliver(repo, {}, { branch: 'idle', push: true })).toMatchObject({ pushedTo: null });
  expect(await deliver(repo, { x: 'x' }, { push: true })).toMatchObject({ pushedTo: 'fork' });
  expect([remote.branches(), fork.branches()]).toEqual([['main'], ['main', 'work']]);
});

test('a remote that falls silent does not hang the push', async () => {
  const { remote, repo } = withRemote();
  remote.hook('pre-receive', new Barrier().script);

  const error = await failureOf(deliver(repo, { x: 'x' }, { push: true, pushTimeout: 0.3 }));

  expect(error).toMatchObject({ code: 'PUSH_FAILED', hint: expect.stringContaining('--push-timeout') });
});

test.each([
  [['--push', 'nowhere'], 'NO_REMOTE'],
  [['--message', ' '], 'INVALID_ARGUMENT'],
  [['--push-baseline'], 'INVALID_ARGUMENT'],
  [['--keep', '--push'], 'INVALID_ARGUMENT'],
])('%j is refused before the command runs', async (flags, code) => {
  const { repo } = withRemote();
  const ran = freshPath();

  expect((await coppiceJson(repo, 'run', ...flags, '--', 'touch', ran)).json.error.code).toBe(code);
  expect([existsSync(ran), findLitter(repo)]).toEqual([false, []]);
});

test('an unknown remote does not end a run', async () => {
  const run = await startRun(makeRepo());

  expect(await failureOf(run.finalize({ push: true }))).toMatchObject({ code: 'NO_REMOTE' });
  expect((await run.exec('true')).exitCode).toBe(0);
});
