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
import { Timeline } from './timeline.mjs';

const TARGETS = {
  5000: { create: 0.25, cold: 1, cycle: 0.3 },
  50000: { create: 0.12, cold: 0.9, cycle: 0.2, monitored: { create: 0.07, cycle: 0.08 } },
};
/** Beyond this many files there is one spare, and no peer, cold create or repeated cycle. */
const HUGE = 100_000;
/** The ways to use a spare: what each adds to a row's name, and its settings. */
const KINDS = {
  usual: { name: '', pool: {} },
  undated: { name: ', `dateAll: false`', pool: { dateAll: false } },
  monitored: { name: ', `dateAll: false` and the monitor', pool: { dateAll: false }, fileMonitor: true },
};
const [EDITED, COMMITTED] = ['create after an edit', 'create after a commit'];
const [SAME, FIRST] = ['create from an unchanged source', 'create with no earlier snapshot'];
const [COLD, FINALIZE] = ['cold create after an edit', 'finalize of one edit'];
const [ADD, GIT_CYCLE] = ['`git worktree add`', "git's add, commit, remove"];
const PEER = "Sandcastle's `createWorktree`";
const [CYCLE, UNTIL_DONE] = ['create, edit, finalize, repeated', ', until the background is done'];
const [SCRUB, DELETE] = ['background: scrubbing a spare', 'background: deleting a folder'];

let branches = 0;

/** `sandcastle` is the folder of a copy of @ai-hero/sandcastle that the user has installed. */
export async function benchLifecycle(title, repo, scratch, rounds, sandcastle) {
  const home = join(scratch, 'home');
  const isHuge = repo.files > HUGE;
  const timeline = new Timeline();
  const provide = ({ pool, fileMonitor = false }) =>
    new WorktreeProvider({ home, logger: timeline, config: { pool: { size: isHuge ? 1 : 2, ...pool }, fileMonitor } });

  const runOnce = async (samples, kind, state) => {
    await prepareSource(repo, state);
    const time = (name, work) => samples.time(name + kind.name, () => timeline.record(name + kind.name, work));
    const worktree = await time(state, () => provide(kind).create({ repo: repo.path }));
    assert.deepEqual([timeline.has('used a spare'), worktree.untrackedCount], [state !== COLD, 5]);
    const usedMonitor = timeline.has('used the file monitor');
    await (state === COLD ? editAndFinalize(repo, worktree) : time(FINALIZE, () => editAndFinalize(repo, worktree)));
    await samples.time(state === COLD ? DELETE : SCRUB, () => backgroundDone(home));
    return usedMonitor;
  };
  const repeat = async (samples, kind) => {
    const [provider, cycles, start] = [provide(kind), repo.files > 20_000 ? 4 : 8, performance.now()];
    for (let cycle = 0; cycle < cycles; cycle++)
      await editAndFinalize(repo, await provider.create({ repo: repo.path }));
    samples.add(CYCLE + kind.name, (performance.now() - start) / cycles);
    await backgroundDone(home);
    samples.add(CYCLE + kind.name + UNTIL_DONE, (performance.now() - start) / cycles);
  };

  await provide(KINDS.usual).warm({ repo: repo.path });
  if (!isHuge) await runOnce(new Samples(), KINDS.usual, EDITED);
  const samples = new Samples();
  for (let round = 0; round < rounds; round++) {
    await samples.time(GIT_CYCLE, () => cycleWithGit(samples, repo, join(scratch, 'plain')));
    if (sandcastle && !isHuge) samples.add(PEER, timePeer(sandcastle, repo, scratch));
    if (!isHuge) await runOnce(samples, { name: '', pool: { size: 0 } }, COLD);
    for (const kind of Object.values(KINDS)) {
      // The monitor's first use starts its daemon, and the next create without it ends that.
      if (kind.fileMonitor && !(await runOnce(new Samples(), kind, SAME))) continue;
      const states = isHuge ? [EDITED] : kind === KINDS.usual ? [FIRST, EDITED, COMMITTED, SAME] : [EDITED, COMMITTED];
      for (const state of states) await runOnce(samples, kind, state);
      if (!isHuge) await repeat(samples, kind);
    }
  }
  const rows = listRows(TARGETS[repo.files] ?? {}).filter(([name]) => samples.has(name));
  samples.print(title, rows);
  if (!samples.has(EDITED + KINDS.monitored.name))
    console.log('\nThe file monitor was not used. On Linux it needs git 2.55.');
  timeline.print(Object.values(KINDS).flatMap(({ name }) => [EDITED + name, FINALIZE + name]));
}

function listRows(targets) {
  const perKind = (list) =>
    Object.entries(KINDS).flatMap(([key, { name }]) => list(name, { ...targets, ...targets[key] }));
  return [
    [ADD],
    [PEER, ADD],
    [COLD, ADD, targets.cold],
    [FIRST, ADD],
    ...perKind((name, { create }) => [SAME, EDITED, COMMITTED].map((state) => [state + name, ADD, create])),
    [GIT_CYCLE],
    ...perKind((name, { cycle }) => [
      [FINALIZE + name],
      [CYCLE + name, GIT_CYCLE, cycle],
      [CYCLE + name + UNTIL_DONE, GIT_CYCLE],
    ]),
    [SCRUB],
    [DELETE],
  ];
}

async function prepareSource(repo, state) {
  if (state === FIRST) rmSync(join(repo.path, '.git/coppice/snapshot.json'), { force: true });
  if (state === FIRST || state === SAME) return;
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

async function cycleWithGit(samples, repo, path) {
  await samples.time(ADD, () => git(repo.path, 'worktree', 'add', '--quiet', '-b', `plain-${++branches}`, path));
  appendFileSync(join(path, repo.edited), '// by the run\n');
  await git(path, 'commit', '--quiet', '--all', '--message=work');
  await git(repo.path, 'worktree', 'remove', path);
}

async function editAndFinalize(repo, worktree) {
  appendFileSync(join(worktree.path, repo.edited), '// by the run\n');
  assert.equal((await worktree.finalize()).files.length, 1);
}
