// One process of the stress run. It does an operation each time the driver says so, and notes what it was promised.
import fs, { appendFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { git, note, seeded } from './shared.mjs';

const { worker, seed, repo, journal, branches, config, withoutLease } = JSON.parse(process.argv[2]);
if (withoutLease) hideLeases();
const { WorktreeProvider } = await import('coppice');
const random = seeded(seed);
const pick = (items) => items[random(items.length)];
const provider = new WorktreeProvider({ config });
let held;
let writes = 0;

const WHILE_FREE = [create, create, create, create, create, create, prune, prune, merge, finalizeByName];
const WHILE_HOLDING = [edit, edit, edit, edit, commit, finalize, finalize, release, discard];

process.on('message', async (order) => {
  const operation = order === 'create' ? create : pick(held ? WHILE_HOLDING : WHILE_FREE);
  let result = operation.name;
  try {
    await operation();
  } catch (error) {
    if (isRefusal(operation, error)) result = 'refused';
    else note(journal, { event: 'error', worker, operation: operation.name, code: error.code, message: error.message });
  }
  process.send(result);
});
process.on('disconnect', () => process.exit());
process.send('ready');

function isRefusal(operation, { code }) {
  if (operation === create) return code === 'WORKTREE_HELD';
  return operation === finalizeByName && ['WORKTREE_HELD', 'WORKTREE_MISSING', 'NOT_A_WORKTREE'].includes(code);
}

async function create() {
  held = await provider.create({ repo, branch: `b${random(branches)}`, from: pick([undefined, 'trunk']) });
  note(journal, { event: 'held', worker, branch: held.branch });
}

function edit() {
  const token = `write-${worker}-${++writes}.`;
  const file = pick([`${token}txt`, `src/${token}txt`, 'shared.txt', `${token}log`]);
  appendFileSync(join(held.path, file), `${token}\n`);
  note(journal, { event: 'wrote', worker, branch: held.branch, token, ignored: file.endsWith('.log') });
}

async function commit() {
  await held.writeSidecar(`.agent_context/brief-${worker}-${++writes}.md`, 'brief');
  await held.exec('sh', ['-c', 'git add -A && git commit -q --allow-empty -m work']);
}

function finalize() {
  return leave().finalize();
}

function release() {
  return leave().release();
}

function discard() {
  return leave().discard();
}

function leave() {
  const worktree = held;
  held = undefined;
  note(journal, { event: 'leaving', worker, branch: worktree.branch });
  return worktree;
}

function finalizeByName() {
  return provider.finalize(`b${random(branches)}`, { repo });
}

async function prune() {
  const { removed } = await provider.prune({ repo, ...pick([{}, { merged: true }, { merged: true, olderThan: 0 }]) });
  for (const { kind, branch, reason } of removed) note(journal, { event: 'pruned', worker, kind, branch, reason });
}

/** Squashes a branch into `trunk`, as a forge would, so that `prune --merged` has something to find. */
function merge() {
  try {
    const trunk = git(repo, ['rev-parse', 'trunk']);
    const tree = git(repo, ['merge-tree', '--write-tree', trunk, `refs/heads/b${random(branches)}`]);
    git(repo, ['update-ref', 'refs/heads/trunk', git(repo, ['commit-tree', '-p', trunk, '-m', 'squash', tree]), trunk]);
  } catch {
    // No such branch, a conflict, or another worker was first.
  }
}

/** Turns the lease off from outside: this process gets a folder of leases to itself, and sees nobody else's. */
function hideLeases() {
  const redirect = (arg) => (typeof arg === 'string' ? arg.replace(/\/coppice\/leases(?=\/|$)/, `$&-${worker}`) : arg);
  for (const name of Object.keys(fs).filter((key) => key.endsWith('Sync') && key !== 'realpathSync')) {
    const real = fs[name];
    if (real) fs[name] = (...args) => real(...args.map(redirect));
  }
  syncBuiltinESMExports();
}
