import { fork } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { note, seeded } from './shared.mjs';

const LONGEST_PAUSE_MS = 3000;

/**
 * Keeps `workers` processes busy until `operations` are done, and spreads the kills and pauses over them.
 * The seed fixes every choice; how the processes interleave is up to the system.
 */
export function drive({ seed, workers, operations, kills, pauses, minutes }, setup) {
  const random = seeded(seed);
  const live = new Map();
  const totals = { operations: 0, kills: 0, pauses: 0, byKind: {}, timedOut: false };
  let started = 0;

  const start = (onEmpty) => {
    const worker = ++started;
    const settings = JSON.stringify({ ...setup, worker, seed: random(2 ** 31) });
    const child = fork(new URL('worker.mjs', import.meta.url), [settings]);
    const entry = { child, worker, busy: false, doomed: false };
    live.set(worker, entry);
    child.on('message', (result) => next(entry, result));
    child.on('exit', (status, signal) => {
      live.delete(worker);
      if (!entry.doomed) note(setup.journal, { event: 'error', worker, message: `it exited with ${status ?? signal}` });
      if (!isOver()) start(onEmpty);
      else if (live.size === 0) onEmpty(totals);
    });
  };
  const isDue = (done, wanted) => done < Math.min(wanted, Math.floor(((totals.operations + 1) * wanted) / operations));
  const isOver = () => totals.timedOut || (totals.operations >= operations && totals.kills >= kills);
  const chooseBusy = () => {
    const busy = [...live.values()].filter(({ busy, doomed }) => busy && !doomed);
    return busy[random(busy.length)];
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

  const next = (entry, result) => {
    entry.busy = false;
    if (result !== 'ready') {
      totals.byKind[result] = (totals.byKind[result] ?? 0) + 1;
      if (result !== 'refused') totals.operations++;
    }
    if (entry.doomed) return;
    if (isOver()) return kill(entry);
    entry.busy = true;
    entry.child.send('go', () => {});
    // The victim is somewhere in the middle of an operation of its own.
    if (isDue(totals.pauses, pauses)) {
      totals.pauses++;
      void pause(chooseBusy());
    }
    if (isDue(totals.kills, kills)) {
      totals.kills++;
      kill(chooseBusy());
    }
  };

  const giveUp = () => {
    totals.timedOut = true;
    for (const entry of live.values()) kill(entry);
  };
  setTimeout(giveUp, minutes * 60_000).unref();
  return new Promise((resolve) => {
    for (let at = 0; at < workers; at++) start(resolve);
  });
}
