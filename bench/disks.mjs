import { execFileSync, spawnSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, rmSync, statfsSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** The image is sparse. */
const IMAGE_BYTES = 32 * 2 ** 30;

export function canMount(kind) {
  return process.getuid?.() === 0 && spawnSync('sh', ['-c', `losetup -f && command -v mkfs.${kind}`]).status === 0;
}

/** Runs `work` on a loop-mounted disk that nothing else writes to. */
export async function onOwnDisk(kind, scratch, work) {
  const [folder, image] = [join(scratch, kind), join(scratch, `${kind}.img`)];
  mkdirSync(folder);
  writeFileSync(image, '');
  truncateSync(image, IMAGE_BYTES);
  execFileSync(`mkfs.${kind}`, ['-q', image]);
  execFileSync('mount', ['-o', 'loop', image, folder]);
  try {
    return await work(folder);
  } finally {
    execFileSync('umount', ['--lazy', folder]);
    rmSync(image);
  }
}

/** By the disk's free space, since a file's own size does not show the blocks that it shares. */
export async function measureGrowth(folder, work) {
  const free = async () => {
    flush(folder);
    // XFS frees a deleted file's blocks a moment later.
    await sleep(1000);
    const { bfree, bsize } = statfsSync(folder);
    return bfree * bsize;
  };
  const before = await free();
  await work();
  return before - (await free());
}

/** Leaves out the files that are hard links, as to a package manager's store. */
export function measureUnshared(path) {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return stats.nlink > 1 ? 0 : stats.blocks * 512;
  return readdirSync(path).reduce((sum, name) => sum + measureUnshared(join(path, name)), stats.blocks * 512);
}

/** No step pays for the writes of the one before it. */
export function flush(folder) {
  execFileSync('sync', process.platform === 'linux' ? ['-f', folder] : []);
}
