// Feeds tasks to three workers, and harms them on the way. The seed decides the tasks, and which fault comes before
// which task. Timing decides what a fault hits.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { workflowIdFor } from 'coppice/temporal';
import { startFleet, WORKFLOWS } from '../../fixtures/temporal/fleet.mjs';
import { FAULTS } from './faults.mjs';

const WORKERS = ['ash', 'elm', 'oak'];
const HEARTBEAT_TIMEOUT_MS = 3000;
/** Makes up its line, and writes it in two places with a gap between, so that a fault can leave a step half done. */
const STEP = `line="$1 $2 $WORKER $$"
echo "$line" >> steps.log
sleep "$3"
echo "$line" > "$(echo "$line" | tr ' /' '--').txt"
if [ "$4" = commit ]; then git add --all && git commit --quiet --message "$line" || exit; fi
echo "$line"`;

export async function openFleet({ root, server, env, fence }) {
  const codePath = join(root, 'workflows.js');
  const bundle = await bundleWorkflowCode({ workflowsPath: WORKFLOWS, logger: new DefaultLogger('ERROR') });
  writeFileSync(codePath, bundle.code);
  const workflows = { taskQueue: 'workflows', workflowBundle: { codePath } };
  const fleet = await startFleet({ root, address: server.address, env, fence, workflows, coppice: { maxRuns: 3 } });
  return { ...fleet, startAll: () => Promise.all(WORKERS.map(fleet.start)) };
}

export function plan({ seed, tasks: taskCount, faults: faultCount, kinds = Object.keys(FAULTS), steps: stepCount }) {
  const pick = seeded(seed);
  const tasks = Array.from({ length: taskCount }, (_, number) => {
    const branch = `task/${number}`;
    const steps = Array.from({ length: stepCount ?? pick([2, 3, 4]) }, (_step, at) => {
      const manner = stepCount ? ['0', 'leave'] : [pick(['0', '0.1', '0.3']), pick(['commit', 'leave', 'leave'])];
      return ['sh', '-c', STEP, 'sh', branch, String(at + 1), ...manner];
    });
    return { remote: 'shop', branch, steps, workflowId: workflowIdFor({ remote: 'shop', branch }) };
  });
  // Each kind comes once before any comes again.
  let left = [];
  for (let number = 0; number < faultCount; number++) {
    if (left.length === 0) left = kinds;
    const fault = pick(left);
    left = left.filter((kind) => kind !== fault);
    tasks[Math.floor(((number + 0.5) * taskCount) / faultCount)].fault = fault;
  }
  return { tasks, pick };
}

export async function drive({ client, fleet, tasks, pick, atOnce }) {
  const underWay = new Set();
  const scene = { fleet, pick, timeout: HEARTBEAT_TIMEOUT_MS, tasksUnderWay: () => Promise.all(underWay) };
  let harm;
  for (const { fault, workflowId, ...task } of tasks) {
    if (fault) await harm;
    while (underWay.size >= atOnce) await Promise.race(underWay);
    if (fault) harm = FAULTS[fault](scene);
    const patience = {
      heartbeatTimeout: HEARTBEAT_TIMEOUT_MS,
      remoteRetry: { initialInterval: 200, maximumInterval: 1000 },
    };
    const options = { taskQueue: 'workflows', workflowId, workflowTaskTimeout: '3s', args: [{ ...task, ...patience }] };
    // The checker finds a failure in the history.
    const done = client.workflow.execute('runSteps', options).catch(() => {});
    const tracked = done.then(() => underWay.delete(tracked));
    underWay.add(tracked);
  }
  await Promise.all([harm, ...underWay]);
}

/** Returns a function that picks one of a list. */
function seeded(seed) {
  let count = 0;
  return (list) => list[createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() % list.length];
}
