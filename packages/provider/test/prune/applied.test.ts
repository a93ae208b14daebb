import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { apply, deliver, listDelivered, text } from '../../../../fixtures/delivery.ts';
import { makeRepo } from '../../../../fixtures/index.ts';
import { prune } from '../../../../fixtures/prune.ts';

const WORK = { 'a.txt': text({ 5: 'retry the request twice' }) };

async function applyWork() {
  const repo = makeRepo({ 'a.txt': text() });
  const { commit } = await deliver(repo, WORK);
  await apply(repo);
  return { repo, commit };
}

test('work that was applied, edited and committed is merged, and prune saves the original', async () => {
  const { repo, commit } = await applyWork();
  repo.commit({ 'a.txt': text({ 5: 'retry the request three times', 6: 'more' }) });

  expect(await listDelivered(repo)).toMatchObject([{ merged: true }]);
  expect(await prune(repo, { merged: true })).toMatchObject({
    removed: [{ branch: 'work', reason: expect.stringContaining('with edits') }],
    saved: [{ branch: 'work', commit }],
  });
});

test.each([
  ['is not committed', (repo) => repo.git('commit', '-q', '--allow-empty', '-m', 'other')],
  ['was thrown away', (repo) => repo.commit({ 'a.txt': text({ 19: 'other' }) })],
  ['gave way to other work on the same line', (repo) => repo.commit({ 'a.txt': text({ 5: 'give up at once' }) })],
])('an apply that %s is not merged', async (_name, next) => {
  const { repo } = await applyWork();
  next(repo);
  expect(await listDelivered(repo)).toMatchObject([{ merged: false }]);
});

test('an apply is not merged while the bulk of it is uncommitted, or while only its first folder is committed', async () => {
  const repo = makeRepo({ 'a.txt': text() });
  const many = (folder: string, length: number) =>
    Object.fromEntries(Array.from({ length }, (_, at) => [`${folder}/${at}`, `${folder} ${at}\n`]));
  await deliver(repo, { ...WORK, 'new.txt': text() });
  await deliver(repo, { ...many('docs', 10), ...many('src', 30) }, { branch: 'wide' });
  for (const branch of ['work', 'wide']) await apply(repo, branch);
  repo.git('add', 'a.txt', 'docs');
  repo.git('commit', '-q', '-m', 'Some');
  expect(await listDelivered(repo)).toMatchObject([{ merged: false }, { merged: false }]);
});

test('like work that was never applied is not merged', async () => {
  const repo = makeRepo({ 'a.txt': text() });
  await deliver(repo, WORK);
  repo.commit({ 'a.txt': text({ 5: 'retry the request three times' }) });
  expect(await listDelivered(repo)).toMatchObject([{ merged: false }]);
});

test('more branches take no more git processes to list or to prune', async () => {
  const counts = [];
  for (const size of [2, 5]) {
    const repo = makeRepo({ 'a.txt': text() }).write({ 'mine.txt': 'm\n' });
    const names = Array.from({ length: size }, (_, at) => `b${at}`);
    for (const [at, branch] of names.entries())
      await deliver(repo, { 'a.txt': text({ [at * 4 + 1]: branch }) }, { branch });
    for (const branch of names) repo.git('cherry-pick', branch);
    let gits = 0;
    const logger = { info() {}, warn() {}, debug: (_fields, message) => message === 'git' && gits++ };
    const provider = new WorktreeProvider({ logger });

    await provider.listDelivered({ repo: repo.path, details: true });
    const { saved } = await provider.prune({ repo: repo.path, merged: true });

    expect(repo.branches()).toEqual(['main']);
    expect(saved.map(({ branch }) => branch)).toEqual(names);
    counts.push(gits);
  }
  // A collection elsewhere on the machine costs one more.
  expect(counts[1]).toBeLessThanOrEqual(counts[0] + 1);
});
