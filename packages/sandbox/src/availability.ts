// Whether this machine can enforce a sandbox, and what to do if it cannot.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { CoppiceError, hasCode, listNames, messageOf, printable } from '@coppice/core';
import { readProc } from '@coppice/processes';
import { isExecutable } from '@coppice/runtime';
import type { NetworkPlan } from './network.ts';

/** Each program with its package, which has the same name on Debian and Fedora. */
const PACKAGES = {
  bwrap: 'bubblewrap',
  pasta: 'passt',
  nsenter: 'util-linux',
  setpriv: 'util-linux',
  mkfifo: 'coreutils',
};
const CAP_SYS_ADMIN = 1n << 21n;
const TUN = '/dev/net/tun';
const OR_NO_SANDBOX = 'Or run without one: --no-sandbox.';
export const OR_NO_NETWORK = 'Or set sandbox.network to none or host, which do without pasta.';

type Program = keyof typeof PACKAGES;

/** Root needs no user namespace, and so keeps its access to other users' files. In a container it may need one. */
export function isPrivileged(): boolean {
  const [, capabilities = '0'] = /^CapEff:\s*(\w+)$/m.exec(readProc('self/status')) ?? [];
  return process.getuid?.() === 0 && (BigInt(`0x${capabilities}`) & CAP_SYS_ADMIN) !== 0n;
}

/** Also tries the namespaces, which a create finds out by making them. Throws SANDBOX_UNAVAILABLE. */
export function checkSandbox(network: NetworkPlan['network']): void {
  requireSandboxPrograms(network);
  const args = [...namespaceArguments(network), '--ro-bind', '/', '/', '--proc', '/proc', '/bin/sh', '-c', ':'];
  const { status, stderr, error } = spawnSync(findProgram('bwrap'), args, { cwd: '/', encoding: 'utf8' });
  if (status !== 0) throw bubblewrapFailed(stderr || messageOf(error));
}

/** The checks that start no process. Throws SANDBOX_UNAVAILABLE. */
export function requireSandboxPrograms(network: NetworkPlan['network']): void {
  if (process.platform !== 'linux') {
    const hint = `Run Coppice in a Linux virtual machine. ${OR_NO_SANDBOX}`;
    throw unavailable(`it needs Linux, and this is ${process.platform}.`, hint);
  }
  const needed: Program[] = ['bwrap', 'nsenter', 'mkfifo'];
  if (network === 'private') needed.push('pasta');
  if (process.getuid?.() === 0) needed.push('setpriv');
  const missing = needed.filter((name) => !searchPath(name));
  if (missing.length > 0) throw programsMissing(missing);
  if (network === 'private') requireTunDevice();
}

export function namespaceArguments(network: NetworkPlan['network']): string[] {
  return [
    ...(isPrivileged() ? [] : ['--unshare-user']),
    ...(network === 'host' ? [] : ['--unshare-net']),
    ...['--unshare-ipc', '--unshare-pid', '--as-pid-1'],
  ];
}

export function findProgram(name: Program): string {
  const found = searchPath(name);
  if (!found) throw programsMissing([name]);
  return found;
}

/** `output` is what bubblewrap printed. */
export function bubblewrapFailed(output: string): CoppiceError {
  return unavailable(`bubblewrap failed (${printable(output.trim())}).`, `${adviseOnNamespaces()} ${OR_NO_SANDBOX}`);
}

export function unavailable(why: string, hint: string): CoppiceError {
  return new CoppiceError('SANDBOX_UNAVAILABLE', `The sandbox cannot be enforced: ${why}`, { hint });
}

function adviseOnNamespaces(): string {
  const setting = (name: string): string => readProc(`sys/${name.replace('.', '/')}`).trim();
  const obstacles = [
    ['kernel.apparmor_restrict_unprivileged_userns', '1', '0'],
    ['kernel.unprivileged_userns_clone', '0', '1'],
    ...['user', 'mnt', 'pid', 'net', 'ipc'].map((kind) => [`user.max_${kind}_namespaces`, '0', '10000']),
  ];
  const [name, , wanted] = obstacles.find(([key = '', refusing]) => setting(key) === refusing) ?? [];
  if (name) return `This system refuses the namespaces. Allow them with \`sudo sysctl -w ${name}=${wanted}\`.`;
  return (
    'If it names a path, check sandbox.write and sandbox.hide. A container must allow namespaces: for Docker, ' +
    'give --security-opt with each of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.'
  );
}

function requireTunDevice(): void {
  try {
    closeSync(openSync(TUN, 'r+'));
  } catch (error) {
    const remedy = hasCode(error, 'EACCES')
      ? `Give it its usual mode with \`sudo chmod 666 ${TUN}\`.`
      : `Load its driver with \`sudo modprobe tun\`, or start the container with --device ${TUN}.`;
    throw unavailable(
      `pasta needs ${TUN}, which cannot be opened (${messageOf(error)}).`,
      `${remedy} ${OR_NO_NETWORK}`,
    );
  }
}

function programsMissing(names: Program[]): CoppiceError {
  const packages = [...new Set(names.map((name) => PACKAGES[name]))].join(' ');
  const otherwise = names.join() === 'pasta' ? OR_NO_NETWORK : OR_NO_SANDBOX;
  return unavailable(
    `${listNames(names)} ${names.length > 1 ? 'are' : 'is'} not on PATH.`,
    `Run \`sudo apt install ${packages}\`, or \`sudo dnf install ${packages}\`. ${otherwise}`,
  );
}

function searchPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '/usr/bin:/bin').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}
