// Usage: node test/temporal/main.mjs [--seed N] [--tasks N] [--faults N] [--kinds A,B] [--steps N] [--at-once N]
//          [--minutes N] [--branches N] [--no-fence]
// Runs tasks on three workers that are being harmed, checks the result, and prints a report as JSON. The status is 1 if
// the checker finds a fault. With `--faults 0` the report has the cost of a task; `--branches` gives the remote that many more.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startServer } from '../../examples/temporal/server.mjs';
import { check } from './checker.mjs';
import { describeCost, readCpu } from './cost.mjs';
import { drive, openFleet, plan } from './driver.mjs';

const text = { type: 'string' };
const { values } = parseArgs({
  options: {
    ...{ seed: text, tasks: text, faults: text, kinds: text, steps: text, 'at-once': text, minutes: text },
    branches: text,
    'no-fence': { type: 'boolean' },
  },
});
const number = (name, fallback) => (values[name] === undefined ? fallback : Number(values[name]));
const [seed, taskCount, minutes] = [number('seed', 1), number('tasks', 200), number('minutes', 20)];
const faultCount = Math.min(taskCount, number('faults', Math.ceil(taskCount / 5)));
const kinds = values.kinds?.split(',');
const { tasks, pick } = plan({ seed, tasks: taskCount, faults: faultCount, kinds, steps: number('steps') });

const root = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-temporal-')));
const env = {
  PATH: process.env.PATH,
  HOME: root,
  GIT_CONFIG_NOSYSTEM: '1',
  TEST_HOME_ROOT: process.env.TEST_HOME_ROOT,
};
const server = await startServer(root);
const { client } = server;
const fleet = await openFleet({ root, server, env, fence: !values['no-fence'] });
try {
  await fleet.startAll();
  fleet.remote.addBranches(number('branches', 0));
  const [began, cpuBefore] = [Date.now(), readCpu(server, fleet)];
  const overdue = sleep(minutes * 60_000, undefined, { ref: false }).then(() => {
    throw new Error(`The run took more than ${minutes} minutes. Its files are in ${root}.`);
  });
  await Promise.race([drive({ client, fleet, tasks, pick, atOnce: number('at-once', 6) }), overdue]);
  const seconds = Math.round((Date.now() - began) / 1000);
  const cost = faultCount === 0 ? await describeCost(client, tasks, cpuBefore, readCpu(server, fleet)) : undefined;
  await Promise.race([Promise.all([...fleet.workers.values()].map((worker) => worker.shutDown())), overdue]);

  const { faults, counts } = await check({ client, remotePath: fleet.remote.path, tasks });
  for (const { name, git } of fleet.workers.values()) {
    if (git('worktree', 'list').includes('\n')) faults.push(`${name} still has a worktree`);
  }
  const harms = {};
  for (const { fault } of tasks) if (fault) harms[fault] = (harms[fault] ?? 0) + 1;
  const report = { seed, tasks: taskCount, seconds, harms, refusedConnections: fleet.remote.refused, ...counts };
  console.log(JSON.stringify({ ...report, cost, faults }, null, 2));
  process.exitCode = faults.length > 0 ? 1 : 0;
} finally {
  await fleet.stop();
  await server.stop();
}
if (process.exitCode === 0) rmSync(root, { recursive: true, force: true, maxRetries: 5 });
else console.error(`The remote, the clones and the workers' logs are in ${root}.`);
