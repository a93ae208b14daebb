// Decides whether a run has a sandbox, and writes down what any process needs in order to start it.
import { mkdirSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { CoppiceError, isPresent, printable } from '@coppice/core';
import { requireSandboxPrograms } from '@coppice/sandbox';
import {
  type Config,
  type CreateRequest,
  type EquipmentRecord,
  mergeSandbox,
  type Run,
  type SandboxFields,
  saveRecord,
} from '@coppice/store';
import { readRunOptions } from './run-options.ts';

/** Variables that name a program or a socket which the run needs, and which may lie in /tmp. */
const NEEDED_VARIABLES = ['SSH_AUTH_SOCK', 'ARCHON_BIN', 'SHELL', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];

/**
 * The request with all that a sandbox implies. A worktree that was sandboxed stays so, with the last run's option,
 * unless this run's own option says otherwise.
 */
export function settleSandbox(request: CreateRequest, run: Run, earlier: EquipmentRecord | undefined): CreateRequest {
  const { options, config } = request;
  const stays = run.record.sandboxed === true && options.sandbox !== false;
  const kept = stays && earlier && typeof options.sandbox !== 'object' ? readRunOptions(earlier).sandbox : undefined;
  const enabled = stays || config.sandbox.enabled;
  if (!enabled) return request;
  const sandbox = mergeSandbox([...config.sandbox.layers, { sandbox: kept, folder: '.' }]);
  const { network, publish, hostPorts } = sandbox;
  const clash = publish.find((port) => hostPorts.includes(port));
  if (network === 'none' && publish.length + hostPorts.length > 0) {
    throw invalidSandbox('sandbox.publish and sandbox.hostPorts need a network, and sandbox.network is none.');
  }
  if (clash) throw invalidSandbox(`Port ${clash} is in both sandbox.publish and sandbox.hostPorts.`);
  requireSandboxPrograms(network);
  if (request.client) {
    run.warnings.push(
      `The sandbox confines only setup, teardown and \`coppice exec\`, and not what ${request.client} starts itself.`,
    );
  }
  if (options.privateHome === false)
    run.warnings.push('A sandbox always has a private home. --share-home links to yours.');
  for (const path of sandbox.write.filter((one) => !isPresent(one))) {
    run.warnings.push(`${printable(path)} does not exist, so sandbox.write cannot make it writable. Create it first.`);
  }
  // An engine may not have made its folder yet.
  for (const path of options.sandboxWrite ?? []) if (!isPresent(path)) mkdirSync(path, { recursive: true });
  const ports = { ...config.ports, count: Math.max(config.ports.count, config.ports.names.length + publish.length) };
  return {
    ...request,
    options: { ...options, sandbox: kept || options.sandbox },
    config: { ...config, ports, privateHome: true, sandbox: { ...config.sandbox, enabled, settled: sandbox } },
  };
}

/** For the equipment record. Published ports follow the named ones in the block that starts at `base`. */
export function describeSandbox(request: CreateRequest, base: number): EquipmentRecord['sandbox'] {
  const { config, options } = request;
  if (!config.sandbox.settled) return undefined;
  const { write, hide, network, publish, hostPorts } = config.sandbox.settled;
  const first = base + config.ports.names.length;
  const programs = [process.execPath, process.argv[1], ...config.guards.map(({ standIn }) => standIn)];
  const needed = [...programs, ...NEEDED_VARIABLES.map((name) => process.env[name])];
  return {
    write: [...write, ...(options.sandboxWrite ?? [])],
    hide,
    network,
    published: publish.map((port, at) => ({ port, hostPort: network === 'host' ? port : first + at })),
    hostPorts,
    guards: config.guards.map(({ name, standIn }) => ({ name, standIn })),
    needed: needed.flatMap((path) => (path && isAbsolute(path) ? path : [])),
  };
}

/** Comes once the run is equipped, so that a create that fails leaves a sandboxed worktree sandboxed. */
export function recordSandboxed(run: Run, { sandbox }: Config): void {
  if (sandbox.enabled !== (run.record.sandboxed ?? false)) saveRecord(run, { sandboxed: sandbox.enabled || undefined });
}

/** `given` is left out if the run is not live. */
export function sandboxFields({ sandboxed = false }: Run['record'], given?: EquipmentRecord): SandboxFields {
  return { sandboxed, published: given?.stopped === false ? (given.sandbox?.published ?? []) : [] };
}

function invalidSandbox(message: string): CoppiceError {
  return new CoppiceError('INVALID_CONFIG', message, { hint: 'Take one of them out. docs/sandbox.md explains both.' });
}
