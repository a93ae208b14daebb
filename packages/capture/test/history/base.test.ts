import { describe, expect, test } from 'vitest';
import { inside, makeRepo, type Repo } from '../../../../fixtures/index.ts';
import { create } from '../../../../fixtures/worktrees.ts';

const paths = ({ files }: { files: { path: string }[] }): string[] => files.map(({ path }) => path);

describe('a run that changes history', () => {
  async function start(dirty: boolean) {
    const repo = makeRepo().write(dirty ? { 'mine.txt': 'uncommitted\n' } : {});
    const worktree = await create(repo);
    inside(worktree).commit({ 'run.txt': 'r\n' });
    repo.write({ 'upstream.txt': 'u\n' }).git('add', 'upstream.txt');
    repo.git('commit', '-qm', 'upstream');
    return { repo, worktree, tree: inside(worktree) };
  }

  test.each([true, false])('has its base found again after a rebase (baseline: %s)', async (dirty) => {
    const { repo, worktree, tree } = await start(dirty);
    tree.git('rebase', '-q', 'main');
    tree.write({ 'late.txt': 'l\n' });

    const outcome = await worktree.finalize();

    expect(repo.changed(outcome.baseCommit, 'work')).toEqual(['late.txt', 'run.txt']);
    expect(outcome).toMatchObject({ warnings: [], baseline: dirty ? outcome.baseCommit : null });
  });

  test('has its base found again after it merges a newer main', async () => {
    const { worktree, tree } = await start(false);
    tree.git('merge', '-q', '--no-edit', 'main');
    expect(paths(await worktree.finalize())).toEqual(['run.txt']);
  });

  test('keeps its work apart from what it merged, also when another branch has taken that work in', async () => {
    const { repo, worktree } = await start(false);
    repo.git('branch', 'backup', 'work');
    expect(paths(await worktree.finalize())).toEqual(['run.txt']);
  });

  test.each([
    ['squashes the baseline into its work', (tree: Repo) => [tree.git('reset', '--soft', 'HEAD~2'), tree.commit()]],
    [
      'amends the baseline',
      (tree: Repo) => [tree.git('reset', '--soft', 'HEAD~'), tree.git('commit', '--amend', '-C@')],
    ],
  ])('is warned of, and loses nothing, when it %s', async (_name, rewrite) => {
    const { worktree, tree } = await start(true);
    rewrite(tree);
    const outcome = await worktree.finalize();
    expect(outcome.warnings).toEqual([expect.stringContaining('can no longer be told apart')]);
    expect(paths(outcome)).toContain('run.txt');
  });

  test('has its base found again when it drops the baseline by rebasing onto main', async () => {
    const { worktree, tree } = await start(true);
    tree.git('rebase', '-q', '--onto', 'main', worktree.baseCommit);
    const outcome = await worktree.finalize();
    expect(paths(outcome)).toEqual(['run.txt']);
    expect(outcome.baseline).toBeNull();
  });
});
