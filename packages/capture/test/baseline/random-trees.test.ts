import { WorktreeProvider } from 'coppice';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inside, makeRepo, readCheckout, readFiles } from '../../../../fixtures/index.ts';
import { apply, edits, firstFiles } from '../../../../fixtures/random-edits.ts';
import { create, THOROUGH } from '../../../../fixtures/worktrees.ts';

const put = (at: string) => ({ kind: 'write', path: at, content: '' }) as const;
const git = (to: string) => ({ kind: 'git', path: 'a', to }) as const;
const loop = { kind: 'link', path: 'a', to: 'a' } as const;

/** What `git stash create` or a plain look at the files gets wrong: first commit, the user's edits, the run's edits. */
const HARD_CASES = [
  [[put('a')], [{ kind: 'delete', path: 'a/b' }], []],
  [[put('a/a')], [loop], []],
  [[put('a/a')], [], [loop]],
  [[put('b')], [put('a'), git('add'), git('update-index --skip-worktree'), { kind: 'delete', path: 'a' }], []],
];

test('for random working trees, the run sees what the user sees, and the branch has what the run left', {
  timeout: 3_600_000,
}, async () => {
  const property = fc.asyncProperty(firstFiles, edits, edits, async (first, byUser, byRun) => {
    const repo = makeRepo(null);
    for (const one of first) apply(repo, one);
    repo.commit();
    for (const one of byUser) apply(repo, one);
    const before = readCheckout(repo);

    const worktree = await create(repo);
    const tree = inside(worktree);
    expect([readFiles(tree.path), tree.status(), worktree.warnings]).toEqual([before.files, [], []]);

    for (const one of byRun) apply(tree, one);
    const left = readFiles(tree.path);
    const { commit } = await worktree.finalize();
    expect(readCheckout(repo)).toEqual(before);
    const check = makeRepo(null);
    repo.git(`--work-tree=${check.path}`, 'read-tree', '--empty');
    repo.git(`--work-tree=${check.path}`, 'read-tree', '--reset', '-u', commit);
    expect(readFiles(check.path)).toEqual(left);
  });
  await fc.assert(property, { seed: 20_261_225, examples: HARD_CASES, numRuns: THOROUGH ? 300 : 12 });
});

test('a user who edits between creates is seen each time, with a spare and without', {
  timeout: 3_600_000,
}, async () => {
  const rounds = fc.array(
    edits.map((all) => all.slice(0, 5)),
    { minLength: 3, maxLength: 3 },
  );
  const property = fc.asyncProperty(firstFiles, rounds, fc.constantFrom(0, 2), async (first, byUser, size) => {
    const repo = makeRepo(null);
    for (const one of first) apply(repo, one);
    repo.commit();
    const provider = new WorktreeProvider({ config: { pool: { size } } });

    for (const round of [[], ...byUser]) {
      for (const one of round) apply(repo, one);
      const before = readCheckout(repo);

      const worktree = await provider.create({ repo: repo.path });

      const tree = inside(worktree);
      expect([readFiles(tree.path), tree.status(), worktree.warnings]).toEqual([before.files, [], []]);
      expect(tree.rev('HEAD')).toBe(worktree.baseCommit);
      expect((await worktree.finalize()).branch).toBeNull();
      expect(readCheckout(repo)).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 20_261_226, numRuns: THOROUGH ? 300 : 6 });
});
