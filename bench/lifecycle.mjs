// One worktree at a time: Coppice and plain git take turns, and each starts on a quiet machine.
import assert from 'node:assert';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WorktreeProvider } from 'coppice';
import { backgroundDone, Samples } from './measure.mjs';
import { git } from './repository.mjs';

const TARGETS = { 5000: { spare: 0.25, cold: 1, cycle: 0.3 }, 50000: { spare: 0.12, cold: 0.9, cycle: 0.2 } };
const CYCLES = 8;
const STATES = ['', ', source just edited', ', no earlier snapshot'];
const ADD = '`git worktree add`';
const GIT_CYCLE = "git's add, commit, remove";
const BACKGROUND = { spare: 'background: scrubbing a spare', cold: 'background: deleting a folder' };
const NEW_JANITOR = 'background: scrubbing a spare, in a new janitor';

let branches = 0;

export async function benchLifecycle(title, repo, scratch, rounds) {
  const home = join(scratch, 'home');
  let fromSpare = false;
  const logger = { debug() {}, warn() {}, info: (_fields, message) => (fromSpare ||= message === 'used a spare') };
  const providers = {
    spare: new WorktreeProvider({ home, logger }),
    cold: new WorktreeProvider({ home, logger, config: { pool: { size: 0 } } }),
  };
  await providers.spare.warm({ repo: repo.path });

  const create = async (samples, name, kind, background = BACKGROUND[kind]) => {
    fromSpare = false;
    const worktree = await samples.time(name, () => providers[kind].create({ repo: repo.path }));
    assert.deepEqual([fromSpare, worktree.untrackedCount], [kind === 'spare', 5]);
    await worktree.finalize();
    await samples.time(background, () => backgroundDone(home));
  };
  const createInEachState = async (samples, name, kind) => {
    rmSync(join(repo.path, '.git/coppice/snapshot.json'), { force: true });
    await create(samples, `${name}, no earlier snapshot`, kind);
    // A file that was clean is the dearer case, since only git's look at every file finds it.
    appendFileSync(join(repo.path, repo.clean.pop() ?? repo.edited), '// more\n');
    await sleep(100);
    await create(samples, `${name}, source just edited`, kind);
    await create(samples, name, kind);
  };
  const playRound = async (samples) => {
    const path = join(scratch, 'plain');
    await samples.time(ADD, () => git(repo.path, 'worktree', 'add', '--quiet', '-b', `plain-${++branches}`, path));
    await git(repo.path, 'worktree', 'remove', path);
    await createInEachState(samples, 'cold create', 'cold');
    // A janitor is reused only by a caller with the same environment.
    process.env.BENCH_ROUND = String(branches);
    await create(samples, 'create before a new janitor', 'spare', NEW_JANITOR);
    await createInEachState(samples, 'create from a spare', 'spare');

    await samples.time(GIT_CYCLE, () => cycleWithGit(repo, path));
    const start = performance.now();
    await samples.time('create, edit, finalize, repeated', () => cycleWithCoppice(repo, providers.spare), {
      per: CYCLES,
    });
    await backgroundDone(home);
    samples.add('the same, until the background is done', (performance.now() - start) / CYCLES);
  };

  await playRound(new Samples());
  const samples = new Samples();
  for (let round = 0; round < rounds; round++) await playRound(samples);
  const target = TARGETS[repo.files] ?? {};
  samples.print(title, [
    [ADD],
    ...STATES.map((state) => [`create from a spare${state}`, ADD, target.spare]),
    ...STATES.map((state) => [`cold create${state}`, ADD, target.cold]),
    [GIT_CYCLE],
    ['create, edit, finalize, repeated', GIT_CYCLE, target.cycle],
    ['the same, until the background is done', GIT_CYCLE],
    [BACKGROUND.spare],
    [NEW_JANITOR],
    [BACKGROUND.cold],
  ]);
}

async function cycleWithGit(repo, path) {
  await git(repo.path, 'worktree', 'add', '--quiet', '-b', `plain-${++branches}`, path);
  appendFileSync(join(path, repo.edited), '// by the run\n');
  await git(path, 'commit', '--quiet', '--all', '--message=work');
  await git(repo.path, 'worktree', 'remove', path);
}

async function cycleWithCoppice(repo, provider) {
  for (let cycle = 0; cycle < CYCLES; cycle++) {
    const worktree = await provider.create({ repo: repo.path });
    appendFileSync(join(worktree.path, repo.edited), '// by the run\n');
    assert.equal((await worktree.finalize()).files.length, 1);
  }
}
