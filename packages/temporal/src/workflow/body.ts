// The user's code, and the steps that it calls. Each one runs, in the order of the calls, whether or not it is awaited.
import { CancellationScope, condition } from '@temporalio/workflow';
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
  const failed: StepPromise<unknown>[] = [];
  let turn: Promise<unknown> = Promise.resolve();
  let unfinished = 0;
  let hasEnded = false;
  const takeTurn = async (command: readonly string[], options: StepOptions): Promise<StepResult> => {
    checkStep(command, options);
    if (hasEnded) throw failure('WORKTREE_ENDED', 'The run has ended.', 'Call each step inside withWorktree().');
    unfinished++;
    const result = turn.then(() => run.step(command, options));
    // The caller gets the failure. The next step only waits for this one.
    turn = result.catch(() => {}).then(() => unfinished--);
    return result;
  };
  const step = (command: readonly string[], options: StepOptions = {}): Promise<StepResult> =>
    StepPromise.of(takeTurn(command, options), failed);

  let value: T;
  try {
    value = await body({ step });
  } finally {
    // Code that waits for a step may call another. Temporal tests a condition only once all such code has run.
    await CancellationScope.nonCancellable(() => condition(() => unfinished === 0));
    hasEnded = true;
  }
  for (const promise of failed) if (!promise.isAwaited) await promise;
  return value;
}

/**
 * Temporal retries a workflow's task for ever after an unhandled rejection. This has none, and nor has a chain that is
 * built on it. Each one that fails is added to `failed` instead, and tells if it was awaited.
 */
class StepPromise<T> extends Promise<T> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  static of<T>(result: Promise<T>, failed: StepPromise<unknown>[]): StepPromise<T> {
    const promise = new StepPromise<T>((resolve) => resolve(result));
    promise.#failed = failed;
    Promise.prototype.then.call(promise, undefined, () => failed.push(promise));
    return promise;
  }

  isAwaited = false;
  #failed: StepPromise<unknown>[] = [];

  // biome-ignore lint/suspicious/noThenProperty: await, catch, finally and Promise.all all come through here
  override then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onFailure?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.isAwaited = true;
    return StepPromise.of(super.then(onValue, onFailure), this.#failed);
  }
}
