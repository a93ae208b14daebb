import { expect, test } from 'vitest';
import { makeRepo } from '../../../../fixtures/repo.ts';
import { branchKey, branchKeyOfSavedRef, savedRef } from '../../src/index.ts';

const BRANCHES = ['feat', 'feat/a', 'feat-a', 'Feat-A', '日本語', '中文', 'x'.repeat(300)];

test('branches that look alike get keys that differ, also on a disk that ignores case', () => {
  expect(new Set(BRANCHES.map((branch) => branchKey(branch).toLowerCase())).size).toBe(BRANCHES.length);
});

test("git takes the saved refs of any branches side by side, and each leads back to its branch's key", () => {
  const repo = makeRepo();
  const head = repo.rev('HEAD');
  for (const branch of BRANCHES) repo.git('update-ref', savedRef(branch, 'discarded', head), head);

  expect(repo.refs('refs/coppice').map(branchKeyOfSavedRef).sort()).toEqual(
    BRANCHES.map((name) => branchKey(name)).sort(),
  );
  expect(branchKeyOfSavedRef('refs/heads/a/b/c')).toBeUndefined();
});
