// Judges a stress run from the journal, the files and git alone. It imports nothing of Coppice.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBadLandings } from './check-landings.mjs';
import { findLostCommits, findUserChanges } from './check-user.mjs';
import { git, listFiles, read, tokensInCommit, tokensOf } from './shared.mjs';

export function readJournal(journal) {
  return readFileSync(journal, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
}

/** `listed` are the paths that `coppice list` gave. Returns the violations. */
export function check({ repo, home, events, listed }) {
  const all = (kind) => events.filter(({ event }) => event === kind);
  const fsck = spawnSync('git', ['fsck', '--strict', '--no-dangling'], { cwd: repo, encoding: 'utf8' });
  return [
    ...findTwoHolders(events),
    ...findLostWrites(repo, home, all, listed),
    ...all('delivered').flatMap(findUndelivered),
    ...(all('expired').length > 0 ? [] : findLostCheckpoints(repo, all('checkpoint'))),
    ...findBadLandings(repo, all),
    // The user looks before each step too, since a later step could hide a change.
    ...all('noticed').flatMap(({ violations }) => violations),
    ...findUserChanges(repo, all('user')),
    ...findLostCommits(repo, all('user')),
    ...(fsck.status === 0 && fsck.stdout + fsck.stderr === '' ? [] : [`git fsck: ${fsck.stdout}${fsck.stderr}`]),
    ...all('error').map((error) => `unexpected error: ${JSON.stringify(error)}`),
  ];
}

/** A worker notes `held` after it has the worktree and `leaving` before it gives it up, as the driver notes a kill. */
function findTwoHolders(events) {
  const holding = new Map();
  const killed = new Set();
  const violations = [];
  for (const { event, worker, branch } of events) {
    if (event === 'killing') killed.add(worker);
    if (event === 'killing' || event === 'leaving') holding.delete(worker);
    if (event !== 'held') continue;
    const [other] = [...holding].find(([, held]) => held === branch) ?? [];
    if (other !== undefined) violations.push(`two holders: workers ${other} and ${worker} both had ${branch}`);
    if (!killed.has(worker)) holding.set(worker, branch);
  }
  return violations;
}

/**
 * Only an ignored file may be in the trash. A sandbox's other branches reach the clone when its run is settled, and what a
 * restore took back goes when the checkpoints expire.
 */
function findLostWrites(repo, home, all, listed) {
  const tips = git(repo, ['for-each-ref', '--format=%(objectname)']);
  const objects = git(repo, ['rev-list', '--objects', '--no-object-names', '--no-walk', '--stdin'], `${tips}\n`);
  const blobs = git(repo, ['cat-file', '--batch-check=%(objecttype) %(objectname)'], `${objects}\n`).match(
    /(?<=^blob ).*/gm,
  );
  const safe = new Set(
    tokensOf([git(repo, ['cat-file', '--batch'], `${blobs.join('\n')}\n`), ...listed.flatMap(listFiles).map(read)]),
  );
  const trashed = new Set(
    tokensOf(
      listFiles(join(home, 'trash'))
        .filter((file) => file.endsWith('.log'))
        .map(read),
    ),
  );
  const undone = new Set(all('expired').length > 0 ? all('restoring').flatMap((event) => event.undone) : []);
  const isSettled = all('settled').length > 0;
  return all('wrote')
    .filter(({ token, aside }) => !undone.has(token) && (isSettled || !aside))
    .filter(({ token, ignored }) => !safe.has(token) && !(ignored && trashed.has(token)))
    .map(({ token, branch }) => `lost write: ${token} on ${branch}`);
}

/** A finalize promises the worktree's files, and the commits that the run made. */
function findUndelivered({ branch, sandboxed, promised, found }) {
  const has = new Set(found);
  const lacking = promised.filter((item) => !has.has(item));
  return lacking.length === 0 ? [] : [`not delivered${sandboxed ? ' from a sandbox' : ''}: ${lacking} on ${branch}`];
}

/** A checkpoint has just the files that its worktree had, and so has a worktree that was restored to it or forked from it. */
function findLostCheckpoints(repo, checkpoints) {
  const refs = git(repo, ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/coppice/checkpoints']).split('\n');
  return checkpoints.flatMap(({ how, ref, commit, tokens }) => {
    if (!refs.includes(`${ref} ${commit}`)) return [`lost checkpoint: ${ref}`];
    const isSame = !tokens || `${tokensInCommit(repo, commit)}` === `${tokens}`;
    return isSame ? [] : [`checkpoint differs from the files: ${ref}, ${how}`];
  });
}
