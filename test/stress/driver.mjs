import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { note, seeded } from './shared.mjs';

const LONGEST_PAUSE_MS = 3000;
const OPERATIONS_PER_USER_STEP = 6;

/**
 * Keeps `workers` processes busy until `operations` are done, and spreads the kills, the pauses and the user's
 * steps over them. The seed fixes every choice; how the processes interleave is up to the system.
 */
export async function drive({ seed, workers, operations, kills, pauses, minutes }, setup) {
  const random = seeded(seed);
  const live = new Map();
  const totals = {
    operations: 0,
    kills: 0,
    pauses: 0,
    timedOut: false,
    byKind: {},
    refused: {},
    killedIn: {},
    user: {},
  };
  const user = startUser({ ...setup, seed: random(2 ** 31) }, totals.user);
  let started = 0;

  const start = (onEmpty) => {
    const worker = ++started;
    const settings = JSON.stringify({ ...setup, worker, seed: random(2 ** 31) });
    const child = fork(new URL('worker.mjs', import.meta.url), [settings]);
    const entry = { child, worker, doing: undefined, doomed: false };
    live.set(worker, entry);
    child.on('message', (message) => (message.doing ? Object.assign(entry, message) : next(entry, message)));
    child.on('exit', (status, signal) => {
      live.delete(worker);
      if (!entry.doomed) note(setup.journal, { event: 'error', worker, message: `it exited with ${status ?? signal}` });
      if (!isOver()) start(onEmpty);
      else if (live.size === 0) onEmpty();
    });
  };
  const isDue = (done, wanted) => done < Math.min(wanted, Math.floor(((totals.operations + 1) * wanted) / operations));
  const isOver = () => totals.timedOut || (totals.operations >= operations && totals.kills >= kills);
  // Among those whose kind of operation has had the fewest kills, or nearly every victim would be in a slow one.
  const chooseBusy = () => {
    const busy = [...live.values()].filter(({ doing, doomed }) => doing && !doomed);
    const killsOf = ({ doing }) => totals.killedIn[doing] ?? 0;
    const fewest = Math.min(...busy.map(killsOf));
    const due = busy.filter((entry) => killsOf(entry) === fewest);
    return due[random(due.length)];
  };

  const kill = (entry) => {
    entry.doomed = true;
    note(setup.journal, { event: 'killing', worker: entry.worker });
    entry.child.kill('SIGKILL');
  };
  const pause = async ({ child }) => {
    child.kill('SIGSTOP');
    await sleep(random(LONGEST_PAUSE_MS), undefined, { ref: false });
    child.kill('SIGCONT');
  };

  const next = (entry, { done, refused }) => {
    entry.doing = undefined;
    if (refused) count(totals.refused, refused);
    if (done) {
      count(totals.byKind, done);
      totals.operations++;
    }
    if (entry.doomed) return;
    if (totals.operations >= user.steps * OPERATIONS_PER_USER_STEP) user.stepIfIdle();
    // The victim is somewhere in the middle of an operation of its own.
    const paused = isDue(totals.pauses, pauses) && chooseBusy();
    if (paused) {
      totals.pauses++;
      void pause(paused);
    }
    const killed = isDue(totals.kills, kills) && chooseBusy();
    if (killed) {
      totals.kills++;
      count(totals.killedIn, killed.doing);
      kill(killed);
    }
    if (isOver()) kill(entry);
    else entry.child.send('any', () => {});
  };

  const giveUp = () => {
    totals.timedOut = true;
    for (const entry of live.values()) kill(entry);
  };
  setTimeout(giveUp, minutes * 60_000).unref();
  await new Promise((resolve) => {
    for (let at = 0; at < workers; at++) start(resolve);
  });
  await user.stop();
  return totals;
}

/** The user is never killed, and finishes the step that is under way. */
function startUser(settings, counts) {
  const child = fork(new URL('user.mjs', import.meta.url), [JSON.stringify(settings)]);
  let isBusy = true;
  child.on('message', ({ done }) => {
    isBusy = false;
    if (done) count(counts, done);
  });
  const exited = once(child, 'exit').then(([status, signal]) => {
    if (status !== 0) note(settings.journal, { event: 'error', message: `the user exited with ${status ?? signal}` });
  });
  return {
    steps: 0,
    stepIfIdle() {
      if (isBusy) return;
      isBusy = true;
      this.steps++;
      child.send('any', () => {});
    },
    stop() {
      child.send('stop', () => {});
      return exited;
    },
  };
}

function count(counts, name) {
  counts[name] = (counts[name] ?? 0) + 1;
}
