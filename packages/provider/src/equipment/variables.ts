import { isAbsolute, join } from 'node:path';
import { type Environment, identityVariables } from '@coppice/git';
import { buildEnvironment, guardsFolder, lockVariables, privateHomeVariables } from '@coppice/runtime';
import { branchKey, type Config, type EquipmentRecord, includeCommitSettings, type Run } from '@coppice/store';
import { type Equipment, homeFolder, type RunControl, runFolder, stateFolder } from './equipment.ts';

type EquipmentEnvironment = Omit<Equipment, keyof RunControl>;

/** `redirected` are the inherited variables that were pointed into the worktree. */
export function describeEnvironment(
  run: Omit<Run, 'lease'>,
  given: EquipmentRecord,
  config: Config,
  redirected: Environment = {},
): EquipmentEnvironment {
  const { clone, runId, branch, record } = run;
  const { ports, tmpDir, taskDir } = given;
  const inherited = clone.git.env;
  const guards = config.guards.length > 0 ? guardsFolder(runFolder(given)) : undefined;
  const identity = {
    COPPICE_RUN_ID: runId,
    COPPICE_WORKTREE: record.path,
    COPPICE_BRANCH: branch,
    COPPICE_BRANCH_SLUG: branchKey(branch),
    COPPICE_PORT_BASE: String(ports.base),
    COPPICE_PORT_COUNT: String(ports.count),
    ...Object.fromEntries(Object.entries(ports.named).map(([name, port]) => [name, String(port)])),
  };
  const inheritable = {
    ...redirected,
    COPPICE_STATE_DIR: stateFolder(given),
    COPPICE_TASK_DIR: taskDir,
    TMPDIR: tmpDir,
    PWD: record.path,
    // A relative path would mean another folder in the worktree, with other locks and ports.
    ...(inherited.COPPICE_RUNTIME_DIR && { COPPICE_RUNTIME_DIR: given.machine }),
    ...(inherited.COPPICE_HOME && !isAbsolute(inherited.COPPICE_HOME) && { COPPICE_HOME: clone.context.home }),
    ...Object.fromEntries(['TMP', 'TEMP'].filter((name) => name in inherited).map((name) => [name, tmpDir])),
    ...lockVariables(),
    // In the environment an identity is the run's alone. `git config` in a worktree would change the whole clone's.
    ...(record.identity && identityVariables(record.identity)),
    ...(record.registration &&
      includeCommitSettings(join(clone.commonDir, 'worktrees', record.registration), inherited)),
    // Without COPPICE_HOME, a worktree that the run creates would lie in the private home and be deleted with it.
    ...(config.privateHome && { ...privateHomeVariables(homeFolder(given)), COPPICE_HOME: clone.context.home }),
  };
  return { ...buildEnvironment({ inherited, identity, inheritable, templates: config.env, guards }), guards };
}
