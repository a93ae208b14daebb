import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Barrier, freshPath, inside, makeRepo, type Repo, writeScript } from '../../fixtures/index.ts';
import { create, delivered, provider } from './helpers.ts';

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
    ['merges main over a baseline', (tree: Repo) => tree.git('merge', '-q', '--no-edit', 'main')],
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

describe('the shared stash list', () => {
  function withStash(): { repo: Repo; stash: string } {
    const repo = makeRepo().write({ 'a.txt': 'stashed\n' });
    repo.git('stash', '-q');
    return { repo, stash: repo.rev('stash') };
  }

  test("the user's stash survives a run that pops it, and a gc", async () => {
    const { repo, stash } = withStash();
    const { warnings } = await delivered(repo, 'work', (tree) => {
      tree.git('stash');
      tree.git('stash', 'pop');
      repo.git('gc', '-q', '--prune=now');
    });

    repo.git('stash', 'store', /git stash store (\S+)`/.exec(warnings.join())?.[1] ?? '');
    expect(repo.rev('stash')).toBe(stash);
    expect(repo.refs('refs/coppice/pins')).toEqual([]);
  });

  test('a stash that the run left is named, and one that it left alone is not', async () => {
    const { repo } = withStash();
    const { warnings } = await delivered(repo, 'work', (tree) =>
      tree.write({ 'a.txt': 'x\n' }).git('stash', '-m', 'wip'),
    );
    expect(warnings).toEqual([expect.stringMatching(/left a stash.*wip/)]);
    expect(repo.refs('refs/coppice')).toEqual([]);
  });
});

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
