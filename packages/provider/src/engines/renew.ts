import { CoppiceError, DAY_MS, invalidArgument, parseDuration, printable } from '@coppice/core';
import { type LeaseStatus, readLease, renewLease } from '@coppice/lease';
import { keepPorts } from '@coppice/runtime';
import {
  type Context,
  type Duration,
  type Found,
  leaseSlot,
  type Renewed,
  type RenewOptions,
  reportEvent,
} from '@coppice/store';
import { readEquipment } from '../equipment/equipment.ts';
import { findRun, requireOpenRun } from './open-run.ts';

export async function renewByName(context: Context, name: string, options: RenewOptions): Promise<Renewed> {
  const found = await findRun(context, name, options);
  return renewRun(found, options.runId ?? found.record.runId, options.ttl);
}

/** Also after the ttl has passed, for as long as nobody has ended the run or taken its worktree. It takes no lease. */
export function renewRun({ clone, record: { branch } }: Found, runId: string, ttl: Duration | undefined): Renewed {
  const ttlMs = ttl === undefined ? undefined : parseDuration(ttl, 'ttl');
  const run = { clone, record: requireOpenRun(clone, branch, runId) };
  const status = readLease(leaseSlot(clone, branch));
  if (status?.claim.runId !== runId || status.claim.ending || status.liveness === 'dead') throw notHeld(branch, runId);
  if (status.claim.expiresAt === null) {
    throw invalidArgument(
      `Run ${runId} has no ttl: it is held for as long as its process lives.`,
      'Give a create a ttl if it is to have one.',
    );
  }
  const expiresAt = startTtlAgain(run, status, ttlMs);
  return { runId, branch, expiresAt, warnings: retakePorts(run) };
}

/** A lease of an earlier version does not say how long it was given for, and gets the default of a create. */
export function startTtlAgain(run: Found, status: LeaseStatus, ttlMs = status.claim.ttlMs ?? DAY_MS): string {
  const { branch, runId } = run.record;
  const expiresAt = renewLease(leaseSlot(run.clone, branch), status, ttlMs);
  if (expiresAt === undefined) throw notHeld(branch, runId);
  reportEvent(run, { type: 'renewed', expiresAt });
  return expiresAt;
}

/** A run's ports are free for others while it is not held. Returns a warning if one has taken them. */
export function retakePorts(run: Found): string[] {
  const given = readEquipment(run);
  if (!given || keepPorts({ ...given, leaseSlot: leaseSlot(run.clone, given.branch) }, given.ports)) return [];
  const { base, count } = given.ports;
  return [
    `While nobody held this run, another was given some of its ports, ${base} to ${base + count - 1}. Release and adopt it to get new ones.`,
  ];
}

function notHeld(branch: string, runId: string): CoppiceError {
  const hint = 'If its owner has died, attach() holds it again. `coppice list` shows its state.';
  return new CoppiceError('LEASE_LOST', `Run ${runId} no longer holds ${printable(branch)}.`, { hint, branch });
}
