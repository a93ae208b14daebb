import { RunGone } from './activity.ts';

/** An activity's number in its hold, and its attempt. */
type Order = readonly [number, number];

/**
 * Lets the activities of one hold touch its worktree one at a time. Temporal sends the next once it has given up on the
 * last, which may still be running here, or may not even have begun.
 */
export class Turns {
  #latest: Order = [0, 0];
  #stop = new AbortController();
  #idle: Promise<unknown> = Promise.resolve();

  async take<T>(order: Order, cancellation: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if ((order[0] - this.#latest[0] || order[1] - this.#latest[1]) <= 0) throw new RunGone();
    this.#latest = order;
    this.#stop.abort();
    const stop = new AbortController();
    this.#stop = stop;
    const result = this.#idle
      .then(() => {
        const signal = AbortSignal.any([cancellation, stop.signal]);
        signal.throwIfAborted();
        return work(signal);
      })
      .catch((error: unknown) => Promise.reject(stop.signal.aborted ? new RunGone() : error));
    // The caller gets the failure. The next turn only waits for this one.
    this.#idle = result.catch(() => {});
    return result;
  }

  /** Ends the activity that is under way, and waits for it. */
  async close(): Promise<void> {
    this.#stop.abort();
    await this.#idle;
  }
}
