import { join } from 'node:path';
import { CoppiceError, invalidArgument, isPresent } from '@coppice/core';
import type * as z from 'zod/mini';
import type { RunSettings, Settings } from '../types/settings.ts';
import type { Context } from './context.ts';
import { type Config, type Layer, resolveConfig } from './resolve.ts';
import { archonSchema, RUN_KEYS, settingsSchema } from './schema.ts';
import { invalidFile, readTextFile } from './text-file.ts';
import { type Fault, validate } from './validate.ts';

/** `checkout` is the top of the source checkout; a bare clone has none. `given` are the options of one create. */
export async function loadConfig(context: Context, checkout: string | null, given: RunSettings = {}): Promise<Config> {
  const layers = [await readLayer(context.home, 'config.yaml')];
  if (checkout) layers.push(await readArchonLayer(checkout), await readLayer(checkout, '.coppice.yaml'));
  const inConfig = ({ message, hint }: Fault): Error =>
    new CoppiceError('INVALID_CONFIG', `The provider's config: ${message}`, { hint });
  const inOption = ({ message, hint }: Fault): Error => invalidArgument(`The option ${message}`, hint);
  const options = Object.fromEntries(Object.entries(given).filter(([key]) => RUN_KEYS.includes(key)));
  return resolveConfig([
    ...layers,
    { origin: "the provider's config", folder: '.', settings: validate(settingsSchema, context.overrides, inConfig) },
    { origin: 'an option of this run', folder: '.', settings: validate(settingsSchema, options, inOption) },
  ]);
}

/** Translates the `worktree:` keys of Archon's config, where blank text means that a key is not set. */
export function fromArchonKeys(keys: NonNullable<z.infer<typeof archonSchema>['worktree']>): Settings {
  const { baseBranch, remote, path, copyFiles, initSubmodules } = keys;
  return {
    baseBranch: baseBranch?.trim() || undefined,
    remote: remote?.trim() || undefined,
    path: path?.trim() || undefined,
    copyFiles: copyFiles?.map((entry) => entry.trim()).filter(Boolean),
    submodules: initSubmodules === undefined ? undefined : initSubmodules ? 'fetch' : 'none',
  };
}

async function readLayer(folder: string, name: string): Promise<Layer> {
  const origin = join(folder, name);
  const settings = await readSettings(origin, settingsSchema);
  const misnamed = origin.replace(/\.yaml$/, '.yml');
  if (!settings && isPresent(misnamed)) throw invalidFile(misnamed, 'this name is not read.', `Rename it to ${name}.`);
  return { origin, folder, settings: settings ?? {} };
}

async function readArchonLayer(folder: string): Promise<Layer> {
  const origin = join(folder, '.archon', 'config.yaml');
  return { origin, folder, settings: fromArchonKeys((await readSettings(origin, archonSchema))?.worktree ?? {}) };
}

async function readSettings<T>(file: string, schema: z.ZodMiniType<T>): Promise<T | undefined> {
  const text = readTextFile(file);
  if (text === undefined) return undefined;
  const { parseYaml } = await import('./yaml-file.ts');
  const { content, lineOf } = parseYaml(file, text);
  return validate(schema, content, ({ path, message, hint }) => invalidFile(file, message, hint, lineOf(path)));
}
