import { cpSync, existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CAN_MOUNT, Disk } from '../../fixtures/disk.ts';
import { closeTestHome, findProgram, inside, makeRepo, openTestHome, Repo, readFiles } from '../../fixtures/index.ts';
import { create, provider, THOROUGH } from '../../fixtures/worktrees.ts';
import { choose, runWithFault } from './scenes.ts';

function onDisk(source: Repo): { disk: Disk; repo: Repo } {
  const disk = new Disk();
  const repo = new Repo(join(disk.path, 'repo'));
  cpSync(source.path, repo.path, { recursive: true, filter: (path) => !lstatSync(path).isSocket() });
  process.env.COPPICE_HOME = join(disk.path, 'home');
  disk.flush();
  return { disk, repo };
}

describe.skipIf(!CAN_MOUNT)('a power cut', () => {
  test.for(['finalize', 'discard'])('just after %s leaves the commits, the edits and the trash', async (ending) => {
    const { disk, repo } = onDisk(makeRepo({ '.gitignore': '*.log\n' }));
    const worktree = await create(repo.write({ 'mine.txt': 'mine\n' }));
    inside(worktree).commit({ 'committed.txt': 'c\n' });
    inside(worktree).write({ 'new.txt': 'n\n', 'out.log': 'ignored\n' });
    const { savedRef = 'work', trash } = await worktree[ending]();
    disk.reboot();

    const contents = ['mine.txt', 'committed.txt', 'new.txt'].map((path) => repo.show(savedRef, path));
    expect(contents).toEqual(['mine\n', 'c\n', 'n\n']);
    expect(readFiles(trash.path)).toEqual({ 'out.log': 'file ignored\n' });
    expect((await provider().listDelivered({ repo: repo.path })).length).toBe(ending === 'finalize' ? 1 : 0);
  });

  test.skipIf(!findProgram('git-lfs'))('just after a finalize leaves the content that Git LFS holds', async () => {
    const source = makeRepo({ '.gitattributes': '*.bin filter=lfs\n' });
    source.git('lfs', 'install', '--local', '--skip-repo');
    const { disk, repo } = onDisk(source);
    const worktree = await create(repo);
    inside(worktree).write({ 'model.bin': 'weights\n' });
    await worktree.finalize();
    disk.reboot();
    expect(Object.values(readFiles(repo.file('.git/lfs/objects')))).toEqual(['file weights\n']);
  });

  test.for(['finalize', 'discard'])(
    'at any step of %s leaves the work on a ref or in its folder',
    { timeout: 3_600_000 },
    async (ending, { annotate }) => {
      const { length } = /^steps: (.*)$/m.exec(await cutDuring(ending, 'count'))[1].split(',');
      const points = choose(length, THOROUGH ? length : 1);
      for (const point of points) await cutDuring(ending, `script:${point}`);
      await annotate(`${points.length} cuts`);
    },
  );
});

async function cutDuring(ending: string, fault: string): Promise<string> {
  await closeTestHome();
  openTestHome();
  const { disk, repo } = onDisk(makeRepo());
  const tree = inside(await create(repo, 'work', { ttl: 0 })).write({ 'new.txt': 'n\n' });
  disk.flush();
  const { stderr } = await runWithFault(repo, fault, [ending, 'work'], disk.cutScript);
  disk.reboot();

  const copies = existsSync(tree.file('new.txt'))
    ? [tree.read('new.txt')]
    : [...repo.refs('refs/heads/work'), ...repo.refs('refs/coppice/saved')].map((ref) =>
        repo.tryGit('cat-file', '-e', `${ref}:new.txt`) ? repo.show(ref, 'new.txt') : '',
      );
  expect(copies, fault).toContain('n\n');
  return stderr;
}
