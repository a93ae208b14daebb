import { once } from 'node:events';
import type { Context } from '@temporalio/activity';
import { type Call, HELD_SIGNAL, type Held, type OwnActivities, type SharedActivities } from '../common/protocol.ts';
import { asActivity, type Host, RunGone } from './activity.ts';
import { findClone, type WorkerClone } from './clone.ts';
import { HeldRun } from './held-run.ts';
import { landFromRemote } from './land.ts';
import { bounded } from './payloads.ts';
import { Turns } from './turns.ts';

/** `queue` is the task queue that `own` is served on, by this process alone. */
export function createActivities(
  host: Host,
  clones: ReadonlyMap<string, WorkerClone>,
  queue: string,
): { shared: SharedActivities; own: OwnActivities } {
  const holds = new Map<string, { run: HeldRun; turns: Turns }>();

  const inHold = <T>(call: Call, work: (run: HeldRun, signal: AbortSignal) => Promise<T>): Promise<T> =>
    asActivity(host, async ({ info, cancellationSignal }) => {
      const held = holds.get(call.hold);
      if (!held) throw new RunGone();
      return held.turns.take([call.number, info.attempt], cancellationSignal, (signal) => work(held.run, signal));
    });

  const shared: SharedActivities = {
    coppiceHold: ({ remote, branch, hold }) =>
      asActivity(host, async (context) => {
        const { cancellationSignal, info, log } = context;
        const run = new HeldRun(findClone(clones, remote), branch, info.workflowExecution?.workflowId);
        const turns = new Turns();
        const cancelled = once(cancellationSignal, 'abort');
        holds.set(hold, { run, turns });
        try {
          cancellationSignal.throwIfAborted();
          await tellWorkflow(context, { hold, queue });
          await Promise.race([cancelled, run.pushed]);
          cancellationSignal.throwIfAborted();
        } finally {
          holds.delete(hold);
          await turns.close();
          await run.clear().catch((error) => log.warn('Could not clear a run away', { branch, error }));
        }
      }),
    coppiceLand: (request) =>
      asActivity(host, async ({ info: { attempt }, cancellationSignal: signal }) =>
        bounded(await landFromRemote(findClone(clones, request.remote), request, { attempt, signal })),
      ),
  };
  const own: OwnActivities = {
    coppiceOpen: (call, request) => inHold(call, (run, signal) => run.open(request, signal)),
    coppiceStep: (call, command, options) => inHold(call, (run, signal) => run.step(command, options, signal)),
    coppiceCheckpoint: (call, label) => inHold(call, (run, signal) => run.checkpoint(label, signal)),
    coppiceFinalize: (call, { message }) => inHold(call, (run, signal) => run.finalize(message, signal)),
    coppicePush: (call) => inHold(call, (run, signal) => run.push(signal)),
  };
  return { shared, own };
}

function tellWorkflow({ client, info }: Context, held: Held): Promise<void> {
  const { workflowId = '', runId } = info.workflowExecution ?? {};
  return client.workflow.getHandle(workflowId, runId).signal(HELD_SIGNAL, held);
}
