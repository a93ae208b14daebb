// Many delivered branches: the cost of listing them, and of pruning those that are merged.
import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { appendFileSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { WorktreeProvider } from 'coppice';
import { backgroundDone, Samples } from './measure.mjs';
import { git } from './repository.mjs';

const BRANCHES = 1000;
const COMMAND = fileURLToPath(new URL('../dist/bin.cjs', import.meta.url));
const REFERENCE = '`git branch --merged`';
/** What becomes of ten branches in a row. `open` ones stay unmerged. */
const FATES = ['merge', 'open', 'squash', 'open', 'merge', 'squash', 'open', 'open', 'squash', 'merges main'];

export async function benchDelivered(repo, scratch, rounds) {
  await deliverMany(repo, join(scratch, 'home'));
  await measureDelivered(repo.path, scratch, rounds);
}

export async function measureDelivered(original, scratch, rounds) {
  const merged = (BRANCHES / FATES.length) * FATES.filter((fate) => fate === 'merge' || fate === 'squash').length;
  const [list, prune] = ['`coppice list --delivered`', `\`coppice prune --merged\`, deleting ${merged}`];
  const samples = new Samples();
  const cwd = join(scratch, 'copy');
  const options = { cwd, env: { ...process.env, COPPICE_HOME: join(scratch, 'home') }, maxBuffer: 1 << 28 };
  const coppice = async (...args) =>
    JSON.parse((await promisify(execFile)(process.execPath, [COMMAND, ...args, '--json'], options)).stdout);
  for (let round = 0; round < rounds; round++) {
    cpSync(original, cwd, { recursive: true });
    await samples.time(REFERENCE, () => git(cwd, 'branch', '--merged'));
    const { delivered } = await samples.time(list, () => coppice('list', '--delivered'));
    assert.deepEqual([delivered.length, delivered.filter((branch) => branch.merged).length], [BRANCHES, merged]);
    await samples.time(prune, () => coppice('prune', '--merged'));
    assert.equal((await git(cwd, 'branch', '--list', 'run/*')).stdout.split('\n').length - 1, BRANCHES - merged);
    rmSync(cwd, { recursive: true });
  }
  // The target is 50 times git's time, or 3 s if that is more.
  const target = Math.floor(Math.max(50, 3000 / samples.quantile(REFERENCE, 0.5)));
  samples.print('1,000 delivered branches', [[REFERENCE], [list, REFERENCE, target], [prune, REFERENCE, target]]);
}

/** Real runs, ten at a time. Each edits a file that main goes on to change too, and adds one. Half have a baseline. */
export async function deliverMany({ path, clean }, home) {
  const provider = new WorktreeProvider({ home });
  for (let first = 0; first < BRANCHES; first += FATES.length) {
    const runs = [];
    for (const [at, fate] of FATES.entries()) {
      const number = first + at;
      const replay = fate !== 'merge' && at !== 1 && at !== 3 && at !== 5;
      const worktree = await provider.create({ repo: path, branch: `run/${number}`, replay });
      appendFileSync(join(worktree.path, clean[(number * 7) % (clean.length - 1)]), `// run ${number}\n`);
      writeFileSync(join(worktree.path, `new-${number}.txt`), `The work of run ${number}.\n`);
      runs.push({ fate, worktree });
    }
    appendFileSync(join(path, clean.at(-1)), `// main at ${first}\n`);
    await git(path, 'commit', '--quiet', '--message=Main moves', '--', clean.at(-1));
    for (const { fate, worktree } of runs) {
      if (fate === 'merges main') await git(worktree.path, 'merge', '--quiet', '--no-edit', 'main');
      const { branch, files } = await worktree.finalize();
      if (fate === 'merge') await git(path, 'merge', '--quiet', '--no-edit', branch);
      if (fate !== 'squash') continue;
      await git(path, 'cherry-pick', branch);
      assert.equal(files.length, 2);
    }
  }
  await backgroundDone(home);
  // A clone with this many commits has been through an automatic gc.
  await git(path, 'gc', '--quiet');
}
