import { expect, test } from 'vitest';
import { deliver, text } from '../../../../fixtures/delivery.ts';
import { makeRepo } from '../../../../fixtures/index.ts';

const squash = (tree) => [tree.git('reset', '-q', '--soft', 'main'), tree.git('commit', '-qm', 'squashed')];

async function deliverBesideMain(theirs, end) {
  const repo = makeRepo();
  repo.commit({ 'a.txt': text() });
  const outcome = await deliver(repo, (tree) => {
    tree.commit({ 'a.txt': text({ 1: 'run' }) });
    repo.commit(theirs);
    end(tree);
  });
  return { repo, outcome };
}

test.each([
  ['a squash drops their file', { 'b.txt': 'b\n' }, squash],
  ['a squash takes back their line', { 'a.txt': text({ 20: 'theirs' }) }, squash],
  ['a squash overwrites their line', { 'a.txt': text({ 1: 'theirs' }) }, squash],
  ['a reset is left uncommitted', { 'b.txt': 'b\n' }, (tree) => tree.git('reset', '-q', 'main')],
  ['a merge keeps only its own side', { 'b.txt': 'b\n' }, (tree) => tree.git('merge', '-q', '-sours', 'main')],
])("undoing others' commits is caught when %s", async (_name, theirs, end) => {
  const { outcome } = await deliverBesideMain(theirs, end);
  expect(outcome.warnings).toEqual([expect.stringMatching(`undoes 1 commit .* in ${Object.keys(theirs)}`)]);
});

test.each([
  ['a squash that follows a merge', (tree) => [tree.git('merge', '-q', 'main'), squash(tree)]],
  ['a revert', (tree) => [tree.git('reset', '-q', '--hard', 'main'), tree.git('revert', '--no-edit', 'main')]],
  ['a deletion after a rebase', (tree) => [tree.git('rebase', '-q', 'main'), tree.write({ 'b.txt': null })]],
  ['a squash that was mended', (tree) => [squash(tree), tree.git('checkout', 'main', '--', 'b.txt')]],
])('%s is not taken for an accident', async (_name, end) => {
  expect((await deliverBesideMain({ 'b.txt': 'b\n' }, end)).outcome.warnings).toEqual([]);
});
