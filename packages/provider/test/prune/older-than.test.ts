import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Barrier, makeRepo, type Repo, start } from '../../../../fixtures/index.ts';
import { branches, prune } from '../../../../fixtures/prune.ts';
import { daysAgo, editJson, provider, recordFile, released } from '../../../../fixtures/worktrees.ts';

describe('--older-than', () => {
  function age(repo: Repo, tree: Repo, branch: string, ...files: string[]): void {
    editJson(recordFile(repo, branch), { usedAt: daysAgo(8) });
    const log = join(tree.git('rev-parse', '--absolute-git-dir'), 'logs/HEAD');
    for (const file of [log, ...files.map((name) => tree.file(name))].filter(existsSync))
      utimesSync(file, daysAgo(8), daysAgo(8));
  }

  test('commits the work of an old worktree to its branch, and leaves one that was used or edited lately', async () => {
    const repo = makeRepo();
    const edit = (tree: Repo) => tree.write({ 'new.txt': 'n\n' });
    age(repo, (await released(repo, 'old', edit)).write({ '.multica/x': 'sidecar' }), 'old', 'new.txt', '.multica/x');
    age(repo, await released(repo, 'old-clean'), 'old-clean');
    age(repo, await released(repo, 'edited', edit), 'edited');
    await released(repo, 'recent', edit);

    expect(branches((await prune(repo, { olderThan: '7d' })).removed)).toEqual(['old', 'old-clean']);

    expect(repo.changed('main', 'old')).toEqual(['new.txt']);
    expect(repo.branches()).toContain('old-clean');
    expect(repo.worktrees()).toHaveLength(2);
  });

  test('keeps a worktree whose work no commit can hold, or whose commit fails', async () => {
    const repo = makeRepo();
    await released(repo, 'nested', (tree) => tree.git('init', '-q', 'inner'));
    await released(repo, 'bisecting', (tree) => tree.git('bisect', 'start'));
    expect(branches((await prune(repo, { olderThan: 0 })).kept)).toEqual(['bisecting', 'nested']);

    const tree = await released(repo, 'unsigned', (unsigned) => unsigned.write({ 'new.txt': 'n\n' }));
    repo.git('config', 'commit.gpgSign', 'true');
    repo.git('config', 'gpg.program', 'false');
    expect(branches((await provider().prune({ repo: repo.path, olderThan: 0 })).kept)).toContain('unsigned');
    expect(tree.read('new.txt')).toBe('n\n');
  });
});

test('a released worktree stays for as long as a process is in it', async () => {
  const [repo, barrier] = [makeRepo(), new Barrier()];
  const tree = await released(repo, 'work');
  const visitor = start('sh', ['-c', `${barrier.script}; echo late > late.txt`], { cwd: tree.path });
  await barrier.reached();

  expect((await prune(repo, { olderThan: 0 })).kept).toMatchObject([{ reason: expect.stringContaining('a process') }]);

  barrier.open();
  await visitor.done;
  expect(branches((await prune(repo, { olderThan: 0 })).removed)).toEqual(['work']);
  expect(repo.show('work', 'late.txt')).toBe('late\n');
});
