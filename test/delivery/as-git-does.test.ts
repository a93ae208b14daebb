// Set-ups in which git itself works, and so must Coppice.
import { createServer } from 'node:http';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { coppice, failureOf, findProgram, makeRepo, startRun } from '../../fixtures/index.ts';
import { listen } from '../../fixtures/remotes.ts';
import { deliver, listDelivered, text } from './deliver.ts';

test('a rename counts alike in diffStat, the list and the summary of a run', async () => {
  const repo = makeRepo({ 'old.txt': text() });
  const { stderr } = await coppice(repo, 'run', '-b', 'work', '--', 'git', 'mv', 'old.txt', 'new.txt');
  const change = { files: 1, insertions: 0, deletions: 0 };
  expect(stderr).toContain('1 file changed (+0 -0)');
  expect(await listDelivered(repo)).toMatchObject([{ change }]);
  expect(await new WorktreeProvider().diffStat('main', 'work', { repo: repo.path })).toEqual(change);
});

test('diffStat takes safe.bareRepository and safe.directory from the environment', async () => {
  const repo = makeRepo();
  const linked = repo.clone('--bare');
  linked.git('worktree', 'add', '-q', '../checkout');
  Object.assign(process.env, {
    GIT_TEST_ASSUME_DIFFERENT_OWNER: '1',
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GIT_CONFIG_VALUE_0: '*',
    GIT_CONFIG_KEY_1: 'safe.bareRepository',
    GIT_CONFIG_VALUE_1: 'explicit',
  });
  for (const path of [repo.path, linked.file('../checkout')]) {
    const { baseCommit, commit } = await deliver({ path }, { 'x.txt': 'x\n' });
    const stat = await new WorktreeProvider().diffStat(baseCommit, commit, { repo: path });
    expect(stat).toEqual({ files: 1, insertions: 1, deletions: 0 });
  }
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
