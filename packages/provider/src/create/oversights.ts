// What would leave a run less isolated than its user thinks, and is no error.
import { isPresent, listNames, printable } from '@coppice/core';
import { listGuards } from '@coppice/runtime/guards';
import { didYouMean } from '@coppice/runtime/suggest';
import { settingsSchema } from '../config/schema.ts';
import { type EquipmentRecord, homeFolder, runFolder } from '../equip/record.ts';
import type { CreateOptions } from '../types/create.ts';
import type { Request } from './request.ts';

// biome-ignore format: a list of names
const OPTIONS: Record<keyof CreateOptions, 0> = {
  repo: 0, signal: 0, onProgress: 0, branch: 0, from: 0, base: 0, pr: 0, remote: 0, fetchTimeout: 0, replay: 0, wait: 0,
  detach: 0, ownerPid: 0, ttl: 0, command: 0, identity: 0, task: 0, tagPane: 0,
  ports: 0, env: 0, privateHome: 0, shareHome: 0, deny: 0, allow: 0, pin: 0,
};

/** `earlier` is what the last run in the worktree was given, with its folders still in place. */
export function findOversights({ options, config }: Request, earlier: EquipmentRecord | undefined): string[] {
  const unknown = Object.entries(options).flatMap(([key, value]) =>
    key in OPTIONS || value === undefined ? [] : [key],
  );
  const lists = config.guards.map(({ name }) => name).filter((name) => /[,\s]/.test(name));
  const isAccounted = (name: string): boolean =>
    config.guards.some((guard) => guard.name === name) || (options.allow?.includes(name) ?? false);
  const unguarded = (earlier ? listGuards(runFolder(earlier)) : []).filter((name) => !isAccounted(name));
  const lostHome = earlier && isPresent(homeFolder(earlier)) && !config.privateHome && options.privateHome !== false;
  return [
    ...unknown.map(describeUnknown),
    ...lists.map(
      (name) =>
        `"${printable(name)}" is guarded as one program's name. Give each program by itself, without arguments.`,
    ),
    ...(options.shareHome?.length && !config.privateHome ? ['--share-home does nothing without --private-home.'] : []),
    ...(lostHome
      ? ['An earlier run here had a private home, and this one has your own. Give --private-home to each run.']
      : []),
    ...(unguarded.length > 0
      ? [`The last run here guarded ${listNames(unguarded)}, and this one does not. Give --deny and --pin to each run.`]
      : []),
  ];
}

function describeUnknown(key: string): string {
  const wayOut =
    key in settingsSchema.shape ? " Put it in the provider's config." : didYouMean(key, Object.keys(OPTIONS));
  return `"${printable(key)}" is not an option of create(), and was ignored.${wayOut}`;
}
