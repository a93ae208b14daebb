// Single steps that a whole create or finalize would hide, in a small repository.
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WorktreeProvider } from 'coppice';
import { BIN } from './command.mjs';
import { backgroundDone, Samples } from './measure.mjs';

export async function benchSteps(repo, scratch, rounds) {
  const home = join(scratch, 'home');
  const samples = new Samples();
  for (const files of [1, 1000]) await benchProof(samples, repo, home, rounds, files);
  const env = { ...process.env, COPPICE_HOME: home };
  for (let round = 0; round < rounds; round++) {
    await samples.time('`coppice run -- true`', () =>
      execFileSync(process.execPath, [BIN, 'run', '--', 'true'], { cwd: repo.path, env, stdio: 'ignore' }),
    );
  }
  await benchUntracked(samples, repo, home, rounds);
  samples.print(`Single steps: ${repo.files} files`);
}

/** A proof lasts from the start of the git that reads the objects until whatever follows their sync. */
async function benchProof(samples, repo, home, rounds, files) {
  let events = [];
  const note = ({ ms = 0, args = [] }) =>
    events.push({ start: performance.now() - ms, isProof: args.includes('--verify-objects') });
  const provider = new WorktreeProvider({ home, logger: { debug: note, info: note, warn() {} } });
  const name = `finalize of ${files.toLocaleString('en-US')} new ${files === 1 ? 'file' : 'files'}`;
  for (let round = 0; round < rounds; round++) {
    const worktree = await provider.create({ repo: repo.path });
    for (let at = 0; at < files; at++)
      writeFileSync(join(worktree.path, `new-${at}`), randomBytes(1000).toString('hex'));
    events = [];
    await samples.time(name, () => worktree.finalize());
    const proofs = events.flatMap(({ start, isProof }, at) => (isProof ? events[at + 1].start - start : []));
    assert.ok(proofs.length > 0);
    samples.add(
      `${name}: the proof`,
      proofs.reduce((sum, ms) => sum + ms),
    );
    await backgroundDone(home);
  }
}

async function benchUntracked(samples, repo, home, rounds) {
  const provider = new WorktreeProvider({ home });
  for (let at = 0; at < 200; at++) writeFileSync(join(repo.path, `large-${at}`), randomBytes(100_000));
  await sleep(100);
  for (let round = -1; round < rounds; round++) {
    appendFileSync(join(repo.path, repo.edited), '// more\n');
    await sleep(100);
    const worktree = await (round < 0 ? new Samples() : samples).time(
      'create after an edit, beside 20 MB of untracked files',
      () => provider.create({ repo: repo.path }),
    );
    await worktree.finalize();
    await backgroundDone(home);
  }
}
