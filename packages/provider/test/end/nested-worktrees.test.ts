import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { failureOf, makeRepo, Repo, startRun } from '../../../../fixtures/index.ts';
import { create } from '../../../../fixtures/worktrees.ts';

describe('a worktree that the run made inside its own', () => {
  test('is unregistered, with its work on a ref and its branch free', async () => {
    const repo = makeRepo({ '.gitignore': '.agents/\n' });
    const run = await startRun(repo);
    run.tree.git('worktree', 'add', '-q', '-b', 'helper', '.agents/helper');
    run.tree.write({ '.agents/helper/unsaved.txt': 'u\n', 'own.txt': 'o\n' });
    const { warnings } = await run.finalize();
    const [ref] = repo.refs('refs/coppice/saved');
    expect([repo.worktrees(), repo.show(ref, 'unsaved.txt')]).toEqual([[], 'u\n']);
    expect(warnings[0]).toContain(ref);
    expect(repo.tryGit('switch', 'helper')).toBe(true);
  });

  test('keeps the run if it is locked', async () => {
    const run = await startRun(makeRepo({ '.gitignore': '.agents/\n' }));
    run.tree.git('worktree', 'add', '-q', '--lock', '.agents/helper');
    expect(await failureOf(run.finalize())).toMatchObject({ preservedPath: run.path, files: ['.agents/helper'] });
    expect(new Repo(run.tree.file('.agents/helper')).status()).toEqual([]);
  });
});

test.each([
  ['its TMPDIR', 'finalize', (worktree) => worktree.env.TMPDIR],
  ['its TMPDIR', 'discard', (worktree) => worktree.env.TMPDIR],
  ['a cache folder', 'finalize', (worktree) => join(worktree.path, 'node_modules')],
])('ignored files and repositories of a worktree in %s go to the trash at a %s', async (_, ending, folderOf) => {
  const repo = makeRepo({ '.gitignore': '.env\nnode_modules/\n' });
  const worktree = await create(repo);
  const path = join(folderOf(worktree), 'helper');
  repo.git('worktree', 'add', '-q', '-b', 'helper', path);
  new Repo(path).write({ '.env': 'secret\n', 'lib/x': 'x\n', 'node_modules/m': 'm\n' }).git('init', '-q', 'lib');
  const { warnings } = await worktree[ending]();
  const [, trash, names] = /days in (.*): (.*)\.$/m.exec(warnings.join('\n')) ?? [];
  expect(names).toBe('.env, lib/');
  expect(['.env', 'lib/x'].map((file) => readFileSync(join(trash, file), 'utf8'))).toEqual(['secret\n', 'x\n']);
});
