import { describe, expect, test } from 'vitest';
import { failureOf, makeRepo, Repo, startRun } from '../../../../fixtures/index.ts';

describe('a worktree that the run made inside its own', () => {
  test('is unregistered, with its work on a ref and its branch free', async () => {
    const repo = makeRepo({ '.gitignore': '.agents/\n' });
    const run = await startRun(repo);
    run.tree.git('worktree', 'add', '-q', '-b', 'helper', '.agents/helper');
    run.tree.write({ '.agents/helper/unsaved.txt': 'u\n', 'own.txt': 'o\n' });
    const { warnings } = await run.finalize();
    const [ref] = repo.refs('refs/coppice/saved');
    expect([repo.worktrees(), repo.show(ref, 'unsaved.txt')]).toEqual([[], 'u\n']);
    expect(warnings[0]).toContain(ref);
    expect(repo.tryGit('switch', 'helper')).toBe(true);
  });

  test('keeps the run if it is locked', async () => {
    const run = await startRun(makeRepo({ '.gitignore': '.agents/\n' }));
    run.tree.git('worktree', 'add', '-q', '--lock', '.agents/helper');
    expect(await failureOf(run.finalize())).toMatchObject({ preservedPath: run.path, files: ['.agents/helper'] });
    expect(new Repo(run.tree.file('.agents/helper')).status()).toEqual([]);
  });
});
