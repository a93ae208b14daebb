import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import { coppiceJson, makeRepo } from '../../../../fixtures/index.ts';

test('discard takes several branches, and goes on past one that fails', async () => {
  const repo = makeRepo();
  for (const branch of ['a', 'b']) await deliver(repo, { x: branch }, { branch });

  const { status, json } = await coppiceJson(repo, 'discard', 'a', 'missing', 'b', 'a');

  expect(status).toBe(1);
  expect(json).toMatchObject({
    discarded: [{ branch: 'a' }, { branch: 'b' }],
    failed: [{ target: 'missing', error: { code: 'NOT_A_WORKTREE' } }],
  });
  expect(repo.branches()).toEqual(['main']);
});
