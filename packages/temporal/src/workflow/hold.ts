// A hold is an activity that lasts for as long as one worker has the run. Through it Temporal gives the run to a worker
// with room, tells the workflow when that worker falls silent, and tells the worker when the workflow has gone.
import {
  ApplicationFailure,
  CancellationScope,
  condition,
  defineSignal,
  proxyActivities,
  setHandler,
  uuid4,
} from '@temporalio/workflow';
import {
  type Call,
  HELD_SIGNAL,
  type Held,
  type OwnActivities,
  type SharedActivities,
  WORKER_LOST,
} from '../common/protocol.ts';
import type { Retry, WorktreeOptions } from '../common/types.ts';
import { failure, isLoss, onAnyWorker, onOwnQueue, unwrap } from './policy.ts';

export class Hold {
  readonly id: string = uuid4();
  readonly #options: WorktreeOptions;
  readonly #scope: CancellationScope;
  readonly #ended: Promise<void>;
  #queue: string | undefined;
  #failure: Error | undefined;
  #calls = 0;
  #calling: CancellationScope | undefined;

  constructor(options: WorktreeOptions) {
    const { remote, branch } = options;
    this.#options = options;
    setHandler(defineSignal<[Held]>(HELD_SIGNAL), ({ hold, queue }) => {
      if (hold === this.id) this.#queue = queue;
    });
    // A cancelled workflow still needs its worker, to deliver the finished steps.
    this.#scope = new CancellationScope({ cancellable: true, parent: new CancellationScope({ cancellable: false }) });
    const { coppiceHold } = proxyActivities<SharedActivities>(onAnyWorker(options, { maximumAttempts: 1 }));
    this.#ended = this.#scope
      .run(() => coppiceHold({ remote, branch, hold: this.id }))
      .catch((error: Error) => {
        this.#failure = asLoss(unwrap(error) as Error);
        this.#calling?.cancel();
      });
  }

  /** Runs one activity on the worker, once there is one. */
  async call<T>(send: (worker: OwnActivities, call: Call) => Promise<T>, retry?: Retry): Promise<T> {
    if (!this.#queue) await condition(() => Boolean(this.#queue ?? this.#failure));
    if (this.#failure || !this.#queue) throw this.#failure;
    const worker = proxyActivities<OwnActivities>(onOwnQueue(this.#options, this.#queue, retry));
    this.#calling = new CancellationScope();
    try {
      return await this.#calling.run(() => send(worker, { hold: this.id, number: ++this.#calls }));
    } catch (error) {
      throw this.#failure ?? unwrap(error);
    } finally {
      this.#calling = undefined;
    }
  }

  /** Resolves once the worker has cleared the run away, or is known to be lost. */
  giveUp(): Promise<void> {
    this.#scope.cancel();
    return this.#ended;
  }
}

/** However a hold ends, the worker is lost, unless it has refused the request itself. */
function asLoss(cause: Error): Error {
  if (isLoss(cause) || (cause instanceof ApplicationFailure && cause.nonRetryable)) return cause;
  return failure(WORKER_LOST, 'The worker gave up the run.', "See that worker's log.", cause);
}
