import { expect, test } from 'vitest';
import { freshPath, inside, makeRepo, Repo } from '../../../../fixtures/index.ts';
import { create, makeSuperproject } from '../../../../fixtures/worktrees.ts';

test.each([
  ['TMPDIR', 'is there'],
  ['COPPICE_STATE_DIR', 'was deleted'],
])("a worktree in the run's %s is saved and unregistered, when the run's own folder %s", async (variable, folder) => {
  const repo = makeRepo();
  const worktree = await create(repo);
  const helper = new Repo(`${worktree.env[variable]}/helper`);
  inside(worktree).git('worktree', 'add', '-q', '-b', 'helper', helper.path);
  helper.write({ 'open.txt': 'open\n' });
  if (folder === 'was deleted') inside(worktree).write({ '.': null });

  const { warnings } = await worktree.discard();

  const [saved] = repo.refs('refs/coppice/saved');
  expect([repo.show(saved, 'open.txt'), repo.worktrees()]).toEqual(['open\n', []]);
  expect(warnings.join()).toContain(saved);
});

test('the commits of a nested worktree that the run deleted are saved, and it is unregistered', async () => {
  const repo = makeRepo();
  const worktree = await create(repo);
  inside(worktree).git('worktree', 'add', '-q', '--detach', 'helper');
  const commit = new Repo(inside(worktree).file('helper')).commit({ x: 'x\n' });
  inside(worktree).write({ helper: null });

  await worktree.finalize();

  expect(repo.refs('refs/coppice/saved').map((ref) => repo.rev(ref))).toEqual([commit]);
  expect(repo.worktrees()).toEqual([]);
});

test("a worktree of the run's submodule that lies elsewhere keeps its files, and is named", async () => {
  const worktree = await create(makeSuperproject());
  const outside = new Repo(freshPath());
  new Repo(inside(worktree).file('lib')).git('worktree', 'add', '-q', '--detach', outside.path);

  const { warnings } = await worktree.finalize();

  expect([warnings, outside.read('lib.txt')]).toEqual([[expect.stringContaining(outside.path)], 'lib\n']);
});

test("another repository's worktree that goes to the trash is named, with the command that frees its branch", async () => {
  const other = makeRepo();
  const worktree = await create(makeRepo({ '.gitignore': '.agents/\n' }));
  other.git('worktree', 'add', '-q', '-b', 'helper', inside(worktree).file('.agents/helper'));

  const { warnings } = await worktree.finalize();

  other.git(...(/`git (-C .*)`/.exec(warnings.join('\n'))?.[1].split(' ') ?? []));
  expect(other.tryGit('switch', 'helper')).toBe(true);
});
