import { describe, expect, test } from 'vitest';
import { findLitter, makeRepo, Repo, startRun } from '../../../../fixtures/index.ts';
import { abandoned, makeSuperproject, provider } from '../../../../fixtures/worktrees.ts';

describe('a baseline', () => {
  const savedFiles = (repo: Repo, path = 'a.txt') => repo.refs('refs/coppice/saved').map((ref) => repo.show(ref, path));

  test.for(['finalize', 'discard'])('whose content has left the checkout outlives %s', async (ending) => {
    const repo = makeRepo().write({ 'a.txt': 'draft\n', 'kept.txt': 'k\n' });
    const run = await startRun(repo);
    repo.git('checkout', '--', 'a.txt');
    expect((await run[ending]()).warnings).toEqual([expect.stringMatching(/began with in a\.txt\. It is saved/)]);
    expect([savedFiles(repo), repo.branches()]).toEqual([['draft\n'], ['main']]);
  });

  test('outlives a prune, and a run that resets it away', async () => {
    const repo = makeRepo().write({ 'new.txt': 'draft\n' });
    await abandoned(repo, 'idle');
    const run = await startRun(repo);
    run.tree.git('reset', '--hard', 'HEAD^');
    run.tree.commit({ 'other.txt': 'o\n' });
    repo.write({ 'new.txt': null });
    await run.finalize();
    await provider().prune({ repo: repo.path });
    expect(savedFiles(repo, 'new.txt')).toEqual(['draft\n', 'draft\n']);
  });

  test("keeps a submodule's part that has left the checkout", async () => {
    const repo = makeSuperproject().write({ 'lib/lib.txt': 'draft\n' });
    const run = await startRun(repo);
    const lib = new Repo(repo.file('lib'));
    lib.git('checkout', '--', '.');
    expect((await run.finalize()).warnings).toEqual([expect.stringContaining('lib/lib.txt')]);
    expect(lib.refs('refs/coppice/saved').map((ref) => lib.show(ref, 'lib.txt'))).toContain('draft\n');
  });

  test('that the user has committed and edited further is not saved', async () => {
    const repo = makeRepo().write({ 'a.txt': 'draft\n' });
    const run = await startRun(repo);
    repo.commit();
    // An ending would save it, as the way back from the edit, for a run that left no work.
    await run.release();
    repo.write({ 'a.txt': 'next\n' });
    expect([(await provider().finalize('work', { repo: repo.path })).warnings, findLitter(repo)]).toEqual([[], []]);
  });
});
