import { readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram, freshPath, makeRepo, Repo, startRun } from '../../../../fixtures/index.ts';
import { daysAgo } from '../../../../fixtures/worktrees.ts';

const lfsTest = test.skipIf(!findProgram('git-lfs'));

async function startLfsRun() {
  const repo = makeRepo();
  repo.git('lfs', 'install');
  repo.git('lfs', 'track', '*.bin');
  repo.commit();
  return { repo, run: await startRun(repo) };
}

lfsTest.each([
  ['deleted', rmSync],
  ['emptied', truncateSync],
  ['zeroed', (file) => writeFileSync(file, Buffer.alloc('precious'.length))],
  ['deleted with all else', (file) => rmSync(join(file, '../../../..'), { recursive: true })],
])("content of the run's that was %s in the LFS store is stored again", async (_what, damage) => {
  const { repo, run } = await startLfsRun();
  // Git reads a file again that is as new as the index.
  utimesSync(run.tree.write({ 'run.bin': 'precious' }).file('run.bin'), daysAgo(1), daysAgo(1));
  run.tree.commit();
  const entries = readdirSync(repo.file('.git/lfs/objects'), { recursive: true, withFileTypes: true });
  for (const entry of entries) if (entry.isFile()) damage(join(entry.parentPath, entry.name));

  await run.finalize();

  expect(repo.git('cat-file', '--filters', 'work:run.bin')).toBe('precious');
});

lfsTest('a pointer whose content was never fetched is delivered', async () => {
  const { repo, run } = await startLfsRun();
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 128\n`;
  run.tree.write({ 'theirs.bin': pointer });

  await run.finalize();

  expect([pointer.length, repo.show('work', 'theirs.bin')]).toEqual([128, pointer]);
});

lfsTest('a sparse partial clone delivers offline after the run merged files that it never fetched', async () => {
  const origin = makeRepo({ 'in/a': 'a\n', 'out/b': 'b\n' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const repo = new Repo(freshPath());
  origin.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${origin.path}`, repo.path);
  repo.git('sparse-checkout', 'set', 'in');
  const run = await startRun(repo);
  repo.write({ '.git/lfs/objects/none': '' });
  origin.commit({ 'out/b': 'newer\n' });
  repo.git('fetch', '-q');
  run.tree.git('merge', '-q', '--no-stat', '--ff-only', 'origin/main');
  origin.write({ '.git': null });
  run.tree.write({ 'in/a': 'edited\n' });

  await run.finalize();

  expect(repo.show('work', 'in/a')).toBe('edited\n');
});
