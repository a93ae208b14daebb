// One worktree at a time: Coppice and plain git take turns, and each starts on a quiet machine.
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { WorktreeProvider } from 'coppice';
import { backgroundDone, Samples } from './measure.mjs';
import { git } from './repository.mjs';

const TARGETS = {
  5000: { spare: 0.25, cold: 1, cycle: 0.3 },
  50000: { spare: 0.12, monitor: 0.07, cold: 0.9, cycle: 0.2, monitoredCycle: 0.08 },
};
const CYCLES = 8;
/** Beyond this many files a cold create takes so long that a round has only one. */
const HUGE = 100_000;
const NAMES = { spare: 'create from a spare', monitor: 'create from a spare with the monitor', cold: 'cold create' };
const [SAME, EDITED, COMMITTED, FIRST] = ['', ', just after an edit', ', just after a commit', ', no earlier snapshot'];
const ADD = '`git worktree add`';
const PEER = "Sandcastle's `createWorktree`";
const GIT_CYCLE = "git's add, commit, remove";
const CYCLE = {
  spare: 'create, edit, finalize, repeated',
  monitor: 'create, edit, finalize, repeated, with the monitor',
};
const UNTIL_DONE = ', until the background is done';
const [SCRUB, DELETE] = ['background: scrubbing a spare', 'background: deleting a folder'];
const NEW_JANITOR = 'background: scrubbing a spare, in a new janitor';

let branches = 0;

/** `sandcastle` is the folder of a copy of @ai-hero/sandcastle that the user has installed. */
export async function benchLifecycle(title, repo, scratch, rounds, sandcastle) {
  const home = join(scratch, 'home');
  const said = new Set();
  const note = (_fields, message) => said.add(message);
  const provide = (config) => new WorktreeProvider({ home, logger: { debug: note, info: note, warn() {} }, config });
  const providers = {
    spare: provide({}),
    monitor: provide({ fileMonitor: true }),
    cold: provide({ pool: { size: 0 } }),
  };
  await providers.spare.warm({ repo: repo.path });

  const create = async (samples, name, kind, background = kind === 'cold' ? DELETE : SCRUB) => {
    said.clear();
    const worktree = await samples.time(name, () => providers[kind].create({ repo: repo.path }));
    assert.deepEqual([said.has('used a spare'), worktree.untrackedCount], [kind !== 'cold', 5]);
    await worktree.finalize();
    await samples.time(background, () => backgroundDone(home));
  };
  const createIn = async (samples, kind, states) => {
    for (const state of states) {
      await prepareSource(repo, state);
      await create(samples, NAMES[kind] + state, kind);
    }
  };
  const repeat = async (samples, kind) => {
    const start = performance.now();
    await samples.time(CYCLE[kind], () => cycleWithCoppice(repo, providers[kind]), { per: CYCLES });
    await backgroundDone(home);
    samples.add(CYCLE[kind] + UNTIL_DONE, (performance.now() - start) / CYCLES);
  };
  const playRound = async (samples) => {
    const path = join(scratch, 'plain');
    await samples.time(ADD, () => git(repo.path, 'worktree', 'add', '--quiet', '-b', `plain-${++branches}`, path));
    await git(repo.path, 'worktree', 'remove', path);
    if (sandcastle) samples.add(PEER, timePeer(sandcastle, repo, scratch));
    await createIn(samples, 'cold', repo.files > HUGE ? [EDITED] : [FIRST, EDITED, SAME]);
    // A janitor is reused only by a caller with the same environment.
    process.env.BENCH_ROUND = String(branches);
    await create(new Samples(), 'create after the cold ones', 'spare');
    process.env.BENCH_ROUND += ' again';
    await create(samples, 'create before a new janitor', 'spare', NEW_JANITOR);

    // The monitor's first use starts its daemon, and the next create without it ends that.
    await create(new Samples(), 'create that starts the monitor', 'monitor');
    if (said.has('used the file monitor')) {
      await createIn(samples, 'monitor', [EDITED, COMMITTED, SAME]);
      await repeat(samples, 'monitor');
    }
    await createIn(samples, 'spare', [FIRST, EDITED, COMMITTED, SAME]);
    await samples.time(GIT_CYCLE, () => cycleWithGit(repo, path));
    await repeat(samples, 'spare');
  };

  if (repo.files <= HUGE) await playRound(new Samples());
  const samples = new Samples();
  for (let round = 0; round < rounds; round++) await playRound(samples);
  const target = TARGETS[repo.files] ?? {};
  const rows = [
    [ADD],
    [PEER, ADD],
    ...Object.entries(NAMES).flatMap(([kind, name]) =>
      [SAME, EDITED, COMMITTED, FIRST].map((state) => [name + state, ADD, target[kind]]),
    ),
    [GIT_CYCLE],
    [CYCLE.spare, GIT_CYCLE, target.cycle],
    [CYCLE.spare + UNTIL_DONE, GIT_CYCLE],
    [CYCLE.monitor, GIT_CYCLE, target.monitoredCycle],
    [CYCLE.monitor + UNTIL_DONE, GIT_CYCLE],
    [SCRUB],
    [NEW_JANITOR],
    [DELETE],
  ];
  samples.print(
    title,
    rows.filter(([name]) => samples.has(name)),
  );
  if (!samples.has(CYCLE.monitor)) console.log('\nThe file monitor was not used. On Linux it needs git 2.55.');
}

async function prepareSource(repo, state) {
  if (state === FIRST) rmSync(join(repo.path, '.git/coppice/snapshot.json'), { force: true });
  if (state !== EDITED && state !== COMMITTED) return;
  // A file that was clean is the dearer case, since only git's look at every file finds it.
  const file = repo.clean.pop() ?? repo.edited;
  appendFileSync(join(repo.path, file), '// more\n');
  if (state === COMMITTED)
    await git(repo.path, '--literal-pathspecs', 'commit', '--quiet', '--message=more', '--', file);
  await sleep(100);
}

/** It is someone else's code, so it gets a process of its own, a scratch home and none of the user's variables. */
function timePeer(folder, repo, scratch) {
  const entry = join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).exports['.'].import);
  const env = { PATH: process.env.PATH, HOME: join(scratch, 'peer-home'), GIT_CONFIG_NOSYSTEM: '1' };
  mkdirSync(env.HOME, { recursive: true });
  const args = [fileURLToPath(new URL('peer.mjs', import.meta.url)), entry, repo.path, `peer-${++branches}`];
  const output = execFileSync(process.execPath, args, { cwd: env.HOME, env, encoding: 'utf8' });
  return Number(output.trim().split('\n').at(-1));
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
