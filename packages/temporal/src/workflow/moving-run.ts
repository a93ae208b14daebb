// A run as its workflow sees it, on whichever worker has it.
//
// Every change of the remote takes two activities. The first does the work and returns its result, which Temporal
// stores. The second pushes it. If the worker is lost during the second, the next one takes the run over, which fences
// the first. The remote then shows for certain whether the push arrived, and if so the stored result stands.
import { CancellationScope, log } from '@temporalio/workflow';
import { NO_STEPS, type Opened, WORKER_LOST } from '../common/protocol.ts';
import type { Delivery, StepOptions, StepResult, WorktreeOptions } from '../common/types.ts';
import { Hold } from './hold.ts';
import { describeUnknownOptions } from './option-warnings.ts';
import { failure, forStep, isLoss } from './policy.ts';

const MAX_MOVES = 10;

export class MovingRun {
  /** How many times a worker was lost. */
  moves = 0;
  /** About the options that it was given, and from its take-overs. */
  readonly warnings: Set<string>;
  readonly #options: WorktreeOptions;
  #hold: Hold | undefined;
  /** The label of the checkpoint on the remote. Undefined until the run has been opened. */
  #label: string | null | undefined;
  #steps = 0;
  #movesInStep = 0;
  /** Set once it is unknown what the remote has. Nothing more can be built on it. */
  #broken: unknown;

  constructor(options: WorktreeOptions) {
    this.#options = options;
    this.warnings = new Set([
      ...describeUnknownOptions('withWorktree()', options),
      ...describeUnknownOptions('remoteRetry', options.remoteRetry),
    ]);
  }

  async open(): Promise<void> {
    await this.#takeHold();
  }

  async step(command: readonly string[], { retry, ...options }: StepOptions): Promise<StepResult> {
    for (const warning of describeUnknownOptions('retry', retry)) this.warnings.add(warning);
    this.#movesInStep = 0;
    for (;;) {
      const hold = await this.#currentHold();
      const result = await this.#unlessLost(
        hold.call((worker, call) => worker.coppiceStep(call, command, options), forStep(retry)),
      );
      if (result && (await this.#settle(() => this.#checkpoint(hold)))) return result.value;
    }
  }

  /** Delivers the finished steps to the remote's branch. */
  finish(): Promise<Delivery> {
    // A landing in another clone would not know the task.
    const { task, message = task?.trim() || undefined } = this.#options;
    this.#movesInStep = 0;
    return this.#settle(async () => {
      for (;;) {
        const hold = await this.#currentHold();
        const made = await this.#unlessLost(hold.call((worker, call) => worker.coppiceFinalize(call, { message })));
        if (!made) continue;
        if (await this.#unlessLost(hold.call((worker, call) => worker.coppicePush(call)))) return made.value;
        if (!(await this.#takeHold({ delivery: made.value }))) return made.value;
      }
    });
  }

  async close(): Promise<void> {
    const hold = this.#hold;
    this.#hold = undefined;
    await hold?.giveUp();
  }

  /** Whether the step that has just run is on the remote. */
  async #checkpoint(hold: Hold): Promise<boolean> {
    // The hold's id tells this run of the step from any other, also from that of an earlier workflow.
    const label = `temporal: step ${this.#steps + 1} in ${hold.id}`;
    if (await this.#unlessLost(hold.call((worker, call) => worker.coppiceCheckpoint(call, label)))) this.#label = label;
    else await this.#takeHold({ label });
    if (this.#label === label) this.#steps++;
    return this.#label === label;
  }

  async #currentHold(): Promise<Hold> {
    if (this.#broken) throw this.#broken;
    while (!this.#hold) await this.#takeHold();
    return this.#hold;
  }

  /** `unsure` is what the lost worker was pushing. Returns false, with no run open, if that was a delivery and it arrived. */
  async #takeHold(unsure: { label?: string; delivery?: Delivery } = {}): Promise<boolean> {
    const { base, task, identity } = this.#options;
    const mayStart = this.#label === undefined || this.#label === NO_STEPS;
    const delivered = unsure.delivery?.branch ? unsure.delivery.commit : undefined;
    try {
      for (;;) {
        this.#hold = new Hold(this.#options);
        const opened = await this.#unlessLost(
          this.#hold.call((worker, call) => worker.coppiceOpen(call, { base, task, identity, mayStart, delivered })),
        );
        if (opened) return this.#accept(opened.value, unsure);
      }
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  #accept(opened: Opened, unsure: { label?: string; delivery?: Delivery }): boolean {
    if (opened.found === 'delivery' || (opened.found === 'nothing' && unsure.delivery?.branch === null)) return false;
    if (opened.found === 'run' && (this.#label === undefined || [this.#label, unsure.label].includes(opened.label))) {
      this.#label = opened.label;
      for (const warning of opened.warnings ?? []) this.warnings.add(warning);
      return true;
    }
    this.#broken = failure(
      'NO_CHECKPOINT',
      `The remote no longer has this workflow's last checkpoint of ${this.#options.branch}.`,
      "It was pruned, or continued by hand. The workers' clones keep the steps: see `coppice checkpoint BRANCH --list` there.",
    );
    throw this.#broken;
  }

  /** Undefined if the worker was lost. */
  async #unlessLost<T>(call: Promise<T>): Promise<{ value: T } | undefined> {
    try {
      return { value: await call };
    } catch (error) {
      if (!isLoss(error)) throw error;
      await this.close();
      const { branch, maxMoves = MAX_MOVES } = this.#options;
      if (++this.#movesInStep > maxMoves) {
        const hint = 'See whether the step ends its worker, or raise heartbeatTimeout or maxMoves.';
        const message = `The run on ${branch} lost its worker more than ${maxMoves} times in one step.`;
        this.#broken = failure(WORKER_LOST, message, hint, error as Error);
        throw this.#broken;
      }
      this.moves++;
      log.warn('The run moves to another worker', { branch, reason: String(error) });
      return undefined;
    }
  }

  /** For the pushes. A cancellation must not cut one short, since it may arrive all the same. */
  async #settle<T>(push: () => Promise<T>): Promise<T> {
    try {
      return await CancellationScope.nonCancellable(push);
    } catch (error) {
      this.#broken = error;
      throw error;
    }
  }
}
