// What can happen to the fleet. Each fault resolves once the fleet is whole again.
import { setTimeout as sleep } from 'node:timers/promises';

/** `scene` has the fleet, the seeded `pick`, the heartbeat `timeout`, and `tasksUnderWay()`, which waits for those tasks. */
export const FAULTS = {
  kill: (scene) => killSometime(scene, { withChildren: false }),
  'kill-machine': (scene) => killSometime(scene, { withChildren: true }),
  pause: async ({ fleet, pick, timeout }) => {
    const [name, delay, extra] = [pick([...fleet.workers.keys()]), pick([100, 300, 700]), pick([200, 1000, 3000])];
    await sleep(delay);
    const wake = fleet.workers.get(name).pause();
    await sleep(timeout + extra);
    wake();
  },
  'remote-away': async ({ fleet, pick }) => {
    const [delay, length] = [pick([100, 300, 700]), pick([500, 2000, 5000])];
    await sleep(delay);
    fleet.remote.goAway();
    await sleep(length);
    fleet.remote.comeBack();
  },
  'late-claim': (scene) => pushLate(scene, 'claim'),
  'late-step': (scene) => pushLate(scene, 'step'),
  'late-branch': (scene) => pushLate(scene, 'branch'),
  'late-take-over': async (scene) => {
    const { worker, letGo } = await scene.fleet.trap('after', 'step');
    await letGo();
    await Promise.all([pushLate(scene, 'takeOver'), worker.kill().then(() => scene.fleet.start(worker.name))]);
  },
  'unanswered-step': (scene) => killAfterPush(scene, 'step'),
  'unanswered-branch': (scene) => killAfterPush(scene, 'branch'),
};

async function killSometime({ fleet, pick }, how) {
  const [name, delay] = [pick([...fleet.workers.keys()]), pick([100, 300, 700])];
  await sleep(delay);
  await fleet.workers.get(name).kill(how);
  await fleet.start(name);
}

/** The worker freezes just before a push, and makes it once its workflows have been completed by others. */
async function pushLate({ fleet, tasksUnderWay }, push) {
  const { worker, letGo } = await fleet.trap('before', push);
  await tasksUnderWay();
  await letGo();
  worker.wake();
}

async function killAfterPush({ fleet }, push) {
  const { worker, letGo } = await fleet.trap('after', push);
  await worker.kill();
  await letGo();
  await fleet.start(worker.name);
}
