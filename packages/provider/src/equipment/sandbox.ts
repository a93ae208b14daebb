// Puts a run's commands into its sandbox. It needs only the run's records, so any process can do that.

import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { collectPrivateGit, enterPrivateGit, type PrivateGitAccess } from '@coppice/capture';
import { CoppiceError } from '@coppice/core';
import { readLease } from '@coppice/lease';
import type { EndedProcess } from '@coppice/processes';
import { blockedFolder, type Confinement, guardsFolder, type Lasting, sharedLocksFolder } from '@coppice/runtime';
import {
  coverGuardedPrograms,
  type Entry,
  enterSandbox,
  isInSandbox,
  joinSandbox,
  listProgramPaths,
  type SandboxPlan,
  stopSandbox,
} from '@coppice/sandbox';
import { type EquipmentRecord, type Found, leaseSlot, type Run } from '@coppice/store';
import { homeFolder, runFolder, stateFolder } from './equipment.ts';
import { readRunVariables } from './run-variables.ts';

type Settings = NonNullable<EquipmentRecord['sandbox']>;
type Warned = Found & Pick<Run, 'warnings'>;

/** The sandbox starts when it is first needed, and lives until `close`. Undefined if there is none, or this process is in it. */
export function confineRun(run: Warned, given: EquipmentRecord): Confinement | undefined {
  const { sandbox } = given;
  if (!sandbox || isInSandbox(sandboxFolder(given))) return undefined;
  let latest: Entry | undefined;
  let isClosed = false;
  // Joined anew for each command, since it may have been killed meanwhile.
  const open = async (git: PrivateGitAccess, lasting: Lasting | undefined): Promise<Entry> => {
    const plan = (): SandboxPlan => ({ ...planSandbox(run, given, sandbox, git), lasting });
    // A run that has stopped has given its ports back.
    const network = { ...sandbox, published: given.stopped ? [] : sandbox.published };
    const entry = await joinSandbox(sandboxFolder(given), given.runId, network, plan);
    if (isClosed) {
      entry.leave();
      const hint = 'Wait for each command before you end the run.';
      throw new CoppiceError('WORKTREE_ENDED', `Run ${given.runId} ended as the command was starting.`, { hint });
    }
    latest?.leave();
    latest = entry;
    run.warnings.push(...entry.warnings);
    return entry;
  };
  return {
    open: async (lasting) => void (await open(await enterPrivateGit(run), lasting)),
    prepare: async (command) => {
      const git = await enterPrivateGit(run);
      const entry = await open(git, findHandOver(run, given));
      return enterSandbox(entry, { ...command, env: { ...command.env, ...git.env } });
    },
    afterCommand: () => collectPrivateGit(run),
    close: () => {
      isClosed = true;
      latest?.leave();
      latest = undefined;
    },
  };
}

/** Ends every process in the run's sandbox, if it has one, and then the sandbox. `given` is missing if it is damaged. */
export async function endSandbox(run: Found, given: EquipmentRecord | undefined): Promise<EndedProcess[]> {
  const { id, runId, sandboxed } = run.record;
  if (!(given ? given.sandbox : sandboxed)) return [];
  const ended = await stopSandbox(sandboxFolder(given ?? { runId, folder: join(run.clone.context.home, 'runs', id) }));
  await collectPrivateGit(run);
  return ended;
}

function planSandbox(
  run: Warned,
  given: EquipmentRecord,
  sandbox: Settings,
  git: PrivateGitAccess,
): Omit<SandboxPlan, 'lasting'> {
  const { clone, record } = run;
  const path = readRunVariables(given)?.PATH ?? process.env.PATH ?? '';
  const guarded = { guards: sandbox.guards, scripts: guardsFolder(runFolder(given)), path };
  const covers = coverGuardedPrograms(guarded, join(sandboxFolder(given), 'covers'));
  run.warnings.push(...covers.warnings);
  const own = [stateFolder(given), given.tmpDir, given.taskDir, sharedLocksFolder(given.machine)];
  // A cleaner of /tmp or a prune may have deleted one.
  for (const folder of own) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const shared = given.shared.map((name) => join(homeFolder(given), name));
  const files = {
    needed: [homedir(), ...sandbox.needed, ...git.reads, ...listProgramPaths(path)],
    readOnly: [clone.root, record.source ?? clone.root, clone.context.home, given.folder, join(record.path, '.git')],
    writable: [record.path, ...own, blockedFolder(runFolder(given)), ...shared, ...sandbox.write],
    mounts: [...git.mounts, ...covers.mounts],
    hidden: sandbox.hide,
  };
  return { files, storage: join(given.folder, 'sandbox') };
}

/** As after `coppice create`. What one command starts must then last until the run is ended. */
function findHandOver({ clone }: Found, { branch, runId, stopped }: EquipmentRecord): Lasting | undefined {
  const lease = readLease(leaseSlot(clone, branch));
  if (stopped || lease?.liveness !== 'live' || lease.claim.runId !== runId || lease.claim.beats) return undefined;
  return { ownerPid: lease.claim.owner?.pid };
}

/** Named after the run, so that one that has lost its worktree cannot stop the sandbox of the next. */
function sandboxFolder(given: Pick<EquipmentRecord, 'folder' | 'runFolderName' | 'runId'>): string {
  return join(runFolder(given), `sandbox-${given.runId}`);
}
