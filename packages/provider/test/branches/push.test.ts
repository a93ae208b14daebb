// Set-ups in which git itself works, and so must Coppice.
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import {
  Barrier,
  coppice,
  coppiceJson,
  failureOf,
  findLitter,
  findProgram,
  freshPath,
  makeRepo,
  readCheckout,
  startRun,
} from '../../../../fixtures/index.ts';
import { listen } from '../../../../fixtures/remotes.ts';

function withRemote() {
  const remote = makeRepo().clone('--bare');
  return { remote, repo: remote.clone() };
}

const paths = ({ files }) => files.map(({ path }) => path);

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

test.each(['branch.work.pushRemote', 'remote.pushDefault', 'branch.work.remote'])(
  '--push follows a URL in %s',
  async (key) => {
    const repo = makeRepo();
    const remote = repo.clone('--bare');
    repo.git('config', key, `file://${remote.path}`);
    const { commit, pushedTo } = await deliver(repo, { x: 'x' }, { push: true });
    expect([remote.rev('work'), pushedTo]).toEqual([commit, `file://${remote.path}`]);
  },
);

test('a push to a URL still holds back a baseline, and its error shows no password', async () => {
  const repo = makeRepo().write({ 'a.txt': 'private\n' });
  repo.git('config', 'remote.pushDefault', `http://me:secret@127.0.0.1:${await listen()}/x.git`);
  const error = await failureOf(deliver(repo, { x: 'x' }, { push: true }));
  expect(error.hint).toContain('`coppice finalize work --push --push-baseline`');
  expect(error.message + JSON.stringify(error)).not.toContain('secret');
});

test.skipIf(!findProgram('git-lfs'))('a push hears the progress of an upload by Git LFS', async () => {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const objects = request.url.endsWith('/batch') ? JSON.parse(String(body)).objects : [];
    const actions = { upload: { href: `http://${request.headers.host}/upload` } };
    response.setHeader('content-type', 'application/vnd.git-lfs+json');
    // The uploads together outlast the push's timeout, and each is well within it.
    const reply = () => response.end(JSON.stringify({ objects: objects.map((object) => ({ ...object, actions })) }));
    setTimeout(reply, request.method === 'PUT' ? 300 : 0);
  });
  const remote = makeRepo({ '.gitattributes': '*.bin filter=lfs -text\n' }).clone('--bare');
  const repo = remote.clone();
  repo.git('lfs', 'install');
  repo.git('config', 'lfs.url', `http://127.0.0.1:${await listen(server)}`);
  repo.git('config', 'lfs.concurrentTransfers', '1');
  const run = await startRun(repo);
  for (let at = 0; at < 14; at++) run.tree.write({ [`${at}.bin`]: `content ${at}` });

  const { commit } = await run.finalize({ push: true, pushTimeout: '3s' });

  expect(remote.rev('work')).toBe(commit);
});

test('a branch whose baseline the user took out is pushed after a look, and reported as it is now', async () => {
  const repo = makeRepo().clone('--bare').clone();
  const { baseCommit } = await deliver(repo.write({ 'mine.txt': 'm\n' }), { 'run.txt': 'r\n' });
  repo.write({ 'mine.txt': null }).git('rebase', '-q', '--onto', 'main', baseCommit, 'work');
  const push = (options = {}) => new WorktreeProvider().finalize('work', { repo: repo.path, push: true, ...options });

  const { message, hint } = await failureOf(push());

  expect(message).toContain('may hold');
  expect(hint).not.toContain('--without-baseline');
  expect(repo.git(...(/`git (.*?)`/.exec(hint)?.[1]?.split(' ') ?? []))).toContain('run.txt');
  expect(paths(await push({ pushBaseline: true }))).toEqual(['run.txt']);
});

test.each([
  ['reworded', {}],
  ['amended', { more: 'm' }],
])('a baseline that a run %s is not pushed with a later branch', async (_how, files) => {
  const remote = makeRepo().clone('--bare');
  const repo = remote.clone().write({ secret: 'secret' });
  const amend = (tree) => [tree.write(files).git('add', '-A'), tree.git('commit', '-q', '--amend', '-m', 'Mine')];
  await deliver(repo, amend, { branch: 'earlier' });

  const error = await failureOf(deliver(repo, { x: 'x' }, { from: 'earlier', push: true }));
  await deliver(repo, { x: 'x' }, { branch: 'apart', from: 'main', push: true });

  expect([error.code, remote.branches()]).toEqual(['PUSH_FAILED', ['apart', 'main']]);
});
