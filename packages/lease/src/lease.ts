import {
  attempt,
  CoppiceError,
  hasCode,
  isPresent,
  readRecord,
  removeFile,
  removeIfEmpty,
  replaceRecord,
} from '@coppice/core';
import { identifyProcess, isRunning, type ProcessId, STARTED_IGNORING_HANGUP, thisProcess } from '@coppice/processes';
import lockfile from 'proper-lockfile';
import { CLAIM_FORMAT, type HolderRecord } from './claim.ts';
import type { LeaseStatus } from './read.ts';
import { renewLease } from './shared.ts';
import { claimFile, heartbeatFolder, vacateSlot } from './slot.ts';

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
  /** Differs from the token in a process that shares a lease which another took. */
  readonly #name: string;
  readonly #lost = new AbortController();
  readonly #stopHeartbeat: () => void;
  #claim: HolderRecord;

  constructor(slot: string, token: string, claim: HolderRecord, previous: LeaseStatus | undefined, name = token) {
    this.previous = previous;
    this.#slot = slot;
    this.#token = token;
    this.#name = name;
    this.#claim = claim;
    this.#stopHeartbeat = startHeartbeat(slot, token, name, () => this.#lose());
  }

  /** Aborts with LEASE_LOST. */
  get signal(): AbortSignal {
    return this.#lost.signal;
  }

  /** Those who share the lease have lost it once the process that took it begins an ending. */
  isHeld(): boolean {
    const file = claimFile(this.#slot, this.#token);
    return isPresent(file) && (this.#name === this.#token || !readRecord(file, CLAIM_FORMAT)?.ending);
  }

  /** To be called before each step that changes what the lease protects. */
  assertHeld(): void {
    if (!this.isHeld()) throw this.#lose();
  }

  /**
   * Starts a command that keeps the lease live for as long as it runs. `envTag` is a `NAME=value` pair in its
   * environment, by which it is found should this process die before the PID is written down.
   */
  startCommand<T extends { pid?: number | undefined }>(envTag: string, start: () => T): T {
    this.#update({ starting: envTag });
    this.assertHeld();
    const child = start();
    try {
      this.#update({ starting: null, commands: withProcess(this.#claim.commands, child.pid) });
    } catch {
      // The command runs by now, so the caller needs it back. It can still be found by its tag.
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
    const claim = { ...this.#claim, owner, expiresAt, ttlMs: ttlMs ?? undefined, beats: false, workers: [] };
    // The expiry is that of the whole lease, and comes first, so that no claim without an owner is ever without one.
    if (this.#name !== this.#token && ttlMs !== null) renewLease(this.#slot, { token: this.#token, claim }, ttlMs);
    this.#update({ ...claim, handedOverBy: thisProcess() });
  }

  /** From here on the lease is this process's alone, and lasts as long as it does, even if it had been handed over. */
  markEnding(ending: HolderRecord['ending']): void {
    this.#update({ ending, owner: thisProcess(), beats: true, expiresAt: null });
  }

  /** Leaves the lease to the run's commands and its other holders. One that was handed over keeps its owner. */
  letGo(): void {
    this.#stopHeartbeat();
    const { beats, commands } = this.#claim;
    if (!this.isHeld()) return;
    if (!beats) this.#update({ handedOverBy: undefined });
    else if (this.#name === this.#token || commands.some(isRunning)) this.#update({ left: true });
    else removeFile(claimFile(this.#slot, this.#token, this.#name));
  }

  /** Does nothing if the lease was lost or released before. One that another process took stays that process's. */
  release(): void {
    this.#stopHeartbeat();
    if (this.#name === this.#token) vacateSlot(this.#slot, this.#token);
    else this.letGo();
  }

  #update(change: Partial<HolderRecord>): void {
    const claim = { ...this.#claim, ...change };
    try {
      replaceRecord(claimFile(this.#slot, this.#token, this.#name), CLAIM_FORMAT, claim);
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

const BEAT_MS = 1000;

// proper-lockfile's listener ends the process on SIGHUP unless there is another, which would undo nohup.
if (STARTED_IGNORING_HANGUP) process.on('SIGHUP', () => {});

/**
 * Shows other hosts that the holder lives, and calls `onLost` once the lease has been taken away.
 * The lock is private to this token and never expires, so proper-lockfile never breaks one by itself.
 * Returns the function that stops it.
 */
function startHeartbeat(slot: string, token: string, name: string, onLost: () => void): () => void {
  const folder = heartbeatFolder(slot, token, name);
  let unlock: (() => void) | undefined;
  let retry: NodeJS.Timeout | undefined;

  // This runs from timers, where a throw would end the process. A beat that fails is tried again a second later.
  const beat = (): void => {
    unlock = undefined;
    if (attempt(() => isPresent(claimFile(slot, token))) === false) {
      onLost();
      return;
    }
    unlock = attempt(() => {
      removeIfEmpty(folder);
      const options = { realpath: false, stale: Number.MAX_SAFE_INTEGER, update: BEAT_MS, onCompromised: beat };
      return lockfile.lockSync(folder, { ...options, lockfilePath: folder });
    });
    if (!unlock) retry = setTimeout(beat, BEAT_MS).unref();
  };

  beat();
  return () => {
    clearTimeout(retry);
    // Releasing the lease deletes the folder anyway.
    attempt(() => unlock?.());
    unlock = undefined;
  };
}
