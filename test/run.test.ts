import { expect, test } from 'vitest';
import { coppiceJson, findLitter, makeRepo, readCheckout } from '../fixtures/index.ts';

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
