// Judges a stress run from the journal, the files and git alone. It imports nothing of Coppice.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './shared.mjs';

const TOKEN = /write-\d+-\d+\./g;

export function readJournal(journal) {
  return readFileSync(journal, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
}

/** The files of the checkout, with its index, HEAD, stash list and config. */
export function readSource(repo) {
  const own = ['index', 'HEAD', 'config', 'refs/heads/main', 'refs/stash', 'logs/refs/stash', 'info/exclude'];
  return JSON.stringify(
    [...listFiles(repo), ...own.map((name) => join(repo, '.git', name))].map((file) => [file, read(file)]),
  );
}

/** `listed` are the paths that `coppice list` gave. Returns the violations. */
export function check({ repo, home, events, source, listed }) {
  const fsck = spawnSync('git', ['fsck', '--strict', '--no-dangling'], { cwd: repo, encoding: 'utf8' });
  return [
    ...findTwoHolders(events),
    ...findLostWrites(repo, home, events, listed),
    ...(readSource(repo) === source ? [] : ['source changed']),
    ...(fsck.status === 0 && fsck.stdout + fsck.stderr === '' ? [] : [`git fsck: ${fsck.stdout}${fsck.stderr}`]),
    ...events.filter(({ event }) => event === 'error').map((error) => `unexpected error: ${JSON.stringify(error)}`),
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

/** Only an ignored file may be in the trash. */
function findLostWrites(repo, home, events, listed) {
  const tokensOf = (texts) => new Set(texts.flatMap((text) => text?.match(TOKEN) ?? []));
  const tips = git(repo, ['for-each-ref', '--format=%(objectname)']);
  const objects = git(repo, ['rev-list', '--objects', '--no-object-names', '--no-walk', '--stdin'], `${tips}\n`);
  const blobs = git(repo, ['cat-file', '--batch-check=%(objecttype) %(objectname)'], `${objects}\n`).match(
    /(?<=^blob ).*/gm,
  );
  const safe = tokensOf([
    git(repo, ['cat-file', '--batch'], `${blobs.join('\n')}\n`),
    ...listed.flatMap(listFiles).map(read),
  ]);
  const trashed = tokensOf(
    listFiles(join(home, 'trash'))
      .filter((file) => file.endsWith('.log'))
      .map(read),
  );
  return events
    .filter(({ event, token, ignored }) => event === 'wrote' && !safe.has(token) && !(ignored && trashed.has(token)))
    .map(({ token, branch }) => `lost write: ${token} on ${branch}`);
}

function listFiles(folder) {
  return (existsSync(folder) ? readdirSync(folder).sort() : [])
    .filter((name) => name !== '.git')
    .map((name) => join(folder, name))
    .flatMap((path) => (statSync(path).isDirectory() ? listFiles(path) : [path]));
}

function read(file) {
  return existsSync(file) ? readFileSync(file, 'latin1') : null;
}
