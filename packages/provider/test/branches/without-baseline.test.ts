import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, diff, text } from '../../../../fixtures/delivery.ts';
import { makeRepo, readCheckout } from '../../../../fixtures/index.ts';

const dirtyRepo = () => makeRepo({ a: text() }).write({ a: text({ 1: 'mine' }), untracked: 'mine\n' });

test("the run's commits stand on the original HEAD, with their messages and authors", async () => {
  const repo = dirtyRepo();
  const before = readCheckout(repo);

  const work = (tree) => {
    tree
      .write({ a: text({ 1: 'mine', 20: 'run' }) })
      .git('commit', '-qam', 'Edit a', '--author', 'Run <r@example.com>');
    tree.write({ b: 'b' });
  };
  const outcome = await deliver(repo, work, { withoutBaseline: true, message: 'Add b' });

  expect(outcome).toMatchObject({
    commit: repo.rev('work'),
    baseCommit: repo.rev('main'),
    baseline: null,
    warnings: [],
  });
  expect(repo.lines('log', '--format=%s, %an', 'main..work')).toEqual(['Add b, Test User', 'Edit a, Run']);
  expect([repo.filesAt('work'), repo.show('work', 'a')]).toEqual([['a', 'b'], text({ 20: 'run' })]);
  expect((await diff(repo)).baseCommit).toBe(repo.rev('main'));
  expect(repo.show(repo.refs('refs/coppice/saved')[0] ?? '', 'untracked')).toBe('mine\n');
  expect(readCheckout(repo)).toEqual(before);
});

const DEPENDENT = {
  'edits an uncommitted line': [{ a: text({ 1: 'mine, and the run' }) }, 'a'],
  'edits an untracked file': [{ untracked: 'mine\nrun\n' }, 'untracked'],
  'deletes an untracked file': [{ untracked: null, b: 'b' }, 'untracked'],
  'undoes an uncommitted edit': [{ a: text() }, 'a'],
};

test.each(Object.keys(DEPENDENT))('the baseline stays, with a warning, if the run %s', async (name) => {
  const [work, file] = DEPENDENT[name];
  const repo = dirtyRepo();

  const outcome = await deliver(repo, work, { withoutBaseline: true });

  expect(outcome.baseline).toBe(repo.rev('work^'));
  expect(outcome.warnings).toEqual([expect.stringContaining(`depends on your uncommitted work in ${file}.`)]);
});

test('work that the run amended into the baseline is not dropped with it', async () => {
  const repo = dirtyRepo();
  const amend = (tree) =>
    tree.write({ a: text({ 1: 'mine', 20: 'run' }) }).git('commit', '-qa', '--amend', '--no-edit');

  const { warnings } = await deliver(repo, amend, { withoutBaseline: true });

  expect(repo.show('work', 'a')).toContain('run');
  expect(warnings.at(-1)).toContain('The baseline stays');
});

test("a run's own merges are kept", async () => {
  const repo = dirtyRepo();
  const work = (tree) => {
    tree.git('switch', '-q', '--detach');
    const side = tree.commit({ side: 's' });
    tree.git('switch', '-q', 'work');
    tree.commit({ b: 'b' });
    tree.git('merge', '-q', '--no-edit', side);
  };

  await deliver(repo, work, { withoutBaseline: true });

  expect(repo.changed('main', 'work')).toEqual(['b', 'side']);
  expect(repo.lines('rev-list', '--count', 'main..work')).toEqual(['3']);
});

test('a run that changed nothing still leaves no branch', async () => {
  expect(await deliver(dirtyRepo(), {}, { withoutBaseline: true })).toMatchObject({ branch: null, warnings: [] });
});

test('the baseline can be taken out after the delivery', async () => {
  const repo = dirtyRepo();
  await deliver(repo, { b: 'b' });

  await new WorktreeProvider().finalize('work', { repo: repo.path, withoutBaseline: true });

  expect([repo.rev('work^'), repo.changed('main', 'work')]).toEqual([repo.rev('main'), ['b']]);
});
