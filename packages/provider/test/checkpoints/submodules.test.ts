import { expect, test } from 'vitest';
import { readState } from '../../../../fixtures/checkpoints.ts';
import { inside, type Repo, startRun } from '../../../../fixtures/index.ts';
import { makeSuperproject, provider } from '../../../../fixtures/worktrees.ts';

const checkouts = (top: Repo): Repo[] => ['.', 'lib', 'lib/deep'].map((path) => inside({ path: top.file(path) }));

test('work in submodules is restored, and is forked after its run has gone and git has collected garbage', async () => {
  const repo = makeSuperproject().write({ 'lib/mine.txt': 'mine\n' });
  const run = await startRun(repo);
  const [, lib, deep] = checkouts(run.tree);
  lib.commit({ 'committed.txt': 'c\n' });
  lib.write({ 'lib.txt': 'edited\n', 'out.log': 'ignored\n' });
  deep.write({ 'new.txt': 'n\n' });
  const state = checkouts(run.tree).map(readState);
  expect([(await run.checkpoint()).created, (await run.checkpoint()).created]).toEqual([true, false]);

  lib.git('reset', '-q', '--hard', 'HEAD^');
  deep.commit({ 'new.txt': null, 'wrong.txt': 'w\n' });
  lib.write({ 'staged.txt': 'only in the index\n' }).git('add', 'staged.txt');
  lib.write({ 'staged.txt': 'later\n' });
  await expect(run.restore()).rejects.toMatchObject({ code: 'RESTORE_FAILED', files: ['lib/staged.txt'] });
  lib.git('add', 'staged.txt');
  expect((await run.restore()).warnings).toEqual([]);
  expect(checkouts(run.tree).map(readState)).toEqual(state);
  lib.write({ 'out.log': null });
  const withoutIgnored = checkouts(run.tree).map(readState);

  await run.discard();
  await provider().prune({ repo: repo.path, expireSaved: 0, expireCheckpoints: '1d' });
  for (const checkout of checkouts(repo)) checkout.git('gc', '-q', '--prune=now');
  const fork = await startRun(repo, { branch: 'fork', fork: 'work:1' });
  expect([checkouts(fork.tree).map(readState), fork.warnings]).toEqual([withoutIgnored, []]);

  await fork.finalize();
  await provider().prune({ repo: repo.path, expireCheckpoints: 0 });
  const [, usersLib, usersDeep] = checkouts(repo);
  for (const checkout of checkouts(repo)) {
    checkout.git('gc', '-q', '--prune=now');
    expect(checkout.refs('refs/coppice/checkpoints')).toEqual([]);
  }
  const commit = repo.rev('fork:lib');
  expect(usersLib.filesAt(commit)).toEqual(expect.arrayContaining(['committed.txt', 'mine.txt']));
  expect(usersDeep.filesAt(usersLib.rev(`${commit}:deep`))).toEqual(['deep.txt', 'new.txt']);
});
