// A checkpoint after one edit against a `git status`, and a fork of a live run against a create.
import assert from 'node:assert';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WorktreeProvider } from 'coppice';
import { backgroundDone, Samples } from './measure.mjs';
import { git } from './repository.mjs';

export async function benchCheckpoints(title, repo, scratch, rounds) {
  const home = join(scratch, 'home');
  const [cold, warm] = [0, 1].map((size) => new WorktreeProvider({ home, config: { pool: { size } } }));
  const parent = await cold.create({ repo: repo.path });
  const [first, file] = repo.clean;
  const edit = (path = file) => appendFileSync(join(parent.path, path), '// edited\n');
  edit(first);
  await git(parent.path, 'commit', '--quiet', '--all', '--message', 'Work');
  // Git trusts its index only for files that are a second older, and its first status brings the index up to date.
  await sleep(1100);
  await git(parent.path, 'status', '--porcelain');

  const samples = new Samples();
  const [status, checkpoint] = ['`git status`', 'checkpoint after one edit'];
  for (let round = 0; round < rounds; round++) {
    edit();
    await samples.time(status, () => git(parent.path, 'status', '--porcelain'));
    assert((await samples.time(checkpoint, () => parent.checkpoint())).created);
  }
  const rows = [[status], [checkpoint, status, 2]];
  for (const [suffix, provider] of Object.entries({ '': cold, ' from a spare': warm })) {
    const start = async (name, options) => {
      if (provider === warm) await warm.warm({ repo: repo.path, count: 1 });
      await backgroundDone(home);
      const run = await samples.time(name + suffix, () => provider.create({ repo: repo.path, ...options }));
      if (options) assert.deepEqual(...[run, parent].map(({ path }) => readFileSync(join(path, file))));
      await run.discard();
    };
    for (let round = 0; round < rounds; round++) {
      await start('create');
      edit();
      await start('fork', { fork: parent.branch });
    }
    rows.push([`create${suffix}`], [`fork${suffix}`, `create${suffix}`, 1.5]);
  }
  await parent.discard();
  await backgroundDone(home);
  samples.print(`checkpoints: ${title}`, rows);
}
