import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, text } from '../../../../fixtures/delivery.ts';
import { makeRepo } from '../../../../fixtures/index.ts';

const compare = (repo) => new WorktreeProvider().diff('two', { repo: repo.path, against: 'one' });
const changedLines = ({ patch }) => patch.match(/^[-+](?![-+]).*/gm);

test('two attempts are compared by their work, whatever their baselines and starts', async () => {
  const repo = makeRepo({ a: text() }).write({ draft: 'd\n' });
  await deliver(repo, { a: text({ 5: 'one' }), same: 's\n' }, { branch: 'one' });
  repo.commit({ draft: null, main: 'm\n' });
  repo.write({ a: text({ 20: 'mine' }) });
  await deliver(repo, { a: text({ 5: 'two', 20: 'mine' }), same: 's\n' }, { branch: 'two' });

  const found = await compare(repo);

  expect([changedLines(found), found.warnings]).toEqual([['-one', '+two'], []]);
});

test('attempts that changed different versions of a line are compared with a warning, and no markers', async () => {
  const repo = makeRepo({ a: 'a\n' });
  await deliver(repo, { a: 'one\n' }, { branch: 'one' });
  await deliver(repo.write({ a: 'mine\n', draft: 'd\n' }), { a: 'two\n' }, { branch: 'two' });

  const found = await compare(repo);

  expect([changedLines(found), found.warnings]).toEqual([['-one', '+two'], [expect.stringContaining('changed in a')]]);
});
