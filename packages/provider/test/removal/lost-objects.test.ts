import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { beforeGit } from '../../../../fixtures/git-wrapper.ts';
import { failureOf, makeRepo, needsGit, startRun } from '../../../../fixtures/index.ts';
import { provider, released } from '../../../../fixtures/worktrees.ts';

describe('objects that git collects during an ending', () => {
  test.for(['write-tree', 'commit-tree', 'update-ref'])('before %s are written again', async (command) => {
    const repo = makeRepo();
    await released(repo, 'work', (tree) => tree.write({ 'new.txt': 'n\n' }));
    const hasRun = beforeGit(command, `git -C '${repo.path}' gc --prune=now`);
    expect(await provider().finalize('work', { repo: repo.path })).toMatchObject({
      autoCommitted: true,
      files: [{ path: 'new.txt' }],
    });
    expect(hasRun()).toBe(true);
    expect([repo.show('work', 'new.txt'), repo.git('fsck', '--no-dangling')]).toEqual(['n\n', '']);
  });

  test('are written again under a git that passes over a missing starting point', needsGit(2, 45), async () => {
    const repo = makeRepo();
    await released(repo, 'work', (tree) => tree.write({ 'new.txt': 'n\n' }));
    const hasRun = beforeGit('commit-tree', `git -C '${repo.path}' gc --prune=now`);
    await provider().finalize('work', { repo: repo.path });
    expect([hasRun(), repo.show('work', 'new.txt')]).toEqual([true, 'n\n']);
  });

  test.for(['finalize', 'discard'])('at every try of %s keep the worktree, and break no ref', async (ending) => {
    const repo = makeRepo();
    const run = await startRun(repo, { detach: true });
    run.tree.write({ 'new.txt': 'n\n' });
    const blob = run.tree.git('hash-object', 'new.txt');
    beforeGit('update-ref', `rm -f '${repo.path}/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}'`, { once: false });
    expect(await failureOf(provider()[ending]('work', { repo: repo.path }))).toMatchObject({
      preservedPath: run.path,
      cause: { code: 'OBJECTS_MISSING' },
    });
    expect([run.tree.status(), repo.rev('work'), repo.refs('refs/coppice')]).toEqual([
      ['?? new.txt'],
      run.baseCommit,
      [],
    ]);
    expect(repo.tryGit('gc')).toBe(true);
  });

  test('are packed if a collection is under way, which may delete loose ones later', async () => {
    const repo = makeRepo();
    repo.git('gc', '-q');
    const run = await startRun(repo);
    run.tree.write({ 'new.txt': 'n\n' });
    repo.write({ '.git/gc.pid': '1 elsewhere' });
    await run.finalize();
    for (const name of readdirSync(repo.file('.git/objects')).filter((one) => one.length === 2))
      rmSync(repo.file(`.git/objects/${name}`), { recursive: true });
    expect(repo.show('work', 'new.txt')).toBe('n\n');
  });
});

test.for(['finalize', 'discard', 'destroy', 'prune'])(
  "%s keeps the folder if a run's own commit is damaged",
  async (way) => {
    const repo = makeRepo();
    const tree = await released(repo, 'work', (one) => one.commit({ 'new.txt': 'n\n' }));
    const blob = repo.rev('work:new.txt');
    const file = `.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`;
    repo.write({ [file]: null }).write({ [file]: '' });
    const options = { repo: repo.path };
    const said =
      way === 'prune'
        ? (await provider().prune({ ...options, olderThan: 0 })).kept[0].reason
        : (await failureOf(provider()[way]('work', options))).message;
    expect(said).toContain('missing or damaged');
    expect(tree.read('new.txt')).toBe('n\n');
  },
);
