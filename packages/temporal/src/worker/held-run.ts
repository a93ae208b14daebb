// A run on the worker that has it. Any call may be repeated, or be cut off and followed by the next.
import { hasCode } from '@coppice/core';
import type { Worktree } from '@coppice/provider';
import { clearNameClashes, followRemote, isOnRemote } from '@coppice/provider/adapter';
import { NO_STEPS, type Opened, type OpenRequest } from '../common/protocol.ts';
import type { Delivery, StepOptions, StepResult } from '../common/types.ts';
import { RunGone } from './activity.ts';
import type { WorkerClone } from './clone.ts';
import { clearBranch, markFor } from './leftovers.ts';
import { bounded, isTooLong } from './payloads.ts';

interface Open {
  worktree: Worktree;
  /** The id of the last finished step's checkpoint. */
  checkpoint?: string;
  /** Whether a command has run since then. */
  isDirty?: boolean;
  /** Whether the remote's ref is a claim with no work, which nobody needs once this worker leaves. */
  isOnlyClaim?: boolean;
  isFinalized?: boolean;
}

export class HeldRun {
  /** Resolves once the branch is on the remote, and nothing is left to do. */
  readonly pushed: Promise<void>;
  readonly #clone: WorkerClone;
  readonly #branch: string;
  readonly #workflowId: string | undefined;
  #onPushed = (): void => {};
  #open: Open | undefined;

  constructor(clone: WorkerClone, branch: string, workflowId: string | undefined) {
    this.#clone = clone;
    this.#branch = branch;
    this.#workflowId = workflowId;
    this.pushed = new Promise((resolve) => {
      this.#onPushed = resolve;
    });
  }

  /** Takes over the remote's run, or else starts one and claims the remote's ref for it. */
  async open(
    { base = 'HEAD', task, identity, mayStart, delivered }: OpenRequest,
    signal: AbortSignal,
  ): Promise<Opened> {
    const { provider, source, repo, remote } = this.#clone;
    const branch = this.#branch;
    const common = { repo, branch, task, identity, signal, metadata: markFor(this.#workflowId) };
    await this.clear();
    await clearBranch(this.#clone, branch);
    await clearNameClashes(source, branch, signal);
    if (base !== 'HEAD') await clearNameClashes(source, base, signal);

    const taken = await provider
      .create({ ...common, takeOver: remote })
      .catch((error: unknown) => (hasCode(error, 'NOT_PUBLISHED') ? undefined : Promise.reject(error)));
    if (taken) {
      const label = taken.takenOver?.label ?? null;
      this.#open = { worktree: taken, isOnlyClaim: label === NO_STEPS };
      if (label !== NO_STEPS) {
        this.#open.checkpoint = (await taken.checkpoint({ signal })).id;
        return bounded({ found: 'run', label, warnings: [...taken.warnings] });
      }
      // A worker that woke late may have made that claim, from a start that is long out of date.
      await this.clear();
    }
    if (delivered && (await isOnRemote(source, branch, delivered, signal))) return { found: 'delivery' };
    if (!mayStart) return { found: 'nothing' };

    await followRemote(source, branch, signal);
    const worktree = await provider.create({ ...common, base, remote, replay: false });
    this.#open = { worktree, isOnlyClaim: true };
    this.#open.checkpoint = (await worktree.checkpoint({ label: NO_STEPS, push: remote, signal })).id;
    return { found: 'run', label: NO_STEPS };
  }

  async step(command: readonly string[], options: StepOptions, signal: AbortSignal): Promise<StepResult> {
    const [file = '', ...args] = command;
    const open = await this.#atLastCheckpoint(signal);
    open.isDirty = true;
    // With onChunk the output takes constant memory, however long it is.
    const given = { ...options, signal, onChunk: () => {} };
    const { exitCode, stdout, stderr } = await open.worktree.exec(file, args, given);
    return bounded({ exitCode, stdout, stderr, truncated: [stdout, stderr].some(isTooLong) });
  }

  async checkpoint(label: string, signal: AbortSignal): Promise<void> {
    const open = this.#require();
    open.isOnlyClaim = false;
    open.checkpoint = (await open.worktree.checkpoint({ label, push: this.#clone.remote, signal })).id;
    open.isDirty = false;
  }

  async finalize(message: string | undefined, signal: AbortSignal): Promise<Delivery> {
    const open = await this.#atLastCheckpoint(signal);
    const { branch, commit, baseCommit, warnings } = await open.worktree.finalize({
      message,
      keepPublished: true,
      signal,
    });
    open.isFinalized = true;
    return bounded({ branch, commit, baseCommit, warnings });
  }

  async push(signal: AbortSignal): Promise<void> {
    const { provider, repo, remote } = this.#clone;
    await provider.finalize(this.#branch, { repo, runId: this.#require().worktree.runId, push: remote, signal });
    this.#onPushed();
  }

  /** Ends the run's processes and removes its worktree. Its work is saved in this clone, and its steps stay on the remote. */
  async clear(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    if (!open || open.isFinalized) return;
    await open.worktree.discard({ keepPublished: !open.isOnlyClaim }).catch((error: unknown) => {
      // A later hold on this branch has cleared it already.
      if (!hasCode(error, 'LEASE_LOST', 'WORKTREE_ENDED')) throw error;
    });
  }

  /** Takes back what an unfinished step left. */
  async #atLastCheckpoint(signal: AbortSignal): Promise<Open> {
    const open = this.#require();
    if (open.isDirty) await open.worktree.restore({ to: open.checkpoint, signal });
    open.isDirty = false;
    return open;
  }

  #require(): Open {
    if (!this.#open) throw new RunGone();
    return this.#open;
  }
}
