import { chmodSync, chownSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { freshPath, makeRepo, startRun } from '../../../../fixtures/index.ts';

const FILES = { 'a.txt': 'a\n', 'src/b.txt': 'b\n' };

test.each([
  ['the source alone', '/.git', 'a\n', 0],
  ['worktrees alone', '/.git/', 'a\r\n', 0],
  ['the whole clone', '/', 'a\r\n', 1],
])(
  'with a conditional include for %s, each run has the bytes of a fresh checkout',
  async (_what, end, bytes, spares) => {
    const [repo, included] = [makeRepo(FILES), freshPath()];
    writeFileSync(included, '[core]\nautocrlf = true\n');
    repo.git('config', `includeIf.gitdir:${repo.path}${end}.path`, included);
    const first = await startRun(repo);
    expect(first.tree.read('a.txt')).toBe(bytes);
    first.tree.write({ 'a.txt': 'by the run\n' });
    await first.discard();

    expect(await new WorktreeProvider().listSpares({ repo: repo.path })).toHaveLength(spares);
    expect((await startRun(repo)).tree.read('a.txt')).toBe(bytes);
  },
);

test.skipIf(process.getuid?.() !== 0)("under a setgid `path`, each run has that folder's group", async () => {
  const team = freshPath();
  mkdirSync(team);
  chownSync(team, 0, 50);
  chmodSync(team, 0o2775);
  const repo = makeRepo({ ...FILES, '.coppice.yaml': JSON.stringify({ path: team }) });
  await (await startRun(repo)).discard();

  const { tree } = await startRun(repo);

  expect(['.', 'src', 'src/b.txt'].map((path) => statSync(tree.file(path)).gid)).toEqual([50, 50, 50]);
});
