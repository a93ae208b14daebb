import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { deleteTree, invalidArgument, type OnFailure } from '@coppice/core';
import {
  findPane,
  installGuards,
  lockVariables,
  machineFolder,
  makePrivateHome,
  putFirstOnPath,
  removeSharedLinks,
  reservePorts,
  resolveSharedPaths,
  tagPane,
} from '@coppice/runtime';
import { type CreateRequest, type EquipmentRecord, equipmentRecords, leaseSlot, type Run } from '@coppice/store';
import { type Equipment, homeFolder, readEquipment, runFolder, stateFolder } from './equipment.ts';
import { findFolderUsers } from './kept-folders.ts';
import { findOptionWarnings } from './option-warnings.ts';
import { noteOverlaps } from './overlaps.ts';
import { openRunner } from './processes.ts';
import { saveRunOptions } from './run-options.ts';
import { saveRunVariables } from './run-variables.ts';
import { describeSandbox, recordSandboxed, settleSandbox } from './sandbox-settings.ts';
import { stopRun } from './stop.ts';
import { openTaskFolder, taskFolder } from './tasks.ts';
import { planTeardown } from './teardown.ts';
import { describeEnvironment } from './variables.ts';

/** Needs none of the worktree's files. Starts no process, unless it is asked for a private home or a tag on the pane. */
export async function equipRun(asked: CreateRequest, run: Run, onFailure: OnFailure): Promise<Equipment> {
  const { clone, runId } = run;
  const earlier = readEquipment(run);
  const request = settleSandbox(asked, run, earlier);
  const { config } = request;
  run.warnings.push(...findOptionWarnings(request, earlier));
  const given = { ...(await planEquipment(request, run, earlier)), ...(earlier && clearEarlierRun(earlier, runId)) };
  // Before any folder is made, so that a crash leaves none that is not on record.
  equipmentRecords.write(clone, given);
  const runner = openRunner(run, given);
  onFailure(() => stopRun(run, { given, runner }));

  const equipment = { ...describeEnvironment(run, given, config), given, runner };
  for (const folder of [stateFolder(given), runFolder(given), given.tmpDir]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  await openTaskFolder(clone, given.taskDir, runId);
  noteOverlaps(clone, given);
  if (equipment.guards) installGuards(runFolder(given), config.guards, runId);
  if (config.privateHome) {
    run.warnings.push(...(await makePrivateHome(homeFolder(given), given.shared, request.source.git)));
  }
  if (given.pane) await tagPane(given.pane, runId);
  planTeardown(config, equipment);
  saveRunOptions(request, given);
  saveRunVariables(equipment);
  recordSandboxed(run, config);
  return equipment;
}

/** The environment of one command. The guards stay first on the PATH, even if `extra` sets one. */
export function commandEnvironment({ env, guards }: Equipment, extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const merged = { ...env, ...lockVariables(), ...extra };
  return guards ? { ...merged, PATH: putFirstOnPath(guards, merged.PATH) } : merged;
}

/** An adopted worktree keeps its folders, and its ports if they are free: its files may name both. */
async function planEquipment(request: CreateRequest, run: Run, earlier?: EquipmentRecord): Promise<EquipmentRecord> {
  const { config, options, command, branch, runId } = request;
  const { clone, record } = run;
  const { task = branch } = options;
  if (typeof task !== 'string' || task === '') {
    const hint = 'Give one, or leave it out to use the branch.';
    throw invalidArgument("A task's key must be text that is not empty.", hint);
  }
  const shared = config.privateHome ? resolveSharedPaths(config.shareHome) : [];
  const machine = machineFolder(clone.context.home);
  const holder = { machine, runId, leaseSlot: leaseSlot(clone, branch) };
  const block = await reservePorts({ ...config.ports, ...holder, preferred: earlier?.ports.base });
  return {
    branch,
    id: record.id,
    runId,
    command,
    folder: earlier?.folder ?? join(clone.context.home, 'runs', record.id),
    // Anyone may have taken a name in /tmp since, so only a folder that was just checked is used.
    tmpDir: join(machine, record.id),
    task,
    taskDir: taskFolder(clone, task),
    machine,
    ports: { ...block, named: Object.fromEntries(config.ports.names.map((name, at) => [name, block.base + at])) },
    shared,
    pane: options.tagPane ? await findPane() : null,
    keepProcesses: config.keepProcesses,
    sandbox: describeSandbox(request, block.base),
    stopped: false,
    tornDown: earlier?.tornDown ?? false,
  };
}

/** Clears the earlier run's own files. If one of its processes still uses the guards there, this run gets another folder. */
function clearEarlierRun(earlier: EquipmentRecord, runId: string): Partial<EquipmentRecord> {
  removeSharedLinks(homeFolder(earlier), earlier.shared);
  if (findFolderUsers(earlier).length > 0) return { survivors: earlier.survivors, runFolderName: `run-${runId}` };
  deleteTree(runFolder(earlier));
  if (earlier.runFolderName) deleteTree(runFolder({ folder: earlier.folder }));
  return {};
}
