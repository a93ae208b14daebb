// npm run stress -- [--seed 1] [--workers 16] [--operations 2000] [--kills 200] [--pauses 100] [--minutes 30]
//                   [--no-pool] [--without-lease]
// Prints one JSON report, and exits with 1 on any violation. The folder of a run that failed is kept.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { check, readJournal, readSource } from './checker.mjs';
import { drive } from './driver.mjs';
import { git } from './shared.mjs';

const BIN = fileURLToPath(new URL('../../dist/bin.cjs', import.meta.url));
const NUMBERS = { seed: 1, workers: 16, operations: 2000, kills: 200, pauses: 100, minutes: 30 };

const { values } = parseArgs({
  options: {
    ...Object.fromEntries(Object.keys(NUMBERS).map((name) => [name, { type: 'string' }])),
    'no-pool': { type: 'boolean' },
    'without-lease': { type: 'boolean' },
  },
});
const plan = Object.fromEntries(Object.entries(NUMBERS).map(([name, usual]) => [name, Number(values[name] ?? usual)]));
if (!Object.values(plan).every((value) => value >= 0) || !plan.workers || !plan.operations) {
  throw new Error('Each option takes a number; --workers and --operations one above 0.');
}

const root = mkdtempSync(join(realpathSync(tmpdir()), 'coppice-stress-'));
const [repo, home, journal] = ['repo', 'coppice', 'journal'].map((name) => join(root, name));
isolate();
makeSource();
const source = readSource(repo);
const began = performance.now();
const totals = await drive(plan, {
  repo,
  journal,
  branches: plan.workers,
  config: values['no-pool'] ? { pool: { size: 0 } } : {},
  withoutLease: values['without-lease'],
});
const seconds = Math.round((performance.now() - began) / 1000);

const events = readJournal(journal);
const violations = new Set([...(totals.timedOut ? ['the run timed out'] : []), ...judge(), ...judgeCleanUp()]);
const writes = events.filter(({ event }) => event === 'wrote').length;
const kept = violations.size > 0 ? root : null;
console.log(
  JSON.stringify({ seed: plan.seed, ...totals, writes, seconds, violations: [...violations], kept }, null, 2),
);
if (kept) process.exitCode = 1;
else rmSync(root, { recursive: true, force: true, maxRetries: 5 });

function judge() {
  return check({ repo, home, events, source, listed: coppice('list').worktrees.map(({ path }) => path) });
}

/** With every worker dead, one prune must clear all that they left, and still lose nothing. */
function judgeCleanUp() {
  const left = coppice('prune', '--older-than', '0', '--expire-checkpoints', '0').kept.map(
    ({ path, reason }) => `not pruned: ${path}: ${reason}`,
  );
  return [...left, ...coppice('doctor').findings.map(({ message }) => `doctor: ${message}`), ...judge()];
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
  write('.gitignore', '*.log');
  git(repo, ['add', '.']);
  git(repo, ['commit', '-qm', 'first']);
  git(repo, ['branch', 'trunk']);
  write('src/one.txt', 'stashed');
  git(repo, ['stash', '-q']);
  write('src/one.txt', 'staged');
  git(repo, ['add', '.']);
  write('src/two.txt', 'edited');
  write('untracked.txt', 'untracked');
}
