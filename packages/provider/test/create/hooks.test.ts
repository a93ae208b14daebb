import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Barrier, freshPath, inside, makeRepo, writeScript } from '../../../../fixtures/index.ts';
import { create, delivered, provider } from '../../../../fixtures/worktrees.ts';

describe('repository hooks', () => {
  test('post-checkout runs once, after the files are there, and to its end', async () => {
    const [barrier, log] = [new Barrier(), freshPath('log')];
    const repo = makeRepo().write({ 'a.txt': 'edited\n' });
    repo.hook('post-checkout', `read answer; ${barrier.script}; echo "$3 $(cat a.txt)" >> '${log}'; echo x > made.txt`);

    const creating = create(repo);
    await barrier.reached();
    barrier.open();
    await (await creating).release();
    const outcome = await (await create(repo)).finalize();

    expect(readFileSync(log, 'utf8')).toBe('1 edited\n');
    expect(outcome.branch).toBeNull();
  });

  test('a hook that fails is reported with what it said', async () => {
    const { warnings } = await create(makeRepo().hook('post-checkout', 'echo broken >&2; exit 3'));
    expect(warnings).toEqual([expect.stringMatching(/status 3: broken/)]);
  });

  test("the run's own commits meet the hooks, and Coppice's commands do not", async () => {
    const log = freshPath('log');
    const repo = makeRepo().write({ 'a.txt': 'edited\n' });
    const names = ['pre-commit', 'commit-msg', 'post-commit', 'reference-transaction', 'post-index-change'];
    for (const name of names) repo.hook(name, `echo ${name} >> '${log}'; exit 1`);

    await delivered(repo, 'work', (tree) => tree.write({ 'new.txt': 'n\n' }));
    await provider().prune({ repo: repo.path, merged: true });
    const worktree = await create(repo);
    expect(existsSync(log)).toBe(false);

    expect(inside(worktree).tryGit('commit', '--allow-empty', '-m', 'refused')).toBe(false);
    expect(readFileSync(log, 'utf8')).toContain('pre-commit');
  });

  test('hooks in an ignored folder, as husky has them, get a warning with the way out', async () => {
    const repo = makeRepo({ '.husky/pre-commit': 'npm test\n' }).write({ '.husky/_/.gitignore': '*\n' });
    writeScript(repo.file('.husky/_/pre-commit'), 'exit 1');
    repo.git('config', 'core.hooksPath', '.husky/_');
    expect((await create(repo)).warnings).toEqual([
      expect.stringMatching(/hooks will not run.*\.husky\/_.*worktreeinclude/),
    ]);
  });

  test('hooks that a setup command installs need no warning', async () => {
    const repo = makeRepo({ '.gitignore': 'hooks/\n', '.coppice.yaml': 'setup: mkdir hooks\n' }).write({
      'hooks/x': '',
    });
    repo.git('config', 'core.hooksPath', 'hooks');
    expect((await create(repo)).warnings).toEqual([]);
  });

  test('hooks in a tracked folder run, with no warning', async () => {
    const [repo, log] = [makeRepo(), freshPath('log')];
    writeScript(repo.file('hooks/post-checkout'), `pwd > '${log}'`);
    repo.commit();
    repo.git('config', 'core.hooksPath', 'hooks');
    const { warnings, path } = await create(repo);
    expect([warnings, readFileSync(log, 'utf8')]).toEqual([[], `${path}\n`]);
  });
});
