import { expect, test } from 'vitest';
import { makeRepo } from '../../../fixtures/repo.ts';
import { resolveCommit, updateRefs } from '../src/index.ts';
import { gitAt } from './helpers.ts';

test('no ref is updated if one of them is not where it was expected', async () => {
  const repo = makeRepo();
  const [first, second] = [repo.rev('HEAD'), repo.commit()];
  const update = (from) =>
    updateRefs(
      gitAt(repo),
      [
        { ref: 'refs/heads/new', to: first, from: null },
        { ref: 'refs/heads/main', to: first, from },
      ],
      'test',
    );

  await expect(update(first)).rejects.toMatchObject({ code: 'GIT_FAILED' });
  expect([repo.branches(), repo.rev('main')]).toEqual([['main'], second]);

  await update(second);
  expect([repo.rev('new'), repo.rev('main')]).toEqual([first, first]);
});

test('a revision resolves to a commit or to nothing, and is never an option', async () => {
  const repo = makeRepo();
  repo.git('tag', '-m', 'annotated', 'v1');
  const resolve = (revisions) => Promise.all(revisions.map((revision) => resolveCommit(gitAt(repo), revision)));

  expect(await resolve(['main', 'v1', ':/first'])).toEqual(Array(3).fill(repo.rev('HEAD')));
  expect(await resolve(['none', 'main:a.txt', '--all', '^main'])).toEqual(Array(4).fill(undefined));
});
