// One process of the stress run. It does an operation each time the driver says so, and notes what it was promised.
import fs, { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { git, isRunToken, note, read, seeded, tokensInCommit, tokensInFolder, tryGit } from './shared.mjs';

const { worker, seed, repo, journal, branches, config, sandboxes, withoutLease } = JSON.parse(process.argv[2]);
if (withoutLease) hideLeases();
const { WorktreeProvider } = await import('coppice');
const random = seeded(seed);
const pick = (items) => items[random(items.length)];
const anyBranch = () => `b${random(branches)}`;
const provider = new WorktreeProvider({ config });
let held;
/** Of the worktree that is held: the subjects of this worker's commits in it, and its last checkpoint. */
let mine;
/** The branch that this worker has just left. */
let left;
let writes = 0;

const weighted = (...pairs) => pairs.flatMap(([operation, weight]) => Array(weight).fill(operation));
const WHILE_FREE = weighted(
  [create, 12],
  [fork, 3],
  [land, 5],
  [prune, 2],
  [merge, 1],
  [finalizeByName, 1],
  [discardByName, 2],
  [checkpointByName, 2],
);
const WHILE_HOLDING = weighted(
  [edit, 9],
  [commit, 2],
  [checkpoint, 2],
  [restore, 1],
  [finalize, 4],
  [release, 1],
  [discard, 1],
);

const GONE = ['WORKTREE_MISSING', 'NOT_A_WORKTREE'];
/** Any other error is a violation. */
const REFUSALS = {
  create: ['WORKTREE_HELD'],
  fork: ['WORKTREE_HELD', 'BRANCH_EXISTS'],
  finalizeByName: ['WORKTREE_HELD', ...GONE],
  discardByName: ['WORKTREE_HELD', ...GONE],
  // It is held in the middle of a restore.
  checkpointByName: ['WORKTREE_HELD', ...GONE],
};
const SKIPS = ['held', 'not-found', 'empty', 'conflict', 'needs-baseline', 'checkout-busy', 'checkout-conflict'];

process.on('message', async (order) => {
  const operation = order === 'create' ? create : pick(held ? WHILE_HOLDING : WHILE_FREE);
  const { name } = operation;
  const sandbox = sandboxes && order === 'any' && [create, fork].includes(operation) && random(3) === 0;
  const kind = sandbox || held?.sandboxed ? `${name} (sandbox)` : name;
  process.send({ doing: kind });
  try {
    // A run with no network needs bwrap alone.
    const { refused } = (await operation({ sandbox: sandbox ? { network: 'none' } : undefined })) ?? {};
    process.send(refused ? { refused: `${name}: ${refused}` } : { done: kind });
  } catch ({ code, message, stack }) {
    const isExpected = REFUSALS[name]?.includes(code);
    if (!isExpected) note(journal, { event: 'error', worker, operation: kind, code, message: code ? message : stack });
    process.send({ refused: `${name}: ${isExpected ? '' : 'unexpected '}${code}` });
  }
});
process.on('disconnect', () => process.exit());
process.send({});

async function create(options) {
  hold(await provider.create({ repo, branch: anyBranch(), from: pick([undefined, undefined, 'trunk']), ...options }));
}

async function fork(options) {
  const all = git(repo, ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/coppice/checkpoints']);
  if (!all) return { refused: 'no checkpoint yet' };
  const [ref, commit] = pick(all.split('\n')).split(' ');
  hold(await provider.create({ repo, branch: anyBranch(), fork: ref, ifExists: pick(['fail', 'fresh']), ...options }));
  noteCheckpoint('forked', { ref, commit });
}

function hold(worktree) {
  [held, mine] = [worktree, { subjects: [] }];
  note(journal, { event: 'held', worker, branch: held.branch });
}

async function edit() {
  const token = `write-${worker}-${++writes}.`;
  const { branch, path, sandboxed } = held;
  const own = [`${token}txt`, `src/${token}txt`, `${token}log`, 'board.txt'];
  const file = pick([...own, ...own, ...own, 'shared.txt']);
  const aside = sandboxed && random(4) === 0;
  if (aside) await putOnOtherBranch(token);
  else if (file === 'board.txt') {
    // By a rename, or a kill could leave the file empty.
    writeFileSync(`${journal}.${worker}`, read(join(path, file)).replace(`slot ${branch}\n`, `$&${token}\n`));
    renameSync(`${journal}.${worker}`, join(path, file));
  } else if (sandboxed) await shell('echo "$1" >> "$2"', token, file);
  else appendFileSync(join(path, file), `${token}\n`);
  note(journal, { event: 'wrote', worker, branch, token, aside, ignored: !aside && file.endsWith('.log') });
}

/** No file has this token, only the sandbox's own git directory. */
function putOnOtherBranch(token) {
  const tree = `printf '100644 blob %s\\taside.txt\\n' $(echo "$1" | git hash-object -w --stdin) | git mktree`;
  return shell(`git branch "aside-$1x" $(git commit-tree -p HEAD -m aside $(${tree}))`, token);
}

/** With a file of its own, since a commit that has only sidecars is dropped. */
async function commit() {
  const token = `write-${worker}-${++writes}.`;
  const subject = `work ${worker}-${writes}`;
  await held.writeSidecar(`.agent_context/brief-${worker}-${writes}.md`, 'brief');
  await shell('echo "$1" > "$1txt" && git add -A && git commit -q -m "$2"', token, subject);
  note(journal, { event: 'wrote', worker, branch: held.branch, token });
  mine.subjects.push(subject);
}

function shell(script, ...args) {
  return held.exec('sh', ['-c', script, 'sh', ...args]);
}

async function checkpoint() {
  const made = await held.checkpoint();
  mine.checkpoint = { ref: made.ref, tokens: noteCheckpoint('taken', made), subjects: [...mine.subjects] };
}

/** Another worker may be editing that worktree, so nothing is known of the content. */
async function checkpointByName() {
  const { ref, commit } = await provider.checkpoint(anyBranch(), { repo });
  note(journal, { event: 'checkpoint', how: 'taken', worker, ref, commit });
}

async function restore() {
  if (!mine.checkpoint) {
    await checkpoint();
    await edit();
  }
  const { ref, tokens, subjects } = mine.checkpoint;
  const before = tokensInFolder(held.path);
  note(journal, { event: 'restoring', worker, undone: before.filter((token) => !tokens.includes(token)) });
  const { restored, saved } = await held.restore({ to: ref });
  mine.subjects = [...subjects];
  noteCheckpoint('restored', restored);
  noteCheckpoint('saved by a restore', saved, before);
}

function noteCheckpoint(how, { ref, commit }, tokens = tokensInFolder(held.path)) {
  note(journal, { event: 'checkpoint', how, worker, ref, commit, tokens });
  return tokens;
}

/** The commit is read at once, since a landing or a prune may soon delete its branch. */
async function finalize() {
  const { branch, path, sandboxed } = held;
  const promised = [...tokensInFolder(path), ...mine.subjects];
  const { commit } = await leave().finalize();
  const found = [...tokensInCommit(repo, commit), ...git(repo, ['log', '--format=%s', commit]).split('\n')];
  note(journal, { event: 'delivered', worker, branch, sandboxed, promised, found });
}

async function release() {
  await leave().release();
}

async function discard() {
  await leave().discard();
}

function leave() {
  const worktree = held;
  [held, left] = [undefined, worktree.branch];
  note(journal, { event: 'leaving', worker, branch: worktree.branch });
  return worktree;
}

async function finalizeByName() {
  await provider.finalize(anyBranch(), { repo });
}

async function discardByName() {
  await provider.discard(anyBranch(), { repo });
}

async function land() {
  // Branches with no worktree are the likeliest to be free.
  const listed = git(repo, ['for-each-ref', '--format=%(refname:lstrip=2) %(worktreepath).', 'refs/heads/b*']);
  const delivered = listed.match(/^b\d+(?= \.$)/gm) ?? [anyBranch()];
  const names = [...new Set([pick(delivered), left ?? anyBranch(), anyBranch()])];
  left = undefined;
  const work = new Map();
  const onProgress = ({ step, message }) => {
    if (['rebase', 'check', 'land'].includes(step)) process.send({ doing: `land: ${step}` });
    if (step !== 'rebase') return;
    // The landing holds the branch by now, so this is the work that it takes.
    const branch = message.split(' ').at(-1);
    work.set(branch, readWork(branch));
    note(journal, { event: 'landing', worker, branch, tokens: work.get(branch) });
  };
  const options = { check: pick([false, false, false, 'true']), batch: random(2) === 0, squash: random(4) === 0 };
  const { landed, skipped } = await provider.land(names, { repo, onProgress, ...options });
  for (const { branch, commit, onto } of landed) {
    // A landing that was killed and is finished by this one has no step here.
    note(journal, { event: 'landed', worker, branch, commit, onto, tokens: work.get(branch) ?? [] });
  }
  const odd = skipped.find(({ reason }) => !SKIPS.includes(reason));
  if (odd) throw Object.assign(new Error(odd.message), { code: odd.reason });
  return landed.length > 0 ? undefined : { refused: skipped[0].reason };
}

/** What runs wrote on the branch or in its worktree, less what its baseline has. */
function readWork(branch) {
  const ref = `refs/heads/${branch}`;
  const path = git(repo, ['for-each-ref', '--format=%(worktreepath)', ref]);
  const baseline = git(repo, ['log', '-1', '--format=%H', '--grep=^Coppice-Baseline', ref]);
  const before = new Set(baseline ? tokensInCommit(repo, baseline) : []);
  const tokens = path ? tokensInFolder(path) : tokensInCommit(repo, ref);
  return tokens.filter((token) => isRunToken(token) && !before.has(token));
}

async function prune() {
  const { removed } = await provider.prune({ repo, ...pick([{}, { merged: true }, { merged: true, olderThan: 0 }]) });
  for (const { kind, branch, reason } of removed) note(journal, { event: 'pruned', worker, kind, branch, reason });
}

/** Squashes a branch into `trunk`, as a forge would, so that `prune --merged` has something to find. */
function merge() {
  const trunk = git(repo, ['rev-parse', 'trunk']);
  const tree = tryGit(repo, ['merge-tree', '--write-tree', trunk, `refs/heads/${anyBranch()}`]);
  const commit = tree && git(repo, ['-c', 'user.name=Forge', 'commit-tree', '-p', trunk, '-m', 'squash', tree]);
  const isMoved = commit && tryGit(repo, ['update-ref', 'refs/heads/trunk', commit, trunk]) !== undefined;
  return isMoved ? undefined : { refused: 'no such branch, a conflict or a race' };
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
