// Usage: node bench/ready.mjs [--rounds N] [--in FOLDER] REPOSITORY...
// The time until a worktree is ready to test, for a repository whose .coppice.yaml has `install`. It works on a clone in
// FOLDER, whose disk is the one measured. HOME stays yours, for the package manager's registry and cache.
import assert from 'node:assert';
import { execFile, execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, realpathSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { WorktreeProvider } from 'coppice';
import { backgroundDone, Samples } from './measure.mjs';
import { cloneRepository, git } from './repository.mjs';

const PLAIN = '`git worktree add` and the install';
const READY = { spare: 'ready, from a spare', cold: 'ready, from the cache with no spare' };
const BACKGROUND = { spare: 'background: scrubbing the spare and repairing its copy', cold: 'background: deleting it' };
const WORKTREES = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '7' }, in: { type: 'string', default: tmpdir() } },
});
assert(positionals.length > 0, 'Name a repository whose .coppice.yaml has `install`.');
let branches = 0;

for (const original of positionals) {
  const scratch = realpathSync(mkdtempSync(join(values.in, 'coppice-bench-')));
  try {
    await benchReady(resolve(original), scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function benchReady(original, scratch) {
  const repo = await cloneRepository(join(scratch, 'repo'), original);
  // Its edits may have hit a manifest, and plain git would not see them.
  await git(repo.path, 'checkout', '--quiet', '--', '.');
  copyFileSync(join(original, '.coppice.yaml'), join(repo.path, '.coppice.yaml'));
  for (const [key, value] of Object.entries({ name: 'Bench', email: 'bench@example.com' }))
    await git(repo.path, 'config', `user.${key}`, value);
  const home = join(scratch, 'home');
  let fromSpare = false;
  const info = (_fields, message) => (fromSpare ||= message === "used a spare's copy of the install");
  const logger = { debug() {}, warn() {}, info };
  const providers = {
    spare: new WorktreeProvider({ home, logger, config: { setup: [] } }),
    cold: new WorktreeProvider({ home, logger, config: { setup: [], pool: { size: 0 } } }),
  };
  const { installs, warnings } = await providers.spare.warm({ repo: repo.path });
  assert(installs.length === 1, `${original} has no install that can be cached. ${warnings.join(' ')}`);
  const [{ command, fileCount, bytes }] = installs;

  const addWithGit = async () => {
    const path = join(scratch, `plain-${++branches}`);
    await git(repo.path, 'worktree', 'add', '--quiet', '-b', basename(path), path);
    await promisify(execFile)('sh', ['-ec', command], { cwd: path, maxBuffer: 1 << 28 });
    return () => git(repo.path, 'worktree', 'remove', '--force', path);
  };
  const addWithCoppice = async (kind) => {
    fromSpare = false;
    const worktree = await providers[kind].create({ repo: repo.path });
    assert.deepEqual([worktree.installed, fromSpare], ['cached', kind === 'spare']);
    return () => worktree.discard();
  };
  const playRound = async (samples) => {
    await settle(scratch);
    await (await samples.time(PLAIN, addWithGit))();
    for (const kind of ['cold', 'spare']) {
      await settle(scratch);
      await (await samples.time(READY[kind], () => addWithCoppice(kind)))();
      await samples.time(BACKGROUND[kind], () => backgroundDone(home));
    }
  };

  await playRound(new Samples());
  const samples = new Samples();
  for (let round = 0; round < Number(values.rounds); round++) await playRound(samples);
  samples.print(`${basename(original)}: ${repo.files} tracked files, and ${fileCount} from \`${command}\``, [
    [PLAIN],
    [READY.spare, PLAIN],
    [READY.cold, PLAIN],
    [BACKGROUND.spare],
    [BACKGROUND.cold],
  ]);

  const plain = await measureDisk(scratch, addWithGit);
  const ours = await measureDisk(scratch, () => addWithCoppice('cold'));
  await backgroundDone(home);
  const sizes = `${inMiB(plain)} with plain git and ${inMiB(ours)} with Coppice`;
  console.log(`\n${WORKTREES} ready worktrees take ${sizes}. The cache takes ${inMiB(bytes)}.`);
}

/** By the disk's free space, since a file's own size does not show the blocks that it shares. */
async function measureDisk(folder, add) {
  const free = async () => {
    await settle(folder);
    const { bfree, bsize } = statfsSync(folder);
    return bfree * bsize;
  };
  const before = await free();
  const removals = [];
  while (removals.length < WORKTREES) removals.push(await add());
  const used = before - (await free());
  for (const remove of removals) await remove();
  return used;
}

/** No step pays for the writes of the one before it. XFS frees a deleted file's blocks a moment later. */
async function settle(folder) {
  execFileSync('sync', process.platform === 'linux' ? ['-f', folder] : []);
  await sleep(1000);
}

function inMiB(bytes) {
  return `${Math.round(bytes / 2 ** 20).toLocaleString('en-US')} MiB`;
}
