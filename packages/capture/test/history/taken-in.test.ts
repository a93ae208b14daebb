import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { apply, deliver, diff } from '../../../../fixtures/delivery.ts';
import { makeRepo } from '../../../../fixtures/index.ts';

const paths = ({ files }) => files.map(({ path }) => path);
const merge = (tree) => tree.git('merge', '-q', '--no-edit', 'main');

function moveMain(repo, files = { 'theirs.txt': 't\n' }) {
  repo.write(files).git('add', ...Object.keys(files));
  repo.git('commit', '-qm', 'main moves');
}

async function deliverOnBaseline() {
  const repo = makeRepo().write({ 'mine.txt': 'm\n' });
  await deliver(repo, (tree) => tree.commit({ 'run.txt': 'r\n' }));
  moveMain(repo);
  return repo;
}

test('main, merged on top of a baseline, is not the work of that run or of a later one', async () => {
  const repo = await deliverOnBaseline();

  const outcome = await deliver(repo, merge);

  expect(paths(outcome)).toEqual(['run.txt']);
  expect(repo.changed(outcome.baseCommit, 'work')).toEqual(['run.txt']);
  repo.git('gc', '-q', '--prune=now');
  expect(await diff(repo)).toMatchObject({
    baseCommit: outcome.baseCommit,
    files: [{ path: 'run.txt' }],
    warnings: [],
  });
  expect(paths(await deliver(repo, (tree) => tree.write({ 'z.txt': 'z\n' })))).toEqual(['run.txt', 'z.txt']);
  const [listed] = await new WorktreeProvider().listDelivered({ repo: repo.path, details: true });
  expect(listed.change.files).toBe(2);
  const published = await new WorktreeProvider().finalize('work', { repo: repo.path, withoutBaseline: true });
  expect(published).toMatchObject({ baseline: null, files: [{ path: 'run.txt' }, { path: 'z.txt' }] });
});

test('main, merged by the user after the delivery, is not the work', async () => {
  const repo = await deliverOnBaseline();
  repo.write({ 'mine.txt': null }).git('switch', '-q', 'work');
  merge(repo);
  repo.git('switch', '-q', 'main');

  expect(paths(await diff(repo))).toEqual(['run.txt']);
  expect(paths(await deliver(repo, (tree) => tree.write({ 'z.txt': 'z\n' })))).toEqual(['run.txt', 'z.txt']);
});

test('how a run settles a conflict between main and the baseline is not its work', async () => {
  const repo = await deliverOnBaseline();
  moveMain(repo, { 'mine.txt': 'finished\n' });

  const outcome = await deliver(repo, (tree) => tree.git('merge', '-q', '--no-edit', '-Xours', 'main'));

  expect(paths(outcome)).toEqual(['run.txt']);
});

test('a second apply brings nothing that the branch has merged from main', async () => {
  const repo = await deliverOnBaseline();
  await apply(repo);
  await deliver(repo, (tree) => [merge(tree), tree.write({ 'z.txt': 'z\n' })]);
  repo.write({ 'theirs.txt': null });

  expect(paths(await apply(repo))).toEqual(['z.txt']);
});

test('main is not the work after a rebase that drops a baseline which main has since committed', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'm\n' });
  const outcome = await deliver(repo, (tree) => {
    tree.commit({ 'mine.txt': 'm\nrun\n' });
    repo.commit({ 'theirs.txt': 't\n' });
    tree.git('rebase', '-q', 'main');
  });

  expect(outcome).toMatchObject({ files: [{ path: 'mine.txt', status: 'modified' }], warnings: [] });
});
