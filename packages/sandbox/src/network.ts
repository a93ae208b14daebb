// A private network is a namespace with its own loopback. pasta carries its outbound traffic and the forwarded ports.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printable, readIfPresent, realPath } from '@coppice/core';
import { readArguments, readProc } from '@coppice/processes';
import { findProgram, isPrivileged, OR_NO_NETWORK, unavailable } from './availability.ts';
import type { Mount } from './mounts.ts';

export interface NetworkPlan {
  network: 'private' | 'none' | 'host';
  published: { port: number; hostPort: number }[];
  hostPorts: number[];
}

const RESOLVER_FILE = '/etc/resolv.conf';
/** An address of the range for benchmarks, which no real host has. pasta passes its queries to the host's resolver. */
const FORWARDED_RESOLVER = '198.18.0.53';
const LOOPBACK_RESOLVER = /^[ \t]*nameserver[ \t]+(127\.|::1\b).*$/gm;

/** A resolver on the host's loopback, such as systemd's, is out of reach. So the sandbox is told of another address. */
export function coverResolver({ network }: NetworkPlan, folder: string): Mount[] {
  const text = network === 'private' ? readResolverFile() : '';
  if (!text.match(LOOPBACK_RESOLVER)) return [];
  const source = join(folder, 'resolv.conf');
  writeFileSync(source, text.replace(LOOPBACK_RESOLVER, `nameserver ${FORWARDED_RESOLVER}`));
  return [{ source, target: realPath(RESOLVER_FILE), writable: false }];
}

export function pastaPidFile(folder: string): string {
  return join(folder, 'pasta.pid');
}

/** The PID may have been reused, so the process must also show the file among its arguments. */
export function findPasta(folder: string): number | undefined {
  const pid = Number(readIfPresent(pastaPidFile(folder)));
  return pid > 0 && readArguments(pid).includes(pastaPidFile(folder)) ? pid : undefined;
}

export function publishesPorts(pasta: number): boolean {
  const args = readArguments(pasta);
  return args[args.indexOf('--tcp-ports') + 1] !== 'none';
}

/** Does nothing unless pasta was started and has gone. */
export async function reconnectNetwork(
  plan: NetworkPlan,
  pid: number,
  folder: string,
  lifeline: number,
): Promise<string[]> {
  if (!readIfPresent(pastaPidFile(folder)) || findPasta(folder)) return [];
  return connectNetwork(plan, pid, folder, lifeline);
}

/**
 * Connects the network of the process `pid`, and returns warnings. pasta goes into the background once it is ready.
 * Until then it has `lifeline` open, so the sandbox cannot end before there is a PID by which to end pasta.
 */
export async function connectNetwork(
  plan: NetworkPlan,
  pid: number,
  folder: string,
  lifeline: number,
): Promise<string[]> {
  if (plan.network !== 'private') return [];
  const isOffline = !hasDefaultRoute();
  if (isOffline && plan.published.length + plan.hostPorts.length === 0) {
    return ['This machine has no default route, so the sandbox has only its own loopback.'];
  }
  const log = join(folder, 'pasta.log');
  const output = openSync(log, 'w');
  const args = [...pastaArguments(plan, isOffline), '--pid', pastaPidFile(folder), ...targetArguments(pid)];
  const pasta = spawn(findProgram('pasta'), args, {
    cwd: '/',
    env: {},
    detached: true,
    stdio: [lifeline, output, output],
  });
  const [status] = await once(pasta, 'exit').finally(() => closeSync(output));
  if (status === 0) return [];
  // It complains of each line that it could not send to syslog, and follows an error with its usage.
  const lines =
    readFileSync(log, 'utf8')
      .split(/^Usage:/m)[0]
      ?.split('\n') ?? [];
  const said = lines.filter((line) => line !== '' && !line.endsWith(' to syslog')).join('; ');
  throw unavailable(`pasta failed (${printable(said || `status ${status}`)}).`, `Mend what it names. ${OR_NO_NETWORK}`);
}

/** Left at their defaults, the four kinds of forwarding would carry every port across, and ports would clash again. */
function pastaArguments({ published, hostPorts }: NetworkPlan, isOffline: boolean): string[] {
  const forward = (flag: string, ports: string[]): string[] =>
    (ports.length > 0 ? ports : ['none']).flatMap((port) => [flag, port]);
  const inward = published.map(({ port, hostPort }) => `127.0.0.1/${hostPort}:${port}`);
  return [
    ...['--config-net', '--quiet', '--no-map-gw', '--udp-ports', 'none', '--udp-ns', 'none'],
    ...forward('--tcp-ports', inward),
    ...forward('--tcp-ns', hostPorts.map(String)),
    ...(readResolverFile().match(LOOPBACK_RESOLVER) ? ['--dns-forward', FORWARDED_RESOLVER] : []),
    // pasta copies the interface that has the default route. Without one it must be given what to use.
    ...(isOffline ? OFFLINE : []),
  ];
}

// biome-ignore format: pairs of flags and values
const OFFLINE = [
  '--ipv4-only', '--interface', 'lo', '--ns-ifname', 'eth0', '--mac-addr', '02:00:00:00:00:01',
  '--address', '198.18.0.2', '--netmask', '24', '--gateway', '198.18.0.1',
];

/** As root, pasta would become `nobody`, who may not enter the namespace. */
function targetArguments(pid: number): string[] {
  const asRoot = process.getuid?.() === 0 ? ['--runas', '0'] : [];
  return [...asRoot, ...(isPrivileged() ? ['--netns', `/proc/${pid}/ns/net`, '--no-netns-quit'] : [String(pid)])];
}

function hasDefaultRoute(): boolean {
  return /^\S+\t0{8}\t/m.test(readProc('net/route')) || /^0{32} 00 .* (?!lo$)\S+$/m.test(readProc('net/ipv6_route'));
}

function readResolverFile(): string {
  return readIfPresent(RESOLVER_FILE) ?? '';
}
