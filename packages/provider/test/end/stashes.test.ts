import { describe, expect, test } from 'vitest';
import { makeRepo, type Repo } from '../../../../fixtures/index.ts';
import { delivered } from '../../../../fixtures/worktrees.ts';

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
