// Landings take turns in the order in which they came. Each holds a numbered ticket, which is a lease, and waits until
// no live ticket has a lower number. Two that come at once can miss each other's, so the turn itself is a lease too.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Holder, listOwnFolders, randomId, throwIfAborted } from '@coppice/core';
import { describeHolder, Lease, type LeaseRequest, readLease, tryLease } from '@coppice/lease';
import type { Clone, LongCallOptions } from '@coppice/store';
import { landingFolder } from './job.ts';

const POLL_MS = 50;

export async function inTurn<T>(
  clone: Clone,
  command: string,
  { signal, onProgress }: LongCallOptions,
  steps: (turn: Lease) => Promise<T>,
): Promise<T> {
  const request = { runId: randomId(), command };
  const last = Number.parseInt(listOwnFolders(queueFolder(clone)).sort().at(-1) ?? '0', 10) || 0;
  const name = `${String(last + 1).padStart(10, '0')}-${request.runId}`;
  const ticket = tryLease(join(queueFolder(clone), name), request);
  try {
    for (let announced: string | undefined; ; await sleep(POLL_MS)) {
      throwIfAborted(signal);
      const turn = findAhead(clone, request, name) ?? tryTurn(clone, request);
      if (turn instanceof Lease) return await steps(turn).finally(() => turn.release());
      if (announced !== turn.runId)
        onProgress?.({ step: 'wait', message: `Waiting for ${describeHolder(turn)}`, holder: turn });
      announced = turn.runId;
    }
  } finally {
    if (ticket instanceof Lease) ticket.release();
  }
}

/** For finishing a landing, which never waits: a live landing does that itself. */
export async function ifTurnIsFree(clone: Clone, steps: (turn: Lease) => Promise<void>): Promise<void> {
  const request = { runId: randomId(), command: 'finishing a landing' };
  const turn = findAhead(clone, request) ?? tryTurn(clone, request);
  if (turn instanceof Lease) await steps(turn).finally(() => turn.release());
}

export function wasTurnAbandoned(clone: Pick<Clone, 'store'>): boolean {
  const status = readLease(turnSlot(clone));
  return status !== undefined && status.liveness !== 'live';
}

/** The first live holder of a ticket before `name`. The tickets of the dead are cleared on the way. */
function findAhead(clone: Clone, request: LeaseRequest, name?: string): Holder | undefined {
  for (const other of listOwnFolders(queueFolder(clone)).sort()) {
    if (name !== undefined && other >= name) break;
    const ticket = tryLease(join(queueFolder(clone), other), request);
    if (!(ticket instanceof Lease)) return ticket.holder;
    ticket.release();
  }
  return undefined;
}

function tryTurn(clone: Clone, request: LeaseRequest): Lease | Holder {
  const turn = tryLease(turnSlot(clone), request);
  return turn instanceof Lease ? turn : turn.holder;
}

function queueFolder(clone: Clone): string {
  return join(landingFolder(clone), 'queue');
}

function turnSlot({ store }: Pick<Clone, 'store'>): string {
  return join(store, 'locks', 'landing');
}
