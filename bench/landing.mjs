// Landing 16 branches with no check, beside git's rebase and merge of each in a worktree.
import assert from 'node:assert';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { backgroundDone, Samples } from './measure.mjs';
import { git } from './repository.mjs';

const BRANCHES = Array.from({ length: 16 }, (_, at) => at);
const WHOLE = '16 × worktree add, rebase, merge and removal';
const BARE = '16 × rebase and merge alone';

export async function benchLanding(title, repo, scratch, rounds) {
  const home = join(scratch, 'home');
  const provider = new WorktreeProvider({ home });
  const samples = new Samples();
  const target = (await git(repo.path, 'branch', '--show-current')).stdout.trim();
  const commit = async (checkout, file) => {
    appendFileSync(join(checkout, file), '// landed\n');
    await git(checkout, 'commit', '--quiet', '-m', `Change ${file}`, '--', file);
  };
  const deliverAll = async (replay) => {
    for (const at of BRANCHES) {
      const worktree = await provider.create({ repo: repo.path, branch: `land-${at}`, replay });
      await commit(worktree.path, repo.clean[at]);
      await worktree.finalize();
    }
    await commit(repo.path, repo.clean.at(-1));
    await backgroundDone(home);
    return BRANCHES.map((at) => `land-${at}`);
  };

  for (let round = 0; round < rounds; round++) {
    // Git gets branches with no baseline, which it could not leave out by itself.
    const plain = await deliverAll(false);
    let bare = 0;
    await samples.time(WHOLE, async () => {
      for (const branch of plain) {
        const path = join(scratch, 'plain');
        await git(repo.path, 'worktree', 'add', '--quiet', path, branch);
        const start = performance.now();
        await git(path, 'rebase', '--quiet', target);
        await git(repo.path, 'merge', '--quiet', '--ff-only', branch);
        bare += performance.now() - start;
        await git(repo.path, 'worktree', 'remove', path);
        await git(repo.path, 'branch', '--quiet', '--delete', branch);
      }
    });
    samples.add(BARE, bare);
    await provider.prune({ repo: repo.path });

    const branches = await deliverAll(true);
    const { landed } = await samples.time('land', () => provider.land(branches, { repo: repo.path, check: false }));
    assert.equal(landed.filter(({ commits, removed }) => commits === 1 && removed).length, BRANCHES.length);
  }
  samples.print(`Landing 16 branches: ${title}`, [[WHOLE], [BARE], ['land', WHOLE, 1], ['land', BARE]]);
}
