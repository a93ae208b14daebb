// Usage: node bench/ready.mjs [--rounds N] [--only time,ext4,xfs] [--in FOLDER] REPOSITORY...
// The time until a worktree is ready to test, and the disk that ten take. It works on a clone in FOLDER, with the
// committed .coppice.yaml or else the one that `init` writes. HOME stays yours, for the package manager's cache.
import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { WorktreeProvider } from 'coppice';
import { canMount, flush, measureGrowth, measureUnshared, onOwnDisk } from './disks.mjs';
import { backgroundDone, Samples } from './measure.mjs';
import { cloneRepository, git } from './repository.mjs';

const PLAIN = '`git worktree add` and the install';
const READY = { spare: 'ready, from a spare', cold: 'ready, from the cache with no spare' };
const BACKGROUND = { spare: 'background: scrubbing the spare and repairing its copy', cold: 'background: deleting it' };
const TARGETS = { express: { spare: 0.05, cold: 0.2 }, svelte: { spare: 0.1, cold: 0.5 } };
const WORKTREES = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '5' },
    only: { type: 'string', default: 'time,ext4,xfs' },
    in: { type: 'string', default: tmpdir() },
  },
});
assert(Number(values.rounds) >= 1, '--rounds takes a number, 1 or more.');
assert(positionals.length > 0, 'Name a repository that has dependencies to install.');

for (const original of positionals.map((path) => resolve(path))) {
  for (const part of values.only.split(',')) {
    const scratch = realpathSync(mkdtempSync(join(values.in, 'coppice-bench-')));
    try {
      if (part === 'time') await benchTime(original, scratch);
      else if (canMount(part)) await onOwnDisk(part, scratch, (disk) => benchDisk(original, disk, part));
      else console.log(`\nThe disk used on ${part} is not measured: that needs root and mkfs.${part}.`);
    } finally {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

async function benchTime(original, scratch) {
  const { repo, home, warm, create } = await prepare(original, scratch);
  const { command, fileCount } = await warm('spare');
  await backgroundDone(home);
  const path = join(scratch, 'plain');
  const addWithGit = async () => {
    await git(repo.path, 'worktree', 'add', '--quiet', '-B', 'plain', path);
    await promisify(execFile)('sh', ['-ec', command], { cwd: path, maxBuffer: 1 << 28 });
  };
  const timeCreate = async (samples, kind) => {
    flush(scratch);
    await (await samples.time(READY[kind], () => create(kind))).discard();
    await samples.time(BACKGROUND[kind], () => backgroundDone(home));
  };

  // The install above has filled the package manager's cache. This makes the spare one that a run has used.
  await timeCreate(new Samples(), 'spare');
  const samples = new Samples();
  let plainBytes;
  for (let round = 0; round < Number(values.rounds); round++) {
    flush(scratch);
    await samples.time(PLAIN, addWithGit);
    plainBytes ??= measureUnshared(path);
    await git(repo.path, 'worktree', 'remove', '--force', path);
    for (const kind of ['cold', 'spare']) await timeCreate(samples, kind);
  }
  const targets = TARGETS[basename(original)];
  samples.print(`${basename(original)}: ${repo.files} tracked files, and ${fileCount} from \`${command}\``, [
    [PLAIN],
    [READY.spare, PLAIN, targets?.spare],
    [READY.cold, PLAIN, targets?.cold],
    [BACKGROUND.spare],
    [BACKGROUND.cold],
  ]);
  console.log(`\nOne plain worktree with its install takes ${inMiB(plainBytes)}, without what it has by hard link.`);
}

async function benchDisk(original, disk, kind) {
  const { home, warm, create } = await prepare(original, disk);
  const { bytes } = await warm('cold');
  await backgroundDone(home);
  const worktrees = [];
  const used = await measureGrowth(disk, async () => {
    while (worktrees.length < WORKTREES) worktrees.push(await create('cold'));
  });
  for (const worktree of worktrees) await worktree.release();
  const cache = `the cache's ${inMiB(bytes)}`;
  console.log(
    `\n${basename(original)} on ${kind}: ${WORKTREES} ready worktrees take ${inMiB(used)}, besides ${cache}.`,
  );
}

async function prepare(original, scratch) {
  const repo = await cloneRepository(join(scratch, 'repo'), original);
  // Its edits may have hit a manifest, and plain git would not see them.
  await git(repo.path, 'checkout', '--quiet', '--', '.');
  for (const [key, value] of Object.entries({ name: 'Bench', email: 'bench@example.com' }))
    await git(repo.path, 'config', `user.${key}`, value);
  const home = join(scratch, 'home');
  let fromSpare = false;
  const info = (_fields, message) => (fromSpare ||= message === "used a spare's copy of the install");
  const logger = { debug() {}, warn() {}, info };
  const providers = {
    spare: new WorktreeProvider({ home, logger }),
    cold: new WorktreeProvider({ home, logger, config: { pool: { size: 0 } } }),
  };
  await providers.spare.init({ repo: repo.path });

  const warm = async (kind) => {
    const { installs, warnings } = await providers[kind].warm({ repo: repo.path, count: kind === 'spare' ? 1 : 0 });
    assert(installs.length === 1, `${original} has no install that can be cached. ${warnings.join(' ')}`);
    return installs[0];
  };
  const create = async (kind) => {
    fromSpare = false;
    const worktree = await providers[kind].create({ repo: repo.path });
    assert.deepEqual([worktree.installed, fromSpare], ['cached', kind === 'spare']);
    return worktree;
  };
  return { repo, home, warm, create };
}

function inMiB(bytes) {
  return `${Math.round(bytes / 2 ** 20).toLocaleString('en-US')} MiB`;
}
