// Warnings for options that are valid, but leave a run less isolated than its user probably expects.
import { describeUnknownOptions, isPresent, listNames, type OptionNames, printable } from '@coppice/core';
import { listGuards } from '@coppice/runtime';
import { type CreateOptions, type CreateRequest, type EquipmentRecord, settingsSchema } from '@coppice/store';
import { homeFolder, runFolder } from './equipment.ts';
import { readRunOptions } from './run-options.ts';

// biome-ignore format: a list of names
const OPTIONS: OptionNames<CreateOptions> = {
  repo: 0, signal: 0, onProgress: 0, branch: 0, from: 0, base: 0, pr: 0, remote: 0, fetchTimeout: 0, replay: 0, wait: 0,
  detach: 0, ownerPid: 0, ttl: 0, command: 0, identity: 0, task: 0, tagPane: 0, freshInstall: 0,
  ports: 0, env: 0, privateHome: 0, shareHome: 0, deny: 0, allow: 0, pin: 0, sandbox: 0, sandboxWrite: 0,
  pushBaseline: 0, ifExists: 0, pull: 0, key: 0, metadata: 0, fork: 0, checkpointEvery: 0, takeOver: 0, checkpointPush: 0,
};

/** `earlier` is what the last run in the worktree was given, with its folders still in place. */
export function findOptionWarnings(request: CreateRequest, earlier: EquipmentRecord | undefined): string[] {
  const { options, config } = request;
  const lists = config.guards.map(({ name }) => name).filter((name) => /[,\s]/.test(name));
  const isAccounted = (name: string): boolean =>
    config.guards.some((guard) => guard.name === name) || (options.allow?.includes(name) ?? false);
  const unguarded = (earlier ? listGuards(runFolder(earlier)) : []).filter((name) => !isAccounted(name));
  const lostHome = earlier && isPresent(homeFolder(earlier)) && !config.privateHome && options.privateHome !== false;
  return [
    ...describeUnknownOptions('create', options, OPTIONS, adviseOnSetting),
    earlier && describeLostOptions(request, earlier),
    ...lists.map(
      (name) =>
        `"${printable(name)}" is guarded as one program's name. Give each program by itself, without arguments.`,
    ),
    options.shareHome?.length && !config.privateHome && '--share-home does nothing without --private-home.',
    lostHome && 'An earlier run here had a private home, and this one has your own. Give --private-home to each run.',
    unguarded.length > 0 &&
      `The last run here guarded ${listNames(unguarded)}, and this one does not. Give --deny and --pin to each run.`,
  ].filter((warning) => typeof warning === 'string');
}

function adviseOnSetting(key: string): string | undefined {
  return key in settingsSchema.shape ? "Put it in the provider's config." : undefined;
}

/** The task, ports and variables that the last run had as options, and that this one lacks. */
function describeLostOptions({ options, config, branch }: CreateRequest, earlier: EquipmentRecord): string | false {
  const { ports = [], env = {} } = readRunOptions(earlier);
  const set = [...config.ports.names, ...config.env.map(({ name }) => name)];
  const lacking = (flag: string, names: string[]): string[] =>
    names.filter((name) => !set.includes(name)).map((name) => `${flag} ${name}`);
  const lost = [
    ...(options.task === undefined && earlier.task !== branch ? [`--task ${earlier.task}`] : []),
    ...(options.ports === undefined ? lacking('--port', ports) : []),
    ...lacking('--env', Object.keys(env)),
  ];
  return lost.length > 0 && `The last run here had ${listNames(lost)}, and this one does not. Give them to each run.`;
}
