// Many worktrees: creates at once, and the cost of listing them.
import assert from 'node:assert';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { backgroundDone, Samples } from './measure.mjs';
import { git } from './repository.mjs';

const AT_ONCE = Array.from({ length: 16 }, (_, at) => at);
const SIZES = [25, 50, 100, 200];

export async function benchParallel(title, repo, scratch, rounds) {
  const home = join(scratch, 'home');
  const provider = new WorktreeProvider({ home, config: { pool: { size: 0 } } });
  const samples = new Samples();
  for (let round = 0; round < rounds; round++) {
    const path = (at) => join(scratch, `plain-${at}`);
    // Plain git can trip over another's half-written registration, and then has to try again.
    const add = (at) => git(repo.path, 'worktree', 'add', '--quiet', '--detach', path(at));
    await samples.time('16 × `git worktree add`', () => Promise.all(AT_ONCE.map((at) => add(at).catch(() => add(at)))));
    for (const at of AT_ONCE) await git(repo.path, 'worktree', 'remove', path(at));

    const worktrees = await samples.time('16 cold creates', () =>
      Promise.all(AT_ONCE.map(() => provider.create({ repo: repo.path }))),
    );
    for (const worktree of worktrees) await worktree.discard();
    await backgroundDone(home);
  }
  samples.print(`16 at once: ${title}`, [
    ['16 × `git worktree add`'],
    ['16 cold creates', '16 × `git worktree add`', 1.25],
  ]);
}

export async function benchList(repo, scratch, rounds) {
  let processes = 0;
  const logger = { info() {}, warn() {}, debug: (_fields, message) => message === 'git' && processes++ };
  const provider = new WorktreeProvider({ home: join(scratch, 'home'), logger, config: { pool: { size: 0 } } });
  const samples = new Samples();
  const held = [];
  const rows = [];
  for (const size of SIZES) {
    while (held.length < size) held.push(await provider.create({ repo: repo.path }));
    for (const details of [false, true]) {
      processes = 0;
      await provider.list({ repo: repo.path, details });
      const name = `${size} worktrees${details ? ' with changes and commits' : ''}; git processes: ${processes}`;
      for (let round = 0; round < rounds; round++) {
        assert.equal((await samples.time(name, () => provider.list({ repo: repo.path, details }))).length, size);
      }
      rows.splice(details ? rows.length : rows.length / 2, 0, [name]);
    }
  }
  for (const worktree of held) await worktree.discard();
  samples.print('list', rows);
}
