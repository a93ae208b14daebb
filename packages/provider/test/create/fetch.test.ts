import { existsSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  coppiceJson,
  failureOf,
  findLitter,
  freshPath,
  inside,
  makeRepo,
  readCheckout,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';
import { listen, Origin } from '../../../../fixtures/remotes.ts';

const create = (repo, options) => new WorktreeProvider().create({ repo: repo.path, ...options });

test('--base starts at what the remote has now, and leaves the checkout and its branches alone', async () => {
  const origin = new Origin();
  const repo = origin.clone().write({ 'a.txt': 'uncommitted\n' });
  const tip = origin.publish('refs/heads/main', { 'new.txt': 'new\n' });
  origin.bare.git('tag', 'v1', tip);
  // A refspec such as a mirror's would move the user's own branch.
  repo.git('config', '--add', 'remote.origin.fetch', '+refs/heads/*:refs/heads/*');
  const before = readCheckout(repo);

  const { json } = await coppiceJson(repo, 'run', '-b', 'fix', '--base', 'main', '--', 'cp', 'a.txt', 'seen.txt');

  expect(json).toMatchObject({ baseCommit: tip, baseline: null, warnings: [] });
  expect(repo.show('fix', 'seen.txt')).toBe('a\n');
  expect(repo.rev('origin/main')).toBe(tip);
  expect(repo.refs('refs/tags')).toEqual([]);
  expect(readCheckout(repo)).toEqual(before);
});

test('replay brings uncommitted work onto a fetched base', async () => {
  const origin = new Origin();
  const repo = origin.clone().write({ 'a.txt': 'mine\n' });
  origin.publish('refs/heads/dev', { 'new.txt': 'theirs\n' });
  const worktree = inside(await create(repo, { base: 'dev', replay: true }));
  expect([worktree.read('a.txt'), worktree.read('new.txt')]).toEqual(['mine\n', 'theirs\n']);
});

test("the base HEAD is the setting baseBranch, or else the remote's default; a plain create ignores both", async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const trunk = origin.publish('refs/heads/trunk', { 'trunk.txt': '' });
  const dev = origin.publish('refs/heads/dev', { 'dev.txt': '' });
  origin.bare.git('symbolic-ref', 'HEAD', 'refs/heads/trunk');
  expect((await create(repo, { base: 'HEAD' })).baseCommit).toBe(trunk);

  repo.write({ '.coppice.yaml': 'baseBranch: dev\n' });
  expect((await create(repo, { base: 'HEAD' })).baseCommit).toBe(dev);
  const plain = await create(repo, {});
  expect(repo.rev(`${plain.baseline}^`)).toBe(repo.rev('HEAD'));
});

test('the remote is the one that is named, the only one, or origin', async () => {
  const origin = new Origin();
  const other = new Origin({ 'other.txt': '' });
  const repo = origin.clone('--origin', 'company');
  const baseOf = async (options = {}) => (await create(repo, { base: 'main', ...options })).baseCommit;
  expect(await baseOf()).toBe(origin.bare.rev('main'));

  repo.git('remote', 'add', 'mirror', other.bare.path);
  expect(await failureOf(baseOf())).toMatchObject({
    code: 'NO_REMOTE',
    hint: expect.stringMatching('company, mirror'),
  });
  repo.git('remote', 'rename', 'company', 'origin');
  expect(await baseOf()).toBe(origin.bare.rev('main'));
  repo.write({ '.coppice.yaml': 'remote: mirror\n' });
  expect(await baseOf()).toBe(other.bare.rev('main'));
  expect(await baseOf({ remote: 'origin' })).toBe(origin.bare.rev('main'));
});

test.each(['refs/pull/7/head', 'refs/merge-requests/7/head'])('--pr starts at %s', async (ref) => {
  const origin = new Origin();
  const repo = origin.clone().write({ 'a.txt': 'uncommitted\n' });
  const head = origin.publish(ref, { 'pr.txt': '' });
  const before = readCheckout(repo);

  const { json } = await coppiceJson(repo, 'run', '--pr', '7', '--', 'test', '-f', 'pr.txt');

  expect(json).toMatchObject({ exitCode: 0, baseCommit: head, baseline: null, branch: null });
  expect(readCheckout(repo)).toEqual(before);
  expect(findLitter(repo)).toEqual([]);
});

test('from pins a commit of a pull request', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const pinned = origin.publish('refs/pull/7/head', { 'pr.txt': '1' });
  origin.publish('refs/pull/7/head', { 'pr.txt': '2' });
  expect(inside(await create(repo, { pr: 7, from: pinned })).read('pr.txt')).toBe('1');
});

test('an existing branch is continued without the remote, and a warning says so', async () => {
  const repo = makeRepo();
  repo.git('branch', 'fix');
  const first = await create(repo, { branch: 'fix', base: 'main' });
  expect(first.warnings).toEqual([expect.stringContaining('main was not fetched')]);
  await first.release();
  const second = await create(repo, { branch: 'fix', pr: 3 });
  expect(second.warnings).toEqual([expect.stringContaining('pull request 3 was not fetched')]);
});

test('what cannot be fetched is refused by name, and nothing is left', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  origin.publish('refs/heads/x/refs/heads/absent', {});
  const cases = [
    [{ base: 'absent' }, 'INVALID_REF', 'no branch "absent"'],
    [{ base: 'ma*' }, 'INVALID_BRANCH', 'ma*'],
    [{ base: '--all' }, 'INVALID_BRANCH', '--all'],
    [{ base: 'main:main' }, 'INVALID_BRANCH', 'main:main'],
    [{ pr: 9 }, 'INVALID_REF', 'no pull request 9'],
    [{ pr: '*' }, 'INVALID_ARGUMENT', '*'],
    [{ pr: 1.5 }, 'INVALID_ARGUMENT', '1.5'],
    [{ base: 'main', remote: origin.bare.path }, 'NO_REMOTE', origin.bare.path],
    [{ base: 'main', fetchTimeout: 'soon' }, 'INVALID_ARGUMENT', 'soon'],
  ] as const;
  for (const [options, code, text] of cases) {
    expect(await failureOf(create(repo, options))).toMatchObject({ code, message: expect.stringContaining(text) });
  }
  expect((await failureOf(create(makeRepo(), { pr: 1 }))).code).toBe('NO_REMOTE');
  expect(findLitter(repo)).toEqual([]);
});

test('parallel fetches in a shallow clone each get their own commit', async () => {
  const origin = new Origin();
  const repo = origin.clone('--depth=1', '--no-local');
  const main = origin.publish('refs/heads/main', { 'main.txt': '' });
  const pulls = [1, 2, 3].map((number) => origin.publish(`refs/pull/${number}/head`, { 'pr.txt': `${number}` }));
  const flags = [...[1, 2, 3].map((number) => `--pr=${number}`), ...Array(3).fill('--base=main')];

  const results = await Promise.all(flags.map((flag) => coppiceJson(repo, 'create', flag)));

  expect(results.map(({ json }) => json.error ?? json.baseCommit)).toEqual([...pulls, main, main, main]);
});

test('a remote that is not there gives a clear error', async () => {
  const repo = makeRepo();
  repo.git('remote', 'add', 'origin', freshPath('nowhere'));
  const error = await failureOf(create(repo, { base: 'main' }));
  expect(error).toMatchObject({ code: 'FETCH_FAILED', message: expect.stringMatching(/from origin.*nowhere/) });
  expect(findLitter(repo)).toEqual([]);
});

test('a remote that wants a password fails without a prompt or a dialog', async () => {
  const server = createHttpServer((_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end());
  const repo = makeRepo();
  const asked = freshPath('asked');
  repo.git('remote', 'add', 'origin', `http://127.0.0.1:${await listen(server)}/repo.git`);
  Object.assign(process.env, { no_proxy: '*', SSH_ASKPASS: writeScript(freshPath(), `touch '${asked}'`) });

  const error = await failureOf(create(repo, { base: 'main' }));

  expect(error).toMatchObject({ code: 'FETCH_FAILED', message: expect.stringContaining('Username') });
  expect(existsSync(asked)).toBe(false);
});

test('a silent remote is given up on, holds up no other create, and can be cancelled', async () => {
  let connections = 0;
  const repo = makeRepo();
  repo.git('remote', 'add', 'origin', `git://127.0.0.1:${await listen(createServer(() => connections++))}/repo.git`);
  const cancel = new AbortController();
  const waiting = failureOf(create(repo, { base: 'main', fetchTimeout: 0, signal: cancel.signal }));
  await until(() => connections === 1);

  await (await create(repo, {})).discard();
  const error = await failureOf(create(repo, { pr: 1, fetchTimeout: '200ms' }));
  cancel.abort();

  expect(error).toMatchObject({ code: 'FETCH_FAILED', message: expect.stringContaining('said nothing') });
  expect((await waiting).code).toBe('CANCELLED');
  expect(findLitter(repo)).toEqual([]);
});
