// A run has one sandbox, which all its commands enter (enter.ts). It is kept by an idle shell, the keeper.
//
// 1. bubblewrap makes the namespaces and the mounts, and starts the keeper as their first process. It writes the
//    keeper's PID to a file in the sandbox's folder, where any process of Coppice's finds it.
// 2. pasta connects the network.
// 3. The keeper reads from a FIFO, the lifeline, to which nobody writes. The run's holder and each running command
//    have it open, so the keeper exits when the last of them has gone, even by SIGKILL. For a run that outlives
//    Coppice's process, a shell holds it until the run's owner or its folder is gone.
// 4. When the keeper exits or is killed, Linux kills every process in the sandbox. The shell that started bubblewrap
//    then ends pasta.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, mkdirSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignoreCodes, isPresent, readIfPresent, removeFile } from '@coppice/core';
import { withShortLock } from '@coppice/lease';
import {
  type EndedProcess,
  endProcesses,
  identifyProcess,
  listProcesses,
  readArguments,
  readProcLink,
  sendSignal,
} from '@coppice/processes';
import type { Lasting } from '@coppice/runtime';
import { bubblewrapFailed, findProgram, namespaceArguments, requireSandboxPrograms } from './availability.ts';
import { type FilePlan, mountArguments } from './mounts.ts';
import {
  connectNetwork,
  coverResolver,
  findPasta,
  type NetworkPlan,
  pastaPidFile,
  publishesPorts,
  reconnectNetwork,
} from './network.ts';
import { coverSshIncludes } from './ssh-config.ts';

export interface SandboxPlan {
  files: FilePlan;
  /** Where its /tmp and the like are kept. */
  storage: string;
  lasting: Lasting | undefined;
}

/** A way into a sandbox, which lives at least until `leave` is called. */
export interface Entry {
  /** The keeper's PID. */
  pid: number;
  lifeline: string;
  /** A writable folder for what the commands' waiting shells say. */
  remarks: string;
  warnings: string[];
  leave(): void;
}

const KEEPER_NAME = 'coppice-sandbox';
/** While it waits for the subshell it also collects orphans. A subshell that a `pkill` has hit is started again. */
const KEEPER = 'echo ready; exec >/dev/null 2>&1; until (read -r _; exit 0); do :; done';
/** Holds the lifeline, on descriptor 4, for as long as its arguments exist. Without `sleep` it holds it for good. */
const WATCH = 'while [ -e "$2" ] && [ -e "$3" ]; do sleep 2 || read -r _ <&4; done >/dev/null &';
/**
 * `$1` is pasta's PID file, which is opened first because its folder may be deleted. Its name is among pasta's
 * arguments, which shows that the PID has not been reused.
 */
const SUPERVISE = [
  'exec 4>&- 5<>"$1"; file=$1; shift 3; "$@" 5<&-',
  'read -r pid <&5 && grep -qaF -- "$file" "/proc/$pid/cmdline" && kill -9 "$pid"',
  'kill 0',
].join('; ');
const KILL_MS = 5000;

/** Starts the sandbox of `folder` by `plan`, unless it is running. A network that was killed is connected again. */
export function joinSandbox(
  folder: string,
  runId: string,
  network: NetworkPlan,
  plan: () => SandboxPlan,
): Promise<Entry> {
  mkdirSync(remarksOf(folder), { recursive: true });
  return withShortLock(join(folder, 'lock'), { runId, purpose: 'starting a sandbox' }, async () => {
    const lifeline = lifelineOf(folder);
    if (!isPresent(lifeline)) execFileSync(findProgram('mkfifo'), ['-m', '600', lifeline], { cwd: '/' });
    // A keeper whose lifeline nobody holds is about to exit.
    const running = hasWriter(lifeline) ? findKeeper(folder) : undefined;
    const held = openSync(lifeline, 'r+');
    try {
      const started = running
        ? { pid: running, warnings: await reconnectNetwork(network, running, folder, held) }
        : await startKeeper(folder, { ...network, ...plan() }, held);
      return { ...started, lifeline, remarks: remarksOf(folder), leave: () => closeSync(held) };
    } catch (error) {
      closeSync(held);
      throw error;
    }
  });
}

/** Whether this process is in the sandbox of `folder`, where the keeper has PID 1. */
export function isInSandbox(folder: string): boolean {
  return isKeeper(1, folder);
}

/** Ends all that runs in the sandbox, first by SIGTERM, and then the sandbox itself. Returns what it ended. */
export async function stopSandbox(folder: string): Promise<EndedProcess[]> {
  const keeper = findKeeper(folder);
  const space = keeper && readProcLink(`${keeper}/ns/pid`);
  const inside = space ? [...listProcesses().keys()].filter((pid) => readProcLink(`${pid}/ns/pid`) === space) : [];
  const commands = inside.filter((pid) => !isKeeper(pid, folder));
  const ended = commands.length > 0 ? (await endProcesses({ commands, keep: [] })).ended : [];
  await killKeeper(folder);
  return ended;
}

async function startKeeper(
  folder: string,
  plan: SandboxPlan & NetworkPlan,
  held: number,
): Promise<Pick<Entry, 'pid' | 'warnings'>> {
  requireSandboxPrograms(plan.network);
  await killKeeper(folder);
  const mounts = [...plan.files.mounts, ...coverResolver(plan, folder), ...coverSshIncludes(folder)];
  const files = { ...plan.files, writable: [...plan.files.writable, remarksOf(folder)], mounts };
  const bwrap = [findProgram('bwrap'), ...namespaceArguments(plan.network), ...mountArguments(files, plan.storage)];
  const keeper = ['--cap-drop', 'ALL', '--chdir', '/', '--info-fd', '3', '/bin/sh', '-c', KEEPER, KEEPER_NAME, folder];
  const log = join(folder, 'bwrap.log');
  const input = openSync(lifelineOf(folder), 'r');
  const [errors, info] = [openSync(log, 'w'), openSync(infoFile(folder), 'w')];
  const script = plan.lasting ? `${WATCH} ${SUPERVISE}` : SUPERVISE;
  const watched = [lifelineOf(folder), `/proc/${plan.lasting?.ownerPid ?? ''}`];
  // Without the run's variables, so that it is not taken for one of the run's own processes.
  const child = spawn('/bin/sh', ['-c', script, 'sh', pastaPidFile(folder), ...watched, ...bwrap, ...keeper], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: [input, 'pipe', errors, info, held],
  });
  for (const descriptor of [input, errors, info]) closeSync(descriptor);
  const isReady = await Promise.race([
    once(child.stdout ?? child, 'data').then(() => true),
    once(child, 'exit').then(() => false),
  ]);
  child.stdout?.destroy();
  child.unref();
  const pid = isReady ? findKeeper(folder) : undefined;
  if (!pid) throw bubblewrapFailed(readFileSync(log, 'utf8').split('\n')[0] ?? '');
  try {
    return { pid, warnings: await connectNetwork(plan, pid, folder, held) };
  } catch (error) {
    await killKeeper(folder);
    throw error;
  }
}

/** Linux takes long to close pasta's network device, so pasta is waited for only if it has ports to give back. */
async function killKeeper(folder: string): Promise<void> {
  const [keeper, pasta] = [findKeeper(folder), findPasta(folder)];
  const awaited = [keeper, pasta && publishesPorts(pasta) ? pasta : undefined].filter((pid) => pid !== undefined);
  for (const pid of [keeper, pasta]) if (pid) sendSignal(pid, 'SIGKILL');
  const deadline = performance.now() + KILL_MS;
  while (awaited.some((pid) => identifyProcess(pid)) && performance.now() < deadline) await sleep(1);
  removeFile(pastaPidFile(folder));
}

/** The PID may have been reused, so the process must also show the folder among its arguments. */
function findKeeper(folder: string): number | undefined {
  const pid = Number(/"child-pid": *(\d+)/.exec(readIfPresent(infoFile(folder)) ?? '')?.[1]);
  return pid > 0 && isKeeper(pid, folder) ? pid : undefined;
}

function isKeeper(pid: number, folder: string): boolean {
  const args = readArguments(pid);
  return args.includes(KEEPER_NAME) && args.includes(folder);
}

/** An empty FIFO reads as ended if it has no writer, and as not ready if it has one. */
function hasWriter(fifo: string): boolean {
  const reader = openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return ignoreCodes(['EAGAIN'], () => readSync(reader, Buffer.alloc(1))) !== 0;
  } finally {
    closeSync(reader);
  }
}

function lifelineOf(folder: string): string {
  return join(folder, 'lifeline');
}

function remarksOf(folder: string): string {
  return join(folder, 'remarks');
}

function infoFile(folder: string): string {
  return join(folder, 'bwrap.info');
}
