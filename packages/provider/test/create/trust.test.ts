import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { failureOf, freshPath, inside, makeRepo, testHome } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

const create = (repo, options = {}) => new WorktreeProvider().create({ repo: repo.path, ...options });

function isUntrusted(repo, { branch }) {
  const folder = repo.file('.git/coppice/worktrees');
  const records = readdirSync(folder).map((name) => JSON.parse(readFileSync(`${folder}/${name}`, 'utf8')));
  return records.find((record) => record.branch === branch).untrusted;
}

test("a pull request's code stays untrusted when it is adopted, continued or built on", async () => {
  const origin = new Origin();
  const repo = origin.clone();
  origin.publish('refs/pull/1/head', { 'pr.txt': '' });
  const first = await create(repo, { branch: 'review', pr: 1 });
  expect(isUntrusted(repo, first)).toBe(true);
  expect(isUntrusted(repo, await create(first))).toBe(true);
  inside(first).commit({ 'fix.txt': '' });
  await first.release();

  const adopted = await create(repo, { branch: 'review' });
  expect(isUntrusted(repo, adopted)).toBe(true);
  await adopted.release();
  await new WorktreeProvider().destroy(adopted.path);
  const continued = await create(repo, { branch: 'review' });
  expect(isUntrusted(repo, continued)).toBe(true);
  expect(isUntrusted(repo, await create(repo, { from: 'review' }))).toBe(true);
  await continued.finalize();

  repo.git('branch', '-D', 'review');
  await (await create(repo, { branch: 'review' })).writeSidecar('note', '');
  expect(isUntrusted(repo, { branch: 'review' })).toBe(false);
});

test('settings never come from a pull request, wherever it is checked out', async () => {
  const origin = new Origin();
  const repo = origin.clone().write({ '.coppice.yaml': 'path: .mine\n' });
  const theirs = freshPath('theirs');
  origin.publish('refs/pull/1/head', {
    '.coppice.yaml': `path: ${theirs}\n`,
    '.archon/config.yaml': 'worktree: [broken\n',
  });
  const review = await create(repo, { branch: 'review', pr: 1 });
  const nested = await create(review);
  const deeper = await create(nested);
  expect([review, nested, deeper].map(({ path }) => dirname(path))).toEqual(Array(3).fill(repo.file('.mine')));

  inside(review).commit({ 'fix.txt': '' });
  await review.finalize();
  repo.git('switch', '--quiet', '--force', 'review');
  expect(await create(repo)).toMatchObject({
    path: expect.stringContaining(testHome().coppiceHome),
    warnings: [expect.stringContaining('were not read')],
  });
  expect(existsSync(theirs)).toBe(false);
});

test("a pull request's own post-checkout hook does not run", async () => {
  const origin = new Origin();
  const author = origin.clone().write({ 'hooks/post-checkout': '#!/bin/sh\ntouch ran\n' });
  author.git('add', '--chmod=+x', 'hooks');
  author.git('commit', '-qm', 'hook');
  author.git('push', '-q', 'origin', 'HEAD:refs/pull/1/head', 'HEAD:refs/heads/dev');
  const repo = origin.clone('--config', 'core.hooksPath=hooks');

  const review = await create(repo, { pr: 1 });

  expect(existsSync(`${review.path}/ran`)).toBe(false);
  expect(review.warnings).toEqual([expect.stringContaining('hook was not run')]);
  expect(existsSync(`${(await create(repo, { base: 'dev' })).path}/ran`)).toBe(true);
});

test('worktrees in a folder of the checkout show in neither its status nor a later baseline', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'path: .worktrees\n' });
  const [first, second] = [await create(repo, { branch: 'feat/a' }), await create(repo, { branch: 'feat-a' })];
  expect([first, second].map(({ path }) => dirname(path))).toEqual(Array(2).fill(repo.file('.worktrees')));
  expect(second).toMatchObject({ baseline: null, warnings: [] });
  expect(repo.status()).toEqual([]);

  inside(first).write({ 'work.txt': '' });
  expect((await first.finalize()).files).toEqual([{ path: 'work.txt', status: 'added' }]);
  expect(existsSync(first.path)).toBe(false);
});

test('two clones that name one folder for worktrees do not meet in it, and the git directory is refused', async () => {
  const folder = freshPath('shared');
  const repo = makeRepo({ '.coppice.yaml': `path: ${folder}\n` });
  const [one, other] = [await create(repo, { branch: 'fix' }), await create(repo.clone(), { branch: 'fix' })];
  expect(one.path).not.toBe(other.path);
  expect([one, other].map(({ path }) => dirname(dirname(path)))).toEqual([folder, folder]);

  repo.write({ '.coppice.yaml': 'path: .git/worktrees\n' });
  expect((await failureOf(create(repo))).code).toBe('INVALID_CONFIG');
});
