// The status of many runs, against a `git status` in each.
import assert from 'node:assert';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WorktreeProvider } from 'coppice';
import { Samples } from './measure.mjs';
import { git } from './repository.mjs';

const RUNS = 50;
const SHARING_A_FILE = 5;

export async function benchStatus(title, repo, scratch, rounds) {
  const provider = new WorktreeProvider({ home: join(scratch, 'home'), config: { pool: { size: 0 } } });
  const runs = [];
  for (let at = 0; at < RUNS; at++) {
    const run = await provider.create({ repo: repo.path });
    const [shared, first, second] = [Math.floor(at / SHARING_A_FILE), RUNS + 2 * at, RUNS + 2 * at + 1];
    const edit = (file) => appendFileSync(join(run.path, repo.clean[file % repo.clean.length]), `// run ${at}\n`);
    edit(first);
    if (at % 2) await git(run.path, 'commit', '--quiet', '--all', '--message', 'Work');
    for (const file of [shared, second]) edit(file);
    writeFileSync(join(run.path, `new-${at}.txt`), 'new\n');
    runs.push(run);
  }
  await git(repo.path, 'commit', '--quiet', '--message', 'Move on', '--', repo.edited);
  // Git trusts its index only for files that are a second older, and its first status brings the index up to date.
  await sleep(1100);
  const askGit = async () => {
    for (const { path } of runs) await git(path, 'status', '--porcelain');
  };
  await askGit();

  const samples = new Samples();
  const [plain, own] = [`${RUNS} × \`git status\``, `status of ${RUNS} runs`];
  for (let round = 0; round < rounds; round++) {
    await samples.time(plain, askGit);
    const status = await samples.time(own, () => provider.status({ repo: repo.path }));
    const found = status.runs.map(({ files, behind, conflicts }) => [files.length, behind, conflicts.length]);
    assert.deepEqual(found, Array(RUNS).fill([4, 1, SHARING_A_FILE - 1]));
  }
  for (const run of runs) await run.discard();
  samples.print(`status: ${title}`, [[plain], [own, plain, 4]]);
}
