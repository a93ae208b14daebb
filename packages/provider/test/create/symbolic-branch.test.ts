import { expect, test } from 'vitest';
import { failureOf, makeRepo, startRun } from '../../../../fixtures/index.ts';

test('a branch that is a symbolic ref is refused, since its commits would move another branch', async () => {
  const repo = makeRepo();
  repo.git('symbolic-ref', 'refs/heads/master', 'refs/heads/main');

  const error = await failureOf(startRun(repo, { branch: 'master' }));

  expect([error.code, error.message]).toEqual(['INVALID_BRANCH', expect.stringContaining('would move main')]);
  expect(repo.git('symbolic-ref', 'refs/heads/master')).toBe('refs/heads/main');
});
