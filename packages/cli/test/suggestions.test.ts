import { expect, test } from 'vitest';
import { deliver } from '../../../fixtures/delivery.ts';
import { coppiceJson, makeRepo } from '../../../fixtures/index.ts';

test.each([
  [['aply', 'x'], 'apply'],
  [['list', '--deliverd'], '--delivered'],
  [['diff', 'fix/isue-1'], 'fix/issue-1'],
  [['discard', 'issue-1'], 'fix/issue-1'],
])('%j gets a suggestion', async (args, meant) => {
  const repo = makeRepo();
  await deliver(repo, { x: 'x' }, { branch: 'fix/issue-1' });

  expect((await coppiceJson(repo, ...args)).json.error.message).toMatch(new RegExp(`Did you mean "?${meant}"?\\?`));
});
