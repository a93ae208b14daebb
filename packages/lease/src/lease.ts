import { CoppiceError, hasCode, isPresent, replaceRecord } from '@coppice/core';
import { identifyProcess, type ProcessId } from '@coppice/processes';
import { CLAIM_FORMAT, type Claim } from './claim.ts';
import { startHeartbeat } from './heartbeat.ts';
import type { LeaseStatus } from './read.ts';
import { claimFile, vacateSlot } from './slot.ts';

export interface HandOver {
  /** Null leaves the lease held without a process. */
  owner: ProcessId | null;
  ttlMs: number | null;
}

/** A lease that this process has taken. */
export class Lease {
  /** The holder that this one replaced. */
  readonly previous: LeaseStatus | undefined;
  readonly #slot: string;
  readonly #token: string;
  readonly #lost = new AbortController();
  readonly #stopHeartbeat: () => void;
  #claim: Claim;

  constructor(slot: string, token: string, claim: Claim, previous: LeaseStatus | undefined) {
    this.previous = previous;
    this.#slot = slot;
    this.#token = token;
    this.#claim = claim;
    this.#stopHeartbeat = startHeartbeat(slot, token, () => this.#lose());
  }

  /** Aborts with LEASE_LOST. */
  get signal(): AbortSignal {
    return this.#lost.signal;
  }

  isHeld(): boolean {
    return isPresent(claimFile(this.#slot, this.#token));
  }

  /** To be called before each step that changes what the lease protects. */
  assertHeld(): void {
    if (!this.isHeld()) throw this.#lose();
  }

  /**
   * Starts a command that keeps the lease live for as long as it runs. `mark` is a `NAME=value` pair in its
   * environment, by which it is found should this process die before the PID is written down.
   */
  startCommand<T extends { pid?: number | undefined }>(mark: string, start: () => T): T {
    this.#update({ starting: mark });
    const child = start();
    try {
      this.#update({ starting: null, commands: withProcess(this.#claim.commands, child.pid) });
    } catch {
      // The command runs by now, so the caller needs it back. It can still be found by its mark.
    }
    return child;
  }

  /** Notes a process group that a successor must end before it touches anything. */
  addWorker(pid: number): void {
    this.#update({ workers: withProcess(this.#claim.workers, pid) });
  }

  /** Lets the lease outlive this process. */
  handOver({ owner, ttlMs }: HandOver): void {
    const expiresAt = ttlMs === null ? null : new Date(Date.now() + ttlMs).toISOString();
    this.#update({ owner, expiresAt, beats: false, workers: [] });
  }

  /** Does nothing if the lease was lost or released before. */
  release(): void {
    this.#stopHeartbeat();
    vacateSlot(this.#slot, this.#token);
  }

  #update(change: Partial<Claim>): void {
    const claim = { ...this.#claim, ...change };
    try {
      replaceRecord(claimFile(this.#slot, this.#token), CLAIM_FORMAT, claim);
    } catch (error) {
      throw hasCode(error, 'ENOENT') ? this.#lose() : error;
    }
    this.#claim = claim;
  }

  #lose(): CoppiceError {
    const error = new CoppiceError('LEASE_LOST', `Run ${this.#claim.runId} no longer holds its worktree.`, {
      hint: 'It was ended or taken over from elsewhere, or its folder was deleted. `coppice list` shows who has it now.',
    });
    this.#lost.abort(error);
    return error;
  }
}

function withProcess(known: ProcessId[], pid: number | undefined): ProcessId[] {
  const added = pid === undefined ? undefined : identifyProcess(pid);
  return [...known.filter((other) => identifyProcess(other.pid)), ...(added ? [added] : [])];
}
