// The user of the stress run, who works in the source checkout with plain git while the runs go on.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findUserChanges, replaySteps } from './check-user.mjs';
import { readJournal } from './checker.mjs';
import { git, note, seeded } from './shared.mjs';

const { seed, repo, journal, gcGrace } = JSON.parse(process.argv[2]);
const random = seeded(seed);
const pick = (items) => items[random(items.length)];
const steps = readJournal(journal).filter(({ event }) => event === 'user');
const STEPS = [edit, edit, edit, edit, stage, stage, commit, commitAll, switchBranch, switchBranch, gc];
/** What git says when it gives way to a landing, a run or the user's own edits. Any other failure is a violation. */
const REFUSALS = {
  locked: /\.lock': File exists/,
  'HEAD moved': /cannot lock ref 'HEAD': is at/,
  // As it does during a `git worktree remove`.
  'a worktree went meanwhile': /worktrees\/.*\n(.*\n)*fatal: failed to run (prune|repack|reflog)/,
  'edits in the way': /would be overwritten by checkout/,
};
/** A checkout follows a landing a moment after it has switched to the target, and nobody types a commit that soon. */
const REST_AFTER_SWITCH_MS = 2000;
let edits = 100;

process.on('message', async (order) => {
  if (order === 'stop') process.exit();
  const violations = findUserChanges(repo, steps);
  if (violations.length > 0) note(journal, { event: 'noticed', violations });
  const step = pick(STEPS);
  try {
    await step();
    process.send({ done: step.name });
  } catch ({ message }) {
    const why = Object.keys(REFUSALS).find((name) => REFUSALS[name].test(message));
    if (!why) note(journal, { event: 'error', operation: `the user's ${step.name}`, message });
    process.send({ done: `${step.name} refused: ${why ?? 'unexpected'}` });
  }
});
process.send({});

function edit() {
  const token = `user-${++edits}.`;
  const file = pick(['src/one.txt', 'src/two.txt', 'board.txt', 'board.txt', 'untracked.txt', `src/${token}txt`]);
  appendFileSync(join(repo, file), `${token}\n`);
  record({ step: 'edit', file, token });
}

function stage() {
  add(pick(replaySteps(steps).unstaged)?.split(':')[0] ?? 'board.txt');
}

function add(file) {
  git(repo, ['add', '--', file]);
  record({ step: 'stage', file });
}

/** A landing may move the branch at once, so the commit is read from git's own report. */
function commit() {
  const report = git(repo, ['-c', 'user.name=User', '-c', 'core.abbrev=no', 'commit', '--allow-empty', '-m', 'mine']);
  const [, branch, id] = /^\[(\S+) (\w+)\]/.exec(report);
  record({ step: 'commit', branch, commit: id });
}

function commitAll() {
  add('.');
  commit();
}

/** To a new branch, or to one of the last few, and half the time with the uncommitted work. */
async function switchBranch() {
  const { branch: current, committed } = replaySteps(steps);
  const others = Object.keys(committed).filter((name) => name !== current);
  const isNew = random(6) === 0;
  const branch = isNew ? `topic-${steps.length}` : pick(others.slice(-2));
  if (random(2) === 0) commitAll();
  git(repo, ['switch', '-q', ...(isNew ? ['-c'] : []), branch]);
  record({ step: 'switch', branch });
  await sleep(REST_AFTER_SWITCH_MS);
}

/** With no grace, git may delete what any other git is just writing, the runs' own commits too. */
function gc() {
  git(repo, ['gc', '-q', `--prune=${gcGrace}.seconds.ago`]);
}

function record(step) {
  steps.push(step);
  note(journal, { event: 'user', ...step });
}
