import { CoppiceError } from '@coppice/core';
import { type AdoptOptions, type Context, type Found, openSource, requireWorktree } from '@coppice/store';
import { readEquipment } from '../equipment/equipment.ts';
import { readRunOptions } from '../equipment/run-options.ts';
import { createWorktree, type Started } from './create.ts';

/** A path finds its own clone, unless the caller has said which clone it works for. */
export async function adoptByName(context: Context, branchOrPath: string, options: AdoptOptions): Promise<Started> {
  const { clone, record } = await requireWorktree(context, branchOrPath, options.repo);
  if (options.repo !== undefined && (await openSource(context, options.repo)).commonDir !== clone.commonDir) {
    throw new CoppiceError('NOT_A_WORKTREE', `${record.path} belongs to a different clone, ${clone.root}.`, {
      hint: 'Adopt it from that clone, or create a worktree of this one.',
      path: record.path,
    });
  }
  const asked = { ...withEarlierOptions({ clone, record }, options), repo: options.repo ?? clone.root };
  return createWorktree(context, { ...asked, branch: record.branch }, { onlyAdopt: true });
}

/** The last run's options still apply. An option replaces its earlier value, and `env` and `pin` do so name by name. */
function withEarlierOptions(found: Found, options: AdoptOptions): AdoptOptions {
  const given = readEquipment(found);
  const { env, pin, deny, ...rest } = given ? readRunOptions(given) : {};
  const lifted = [options.allow ?? [], Object.keys(options.pin ?? {})].flat();
  const earlier: AdoptOptions = {
    ...rest,
    task: given?.task,
    identity: found.record.identity ?? undefined,
    metadata: found.record.metadata,
    deny: deny?.filter((name) => !lifted.includes(name)),
    shareHome: options.privateHome === false ? undefined : rest.shareHome,
  };
  const replaced = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  return {
    ...earlier,
    ...replaced,
    env: mergeByName(env, options.env, options.ports),
    pin: mergeByName(pin, options.pin, options.allow),
  };
}

/** A value of the wrong type is passed on as it is, for the check of the options to refuse. */
function mergeByName<T>(
  earlier: Record<string, T> = {},
  later: Record<string, T> = {},
  dropped: readonly string[] = [],
): Record<string, T> {
  if (typeof later !== 'object' || Array.isArray(later) || !Array.isArray(dropped)) return later;
  return { ...Object.fromEntries(Object.entries(earlier).filter(([name]) => !dropped.includes(name))), ...later };
}
