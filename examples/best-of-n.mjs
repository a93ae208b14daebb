// Best of N: one run prepares a task, three forks of it try to solve it, and the best attempt lands.
// Usage: node examples/best-of-n.mjs REPOSITORY   (it commits to that repository's current branch)
import { WorktreeProvider } from 'coppice';

const [repo] = process.argv.slice(2);
if (!repo) throw new Error('Name a repository to commit to.');
const provider = new WorktreeProvider();
const task = 'clamp';

// These stand in for what coding agents would write.
const TEST = `import assert from 'node:assert';
import { clamp } from './clamp.mjs';
assert.deepEqual([-1, 5, 11].map((n) => clamp(n, 0, 10)), [0, 5, 10]);
`;
const SOLUTIONS = [
  'export const clamp = (n, low) => Math.max(n, low);\n',
  'export function clamp(n, low, high) {\n  if (n < low) return low;\n  return n > high ? high : n;\n}\n',
  'export const clamp = (n, low, high) => Math.min(Math.max(n, low), high);\n',
];
const write = (worktree, file, text) =>
  worktree.exec(process.execPath, ['-e', 'require("node:fs").writeFileSync(...process.argv.slice(1))', file, text]);

const parent = await provider.create({ repo, branch: `${task}/test` });
await write(parent, 'clamp.test.mjs', TEST);
const start = await parent.checkpoint({ label: 'the failing test' });
await parent.discard();

const attempts = await Promise.all(SOLUTIONS.map(attempt));
for (const { branch, files } of (await provider.status({ repo, task })).runs.sort(byBranch)) {
  const { passes } = attempts.find((one) => one.branch === branch);
  console.log(`${branch}: ${files.length} files, ${passes ? 'passes' : 'fails'}`);
}

const [best, second] = attempts.filter(({ passes }) => passes).sort((one, other) => one.lines - other.lines);
if (best && second) {
  const { files } = await provider.diff(best.branch, { repo, against: second.branch, stat: true });
  console.log(`${best.branch} differs from ${second.branch} in ${files.map(({ path }) => path).join(', ')}`);
}
const { landed, skipped } = best ? await provider.land(best.branch, { repo }) : { landed: [], skipped: [] };
for (const { branch, message } of skipped) console.error(`${branch}: ${message}`);
if (landed.length === 0) process.exitCode = 1;
else {
  console.log(`landed ${best.branch}`);
  await provider.discard(
    attempts.filter((one) => one !== best).map(({ branch }) => branch),
    { repo },
  );
}

async function attempt(solution, at) {
  const worktree = await provider.create({ repo, branch: `${task}/try-${at + 1}`, fork: start.id, task });
  try {
    await write(worktree, 'clamp.mjs', solution);
    const { exitCode } = await worktree.exec(process.execPath, ['clamp.test.mjs'], { reject: false });
    const { branch, baseCommit, commit } = await worktree.finalize({ message: 'Add clamp, with a test' });
    const { insertions } = await provider.diffStat(baseCommit, commit, { repo });
    return { branch, passes: exitCode === 0, lines: insertions };
  } finally {
    await worktree.release();
  }
}

function byBranch(one, other) {
  return one.branch.localeCompare(other.branch);
}
