// What a run cost. The processor times are read from /proc, so they are null on other systems.
import { existsSync, readFileSync } from 'node:fs';
import { readHistory } from './checker.mjs';

const MS_A_TICK = 10;

/** The processor time of each party so far, with that of the processes that it has waited for. */
export function readCpu(server, fleet) {
  if (!existsSync('/proc/self/stat')) return null;
  const read = (pid, from, to) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(') ')[1]
      .split(' ')
      .slice(from, to)
      .reduce((sum, ticks) => sum + ticks * MS_A_TICK, 0);
  return {
    workers: [...fleet.workers.values()].reduce((sum, { pid }) => sum + read(pid, 11, 15), 0),
    server: read(server.pid, 11, 15),
    // This process starts a git daemon for each connection.
    remote: read(process.pid, 13, 15),
  };
}

export async function describeCost(client, tasks, before, after) {
  const times = [];
  let events = 0;
  for (const { workflowId } of tasks) {
    const history = await client.workflow.getHandle(workflowId).fetchHistory();
    const { activities } = readHistory(history);
    events += history.events.length;
    for (const [at, { type, doneAt }] of activities.entries()) {
      if (type === 'coppiceCheckpoint' && doneAt) times.push(doneAt - activities[at - 1].sentAt);
    }
  }
  const forEachTask = (total) => Math.round(total / tasks.length);
  const cpu = Object.keys(before ?? {}).map((party) => [party, forEachTask(after[party] - before[party])]);
  return {
    medianStepMs: Math.round(times.sort((one, other) => one - other)[times.length >> 1]),
    eventsPerTask: forEachTask(events),
    cpuMsPerTask: before && Object.fromEntries(cpu),
  };
}
