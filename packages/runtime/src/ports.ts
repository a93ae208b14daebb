import { createServer } from 'node:net';
import { join } from 'node:path';
import { attempt, CoppiceError, hasCode } from '@coppice/core';
import { readLease, stopFollowing, tryToFollow } from '@coppice/lease';
import { readProc } from '@coppice/processes';

export interface PortBlock {
  base: number;
  count: number;
}

export interface PortRequest {
  /** See `machineFolder`. */
  machine: string;
  runId: string;
  /** The slot of the run's lease. The block is held for as long as that is. */
  leaseSlot: string;
  count: number;
  from: number;
  to: number;
  /** The base to try first. */
  preferred: number | undefined;
}

/** Ports are reserved in tens, so that blocks of any size from any range line up. */
const UNIT = 10;

export async function reservePorts(request: PortRequest): Promise<PortBlock> {
  const { machine, runId, leaseSlot, from, to } = request;
  const count = Math.ceil(request.count / UNIT) * UNIT;
  for (const base of listBases(request, count)) {
    const block = { base, count };
    const reserved = slotsOf(machine, block).every((slot) => tryToFollow(slot, leaseSlot, runId));
    if (reserved && (await isUnused(block))) return block;
    releasePorts(machine, block, runId);
  }
  throw new CoppiceError('NO_FREE_PORTS', `No block of ${count} ports is free between ${from} and ${to}.`, {
    hint: `End a run (\`coppice list --all\` shows them), or widen portRange. A block starts at a multiple of ${UNIT}.`,
  });
}

/** For a run whose lease has lapsed and is live again. Returns false if another run has some of its block now. */
export function keepPorts(
  { machine, runId, leaseSlot }: Pick<PortRequest, 'machine' | 'runId' | 'leaseSlot'>,
  block: PortBlock,
): boolean {
  const isOwn = (slot: string): boolean => attempt(() => readLease(slot))?.claim.runId === runId;
  return slotsOf(machine, block).every((slot) => tryToFollow(slot, leaseSlot, runId) || isOwn(slot));
}

export function releasePorts(machine: string, block: PortBlock, runId: string): void {
  for (const slot of slotsOf(machine, block)) stopFollowing(slot, runId);
}

/** From a random place, so that runs do not queue at one end, and seldom collide with those of other users. */
function listBases({ from, to, preferred }: PortRequest, count: number): number[] {
  const bases: number[] = [];
  for (let base = Math.ceil(from / UNIT) * UNIT; base + count - 1 <= to; base += count) bases.push(base);
  const first = bases.indexOf(preferred ?? -1);
  const start = first < 0 ? Math.floor(Math.random() * bases.length) : first;
  return [...bases.slice(start), ...bases.slice(0, start)];
}

function slotsOf(machine: string, { base, count }: PortBlock): string[] {
  return Array.from({ length: count / UNIT }, (_slot, at) => join(machine, 'ports', String(base + at * UNIT)));
}

/**
 * Linux refuses a bind on loopback beside a listener on the wildcard address. macOS and Windows allow it, and refuse
 * only the very same address, so there the wildcards are tried as well.
 */
export async function isUnused(
  { base, count }: PortBlock,
  platform: NodeJS.Platform = process.platform,
  tryPort: typeof canBind = canBind,
): Promise<boolean> {
  // Node's first IPv6 bind takes about 10 ms. It is skipped if Linux says that no IPv6 socket exists.
  const loopbacks = /^TCP6: inuse 0$/m.test(readProc('net/sockstat6')) ? ['127.0.0.1'] : ['127.0.0.1', '::1'];
  const hosts = platform === 'linux' ? loopbacks : ['127.0.0.1', '::1', '0.0.0.0', '::'];
  // One address at a time, since a try on a wildcard could collide with another try.
  for (const host of hosts) {
    const tries = Array.from({ length: count }, (_port, at) => tryPort(host, base + at));
    if ((await Promise.all(tries)).includes(false)) return false;
  }
  return true;
}

function canBind(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    // Other errors say that there is no IPv6, or no network at all, and nothing about this port.
    server.once('error', (error) => resolve(!hasCode(error, 'EADDRINUSE')));
    server.listen({ host, port, exclusive: true }, () => server.close(() => resolve(true)));
  });
}
