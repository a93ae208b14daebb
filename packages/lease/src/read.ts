import { join } from 'node:path';
import { CoppiceError, formatAge, type Holder, isPresent, printable, readRecord, statIfPresent } from '@coppice/core';
import { findMarkedProcesses, isEarlierBoot, isRunning, sharesPids, thisMachine } from '@coppice/processes';
import { CLAIM_FORMAT, type HolderRecord } from './claim.ts';
import { judgeLiveness, type Liveness } from './liveness.ts';
import { type NamedClaim, readOtherClaims } from './shared.ts';
import { AGAIN, claimFile, findToken, heartbeatFolder, retryAtSlot } from './slot.ts';

export interface LeaseStatus {
  token: string;
  liveness: Liveness;
  holder: Holder;
  /** The claim that took the lease, with the latest expiry and the commands of all who share it. */
  claim: HolderRecord;
  /** The live processes of Coppice's that hold it. */
  processes: Holder[];
  /** Whether a live process other than this one holds it, or has handed it over and not let go. */
  isUsedElsewhere: boolean;
  /** The ending that a live process is carrying out. */
  ending: HolderRecord['ending'];
}

/** Undefined if nobody holds the slot. Changes nothing. */
export function readLease(slot: string): LeaseStatus | undefined {
  return retryAtSlot(slot, () => {
    const token = findToken(slot);
    if (token === undefined) return undefined;
    const claims = readClaims(slot, token);
    if (!claims) {
      if (isPresent(join(slot, token))) throw claimMissing(slot, token);
      return AGAIN;
    }
    const status = judge(slot, token, claims);
    if (status.liveness === 'live') return status;
    // The owner may have started a command or handed the lease over between that read and its death.
    return JSON.stringify(readClaims(slot, token)) === JSON.stringify(claims) ? status : AGAIN;
  });
}

export function describeHolder({ runId, pid, host, since, command }: Holder): string {
  const where = host === thisMachine().host ? '' : ` on ${printable(host)}`;
  const process = pid === null ? 'no process' : `PID ${pid}`;
  return `run ${runId} (${process}${where}, for ${formatAge(since)}: ${printable(command)})`;
}

/** The first claim comes first. All have the lease's expiry, which a holder that is ending the run no longer has. */
function readClaims(slot: string, token: string): [NamedClaim, ...NamedClaim[]] | undefined {
  const first = readRecord(claimFile(slot, token), CLAIM_FORMAT);
  if (!first) return undefined;
  const { others, renewal } = readOtherClaims(slot, token);
  const { expiresAt, ttlMs } = (!first.ending && renewal) || first;
  const left = first.ending && { left: true };
  return [
    { name: token, claim: { ...first, expiresAt, ttlMs } },
    ...others.map(({ name, claim }) => ({ name, claim: { ...claim, expiresAt, ...left } })),
  ];
}

function judge(slot: string, token: string, [first, ...others]: [NamedClaim, ...NamedClaim[]]): LeaseStatus {
  const own = judgeClaim(slot, token, first);
  const all = [own, ...others.map((other) => judgeClaim(slot, token, other))];
  const { liveness, holder } =
    all.find(({ hasOwner }) => hasOwner) ?? all.find((one) => one.liveness === 'live') ?? own;
  const local = others.filter(({ claim }) => sharesPids(claim.machine) && sharesPids(first.claim.machine));
  const claim = { ...first.claim, commands: [first, ...local].flatMap((one) => one.claim.commands) };
  const processes = all.filter(({ hasOwner, beats }) => hasOwner && beats).map((one) => one.holder);
  const isUsedElsewhere =
    processes.some(({ pid, host }) => pid !== process.pid || host !== thisMachine().host) ||
    [first, ...others].some(isHandedOverElsewhere);
  const ending = own.hasOwner ? claim.ending : undefined;
  return { token, liveness, holder, claim, processes, isUsedElsewhere, ending };
}

function isHandedOverElsewhere({ claim: { handedOverBy, machine } }: NamedClaim): boolean {
  return !!handedOverBy && sharesPids(machine) && handedOverBy.pid !== process.pid && isRunning(handedOverBy);
}

interface Judged extends Pick<LeaseStatus, 'liveness' | 'holder'> {
  /** It would be live without its commands. */
  hasOwner: boolean;
  beats: boolean;
}

function judgeClaim(slot: string, token: string, { name, claim }: NamedClaim): Judged {
  const { runId, owner, machine, since, command, expiresAt, beats, left } = claim;
  const local = sharesPids(machine);
  const ownerRuns = local && !left && owner !== null && isRunning(owner);
  const commandPid = local && !ownerRuns ? findCommand(claim) : undefined;
  const facts = {
    hasOwner: owner !== null,
    sharesPids: local || left === true,
    rebooted: isEarlierBoot(machine),
    ownerRuns,
    commandRuns: commandPid !== undefined,
    expired: expiresAt !== null && Date.parse(expiresAt) <= Date.now(),
    silence: beats && !local ? silenceOf(slot, token, name) : null,
  };
  const holder = { runId, pid: commandPid ?? owner?.pid ?? null, host: machine.host, since, command };
  const hasOwner = judgeLiveness({ ...facts, commandRuns: false }) === 'live';
  return {
    liveness: judgeLiveness(facts),
    holder,
    hasOwner: hasOwner && (owner !== null || commandPid === undefined),
    beats,
  };
}

function findCommand({ commands, starting }: HolderRecord): number | undefined {
  return commands.find(isRunning)?.pid ?? (starting === null ? undefined : findMarkedProcesses(starting)[0]);
}

function silenceOf(slot: string, token: string, name: string): number {
  const beat = statIfPresent(heartbeatFolder(slot, token, name)) ?? statIfPresent(claimFile(slot, token, name));
  return Date.now() - (beat?.mtimeMs ?? 0);
}

function claimMissing(slot: string, token: string): CoppiceError {
  return new CoppiceError('RECORD_UNREADABLE', `${claimFile(slot, token)} is missing.`, {
    hint: 'Run `coppice doctor` to see what can be repaired.',
    path: claimFile(slot, token),
  });
}
