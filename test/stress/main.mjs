// npm run stress -- [--seed 1] [--workers 16] [--operations 2000] [--kills 200] [--pauses 100] [--minutes 30]
//                   [--gc-grace 60] [--no-pool] [--no-sandbox] [--without-lease]
// Prints one JSON report, and exits with 1 on any violation. The folder of a run that failed is kept.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { readCheckout } from './check-user.mjs';
import { check, readJournal } from './checker.mjs';
import { drive } from './driver.mjs';
import { git, note, tryGit } from './shared.mjs';

const BIN = fileURLToPath(new URL('../../dist/bin.cjs', import.meta.url));
const PROMISES = ['wrote', 'delivered', 'landed', 'checkpoint'];
const NUMBERS = { seed: 1, workers: 16, operations: 2000, kills: 200, pauses: 100, minutes: 30, 'gc-grace': 60 };

const { values } = parseArgs({
  options: {
    ...Object.fromEntries(Object.keys(NUMBERS).map((name) => [name, { type: 'string' }])),
    'no-pool': { type: 'boolean' },
    'no-sandbox': { type: 'boolean' },
    'without-lease': { type: 'boolean' },
  },
});
const plan = Object.fromEntries(Object.entries(NUMBERS).map(([name, usual]) => [name, Number(values[name] ?? usual)]));
if (!Object.values(plan).every((value) => value >= 0) || plan.workers < 2 || !plan.operations) {
  throw new Error('Each option takes a number; --operations one above 0, and --workers one above 1.');
}

const branches = Math.ceil(plan.workers * 1.5);
const root = mkdtempSync(join(realpathSync(tmpdir()), 'coppice-stress-'));
const [repo, home, journal] = ['repo', 'coppice', 'journal'].map((name) => join(root, name));
isolate();
makeSource();
note(journal, { event: 'user', step: 'begin', ...readCheckout(repo) });
const sandboxes = chooseSandboxes();
const began = performance.now();
const totals = await drive(plan, {
  repo,
  journal,
  branches,
  config: values['no-pool'] ? { pool: { size: 0 } } : {},
  sandboxes: sandboxes === 'included',
  gcGrace: plan['gc-grace'],
  withoutLease: values['without-lease'],
});
const seconds = Math.round((performance.now() - began) / 1000);

const violations = new Set([...(totals.timedOut ? ['the run timed out'] : []), ...judge(), ...judgeCleanUp()]);
const acknowledged = {};
for (const { event } of readJournal(journal)) {
  if (PROMISES.includes(event)) acknowledged[event] = (acknowledged[event] ?? 0) + 1;
}
const kept = violations.size > 0 ? root : null;
const report = { seed: plan.seed, sandboxes, ...totals, acknowledged, seconds, violations: [...violations], kept };
for (const name of ['byKind', 'refused', 'killedIn', 'user']) {
  report[name] = Object.fromEntries(Object.entries(report[name]).sort());
}
console.log(JSON.stringify(report, null, 2));
if (kept) process.exitCode = 1;
else rmSync(root, { recursive: true, force: true, maxRetries: 5 });

function judge() {
  return check({ repo, home, events: readJournal(journal), listed: coppice('list').worktrees.map(({ path }) => path) });
}

/**
 * With every worker dead, one prune must clear all that they left, and neither it nor the harshest gc may lose anything.
 * Then the checkpoints go, since their copies of a write would hide that its branch has lost it.
 */
function judgeCleanUp() {
  const { kept } = coppice('prune', '--older-than', '0');
  note(journal, { event: 'settled' });
  const gc = tryGit(repo, ['-c', 'gc.reflogExpireUnreachable=now', 'gc', '-q', '--prune=now']);
  const afterGc = [...(gc === undefined ? ['the last git gc failed'] : []), ...judge()];
  const left = [...kept.filter(({ path }) => path), ...coppice('prune', '--expire-checkpoints', '0').kept].map(
    ({ path, reason }) => `not pruned: ${path}: ${reason}`,
  );
  note(journal, { event: 'expired' });
  return [...left, ...afterGc, ...coppice('doctor').findings.map(({ message }) => `doctor: ${message}`), ...judge()];
}

/** Found without Coppice, so that a fault in Coppice cannot leave the sandboxes out. */
function chooseSandboxes() {
  if (values['no-sandbox']) return 'left out: --no-sandbox';
  const { status } = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']);
  return status === 0 ? 'included' : 'left out: bwrap is missing or cannot run here';
}

function coppice(...args) {
  try {
    return JSON.parse(execFileSync(process.execPath, [BIN, ...args, '--json'], { cwd: repo }));
  } catch ({ stdout }) {
    return JSON.parse(stdout);
  }
}

function isolate() {
  for (const name of Object.keys(process.env)) if (/^(GIT|COPPICE|XDG)_/.test(name)) delete process.env[name];
  Object.assign(process.env, {
    HOME: root,
    COPPICE_HOME: home,
    COPPICE_RUNTIME_DIR: join(root, 'machine'),
    GIT_CONFIG_NOSYSTEM: '1',
  });
  const config = '[user]\nname = Stress\nemail = stress@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n';
  writeFileSync(join(root, '.gitconfig'), config);
  writeFileSync(journal, '');
}

/** With a stash, and with staged, unstaged and untracked changes. */
function makeSource() {
  const write = (file, text) => writeFileSync(join(repo, file), `${text}\n`);
  mkdirSync(join(repo, 'src'), { recursive: true });
  git(repo, ['init', '-q', '-b', 'main']);
  for (const file of ['shared.txt', 'src/one.txt', 'src/two.txt']) write(file, file);
  // Each branch has a slot of its own in this file, and the user its end, so that their edits merge.
  write('board.txt', Array.from({ length: branches }, (_, at) => `slot b${at}\n1\n2\n3`).join('\n'));
  write('.gitignore', '*.log');
  git(repo, ['add', '.']);
  git(repo, ['commit', '-qm', 'first']);
  git(repo, ['branch', 'trunk']);
  git(repo, ['branch', 'side']);
  write('src/one.txt', 'stashed');
  git(repo, ['stash', '-q']);
  write('src/one.txt', 'src/one.txt\nuser-1.');
  git(repo, ['add', '.']);
  write('src/two.txt', 'src/two.txt\nuser-2.');
  write('untracked.txt', 'user-3.');
}
