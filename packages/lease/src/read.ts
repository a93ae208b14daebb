import { join } from 'node:path';
import { CoppiceError, formatAge, type Holder, isPresent, printable, readRecord, statIfPresent } from '@coppice/core';
import { findMarkedProcesses, isEarlierBoot, isRunning, sharesPids, thisMachine } from '@coppice/processes';
import { CLAIM_FORMAT, type HolderRecord } from './claim.ts';
import { judgeLiveness, type Liveness } from './liveness.ts';
import { AGAIN, claimFile, findToken, heartbeatFolder, retryAtSlot } from './slot.ts';

export interface LeaseStatus {
  token: string;
  liveness: Liveness;
  holder: Holder;
  claim: HolderRecord;
}

/** Undefined if nobody holds the slot. Changes nothing. */
export function readLease(slot: string): LeaseStatus | undefined {
  return retryAtSlot(slot, () => {
    const token = findToken(slot);
    if (token === undefined) return undefined;
    const claim = readRecord(claimFile(slot, token), CLAIM_FORMAT);
    if (!claim) {
      if (isPresent(join(slot, token))) throw claimMissing(slot, token);
      return AGAIN;
    }
    const status = judge(slot, token, claim);
    if (status.liveness === 'live') return status;
    // The owner may have started a command or handed the lease over between that read and its death.
    return JSON.stringify(readRecord(claimFile(slot, token), CLAIM_FORMAT)) === JSON.stringify(claim) ? status : AGAIN;
  });
}

export function describeHolder({ runId, pid, host, since, command }: Holder): string {
  const where = host === thisMachine().host ? '' : ` on ${printable(host)}`;
  const process = pid === null ? 'no process' : `PID ${pid}`;
  return `run ${runId} (${process}${where}, for ${formatAge(since)}: ${printable(command)})`;
}

function judge(slot: string, token: string, claim: HolderRecord): LeaseStatus {
  const { runId, owner, machine, since, command, expiresAt } = claim;
  const local = sharesPids(machine);
  const ownerRuns = local && owner !== null && isRunning(owner);
  const commandPid = local && !ownerRuns ? findCommand(claim) : undefined;
  const liveness = judgeLiveness({
    hasOwner: owner !== null,
    sharesPids: local,
    rebooted: isEarlierBoot(machine),
    ownerRuns,
    commandRuns: commandPid !== undefined,
    expired: expiresAt !== null && Date.parse(expiresAt) <= Date.now(),
    silence: claim.beats && !local ? silenceOf(slot, token) : null,
  });
  const holder = { runId, pid: commandPid ?? owner?.pid ?? null, host: machine.host, since, command };
  return { token, liveness, holder, claim };
}

function findCommand({ commands, starting }: HolderRecord): number | undefined {
  return commands.find(isRunning)?.pid ?? (starting === null ? undefined : findMarkedProcesses(starting)[0]);
}

function silenceOf(slot: string, token: string): number {
  const beat = statIfPresent(heartbeatFolder(slot, token)) ?? statIfPresent(claimFile(slot, token));
  return Date.now() - (beat?.mtimeMs ?? 0);
}

function claimMissing(slot: string, token: string): CoppiceError {
  return new CoppiceError('RECORD_UNREADABLE', `${claimFile(slot, token)} is missing.`, {
    hint: 'Run `coppice doctor` to see what can be repaired.',
    path: claimFile(slot, token),
  });
}
