import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { failureOf, findProgram, freshPath, makeRepo, onCleanup, Repo } from '../../../../fixtures/index.ts';
import { create, delivered } from '../../../../fixtures/worktrees.ts';

const canMount =
  ['mkfs.exfat', 'mount.exfat-fuse'].every(findProgram) &&
  existsSync('/dev/fuse') &&
  process.getuid?.() === 0 &&
  spawnSync('losetup', ['--find']).status === 0;

function makeRepoOnExfat() {
  const [image, disk] = [freshPath('image'), freshPath('disk')];
  writeFileSync(image, '');
  truncateSync(image, 16 << 20);
  mkdirSync(disk);
  execFileSync('mkfs.exfat', [image]);
  execFileSync('mount', ['-t', 'exfat-fuse', '-o', 'loop', image, disk], { stdio: 'ignore' });
  onCleanup(() => execFileSync('umount', ['--lazy', disk]));
  makeRepo().git('clone', '-q', '.', `${disk}/repo`);
  return new Repo(`${disk}/repo`);
}

test.skipIf(!canMount)("a name that the disk takes for another branch's is refused, packed or not", async () => {
  const repo = makeRepoOnExfat();
  for (const name of ['proj-12', 'été', 'team/old']) repo.git('branch', name);
  repo.git('pack-refs', '--all');
  repo.git('branch', 'feature/old');
  mkdirSync(repo.file('.git/refs/heads/left'));
  const before = repo.git('for-each-ref');

  for (const name of ['PROJ-12', 'Proj-12/more', 'ÉTÉ', 'Team/new', 'Feature/new', 'feature/OLD', 'Left/new'])
    expect(await failureOf(create(repo, name))).toMatchObject({ code: 'INVALID_BRANCH', branch: name });

  expect([repo.git('for-each-ref'), repo.worktrees()]).toEqual([before, []]);
  await delivered(repo, 'feature/New', (tree) => tree.write({ 'new.txt': 'n\n' }));
  expect(repo.branches()).toContain('feature/New');
});

test.skipIf(process.platform !== 'linux')(
  'names that only look alike are allowed where the disk tells them apart',
  async () => {
    const repo = makeRepo();
    repo.git('branch', 'été');

    for (const name of ['Été', 'été'.normalize('NFD')]) await create(repo, name);

    expect(repo.branches()).toHaveLength(4);
  },
);
