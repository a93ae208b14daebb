import { expect, test } from 'vitest';
import { apply, deliver } from '../../../../fixtures/delivery.ts';
import { makeRepo, startRun } from '../../../../fixtures/index.ts';

const paths = ({ files }) => files.map(({ path }) => path);

test.each([true, false])("what a run merges from a helper's worktree is its work (baseline: %s)", async (dirty) => {
  const repo = makeRepo().write(dirty ? { 'mine.txt': 'm\n' } : {});
  const run = await startRun(repo);
  const helper = await startRun(run.tree, { branch: 'helper' });
  helper.tree.commit({ 'helped.txt': 'h\n', '.multica/brief.md': 'b\n' });
  await helper.release();
  run.tree.git('merge', '-q', 'helper');

  const outcome = await run.finalize({ withoutBaseline: true });

  expect(paths(outcome)).toEqual(['helped.txt']);
  expect(repo.changed('main', 'work')).toEqual(['helped.txt']);
  expect(paths(await apply(repo))).toEqual(['helped.txt']);
});

test('an older branch that a run merges is not its work', async () => {
  const repo = makeRepo();
  const old = 'A <a@example.com> 1000000000 +0000';
  repo.commit({ 'old.txt': 'o\n' });
  const [tree, parent] = [repo.git('rev-parse', 'main^{tree}'), repo.rev('main~')];
  repo.write({ object: `tree ${tree}\nparent ${parent}\nauthor ${old}\ncommitter ${old}\n\nOld\n` });
  repo.git('branch', 'old', repo.git('hash-object', '-wt', 'commit', 'object'));
  repo.write({ object: null }).git('reset', '-q', '--hard', parent);

  const outcome = await deliver(repo, (run) => [run.git('merge', '-q', 'old'), run.write({ 'run.txt': 'r\n' })]);

  expect(paths(outcome)).toEqual(['run.txt']);
});

test('a run that undoes the baseline commit and leaves its files is warned of', async () => {
  const repo = makeRepo().write({ 'mine.txt': 'm\n' });

  const outcome = await deliver(repo, (tree) => tree.git('reset', '-q', 'HEAD~'));

  expect(paths(outcome)).toEqual(['mine.txt']);
  expect(outcome.warnings).toEqual([expect.stringContaining('may also hold your uncommitted work')]);
});
