// The user's code, and the steps that it calls. Each one runs, in the order of the calls, whether or not it is awaited.
import type { StepOptions, StepResult } from '../common/types.ts';
import { checkStep } from './checks.ts';
import type { MovingRun } from './moving-run.ts';
import { failure } from './policy.ts';

export interface RemoteWorktree {
  /** Runs a program with no shell, and resolves once its files are checkpointed on the remote. Steps take turns. */
  step(command: readonly string[], options?: StepOptions): Promise<StepResult>;
}

/** Ends once the last step has. Fails as `body` does, or else as the first step whose failure nothing has awaited. */
export async function runBody<T>(run: MovingRun, body: (worktree: RemoteWorktree) => Promise<T>): Promise<T> {
  const calls: StepPromise<StepResult>[] = [];
  let turn: Promise<unknown> = Promise.resolve();
  let hasEnded = false;
  const takeTurn = async (command: readonly string[], options: StepOptions): Promise<StepResult> => {
    checkStep(command, options);
    if (hasEnded) throw failure('WORKTREE_ENDED', 'The run has ended.', 'Call each step inside withWorktree().');
    const result = turn.then(() => run.step(command, options));
    // The caller gets the failure. The next step only waits for this one.
    turn = result.catch(() => {});
    return result;
  };
  const step = (command: readonly string[], options: StepOptions = {}): Promise<StepResult> => {
    const call = StepPromise.of(takeTurn(command, options));
    calls.push(call);
    return call;
  };

  let value: T;
  try {
    value = await body({ step });
  } finally {
    // A step's `then` may call another.
    for (const call of calls) await call.settled;
    hasEnded = true;
  }
  for (const call of calls) if (!call.isAwaited) await call;
  return value;
}

/** Temporal retries a workflow's task for ever after an unhandled rejection. This has none, and tells if it was awaited. */
class StepPromise<T> extends Promise<T> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  static of<T>(result: Promise<T>): StepPromise<T> {
    const promise = new StepPromise<T>((resolve) => resolve(result));
    promise.settled = promise.catch(() => {});
    promise.isAwaited = false;
    return promise;
  }

  settled: Promise<unknown> | undefined;
  isAwaited = false;

  // biome-ignore lint/suspicious/noThenProperty: await, catch and Promise.all all come through here
  override then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onFailure?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.isAwaited = true;
    return super.then(onValue, onFailure);
  }
}
