import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo, Repo } from '../../../fixtures/repo.ts';
import { freshPath } from '../../../fixtures/test-home.ts';
import { discover } from '../src/index.ts';
import { gitAt } from './helpers.ts';

test('a subfolder leads to its checkout, whatever GIT_DIR the caller has', async () => {
  const [repo, other] = [makeRepo(), makeRepo()];
  const head = repo.rev('HEAD');
  process.env.GIT_DIR = other.file('.git');

  const found = await discover(gitAt({ path: repo.file('src') }));

  expect(found).toMatchObject({ top: repo.path, gitDir: repo.file('.git'), head, branch: 'main' });
});

test('a linked worktree has a git directory of its own, and shares the common one', async () => {
  const [repo, path] = [makeRepo(), freshPath('linked')];
  repo.git('worktree', 'add', '-q', '--detach', path);

  expect(await discover(gitAt({ path }))).toMatchObject({
    top: path,
    gitDir: repo.file('.git/worktrees/linked'),
    commonDir: repo.file('.git'),
    branch: null,
  });
});

test('a bare clone has no top, and a new repository no head', async () => {
  expect(await discover(gitAt(makeRepo().clone('--bare')))).toMatchObject({ top: null, branch: 'main' });
  expect(await discover(gitAt(makeRepo(null)))).toMatchObject({ head: null, branch: 'main' });
});

test('a path may hold a line break', async () => {
  const repo = new Repo(freshPath('two\nlines'));
  renameSync(makeRepo().path, repo.path);

  expect(await discover(gitAt(repo))).toMatchObject({ top: repo.path, commonDir: repo.file('.git') });
});
