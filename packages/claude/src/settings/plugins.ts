// Plugins bring hooks too. Claude Code does not document its list of them, so one that is not understood counts as empty.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '@coppice/core';
import * as z from 'zod/mini';
import { hooksSchema, type Settings } from './file.ts';
import { userFile } from './places.ts';

const switches = z.object({ enabledPlugins: z.record(z.string(), z.unknown()) });
const installed = z.object({ plugins: z.record(z.string(), z.array(z.object({ installPath: z.string() }))) });
const manifest = z.object({ hooks: z.unknown() });

interface PluginHooks {
  path: string;
  /** Set if `path` is a manifest with the hooks in it, and not a file in the form of settings. */
  inline?: Settings;
}

/** For the plugins that are switched on. Of the settings files, a later one overrides an earlier. */
export function listPluginHooks(settingsFiles: readonly string[]): PluginHooks[] {
  const enabled = new Map(
    settingsFiles.flatMap((file) => Object.entries(switches.safeParse(read(file)).data?.enabledPlugins ?? {})),
  );
  const list = read(join(dirname(userFile()), 'plugins', 'installed_plugins.json'));
  return Object.entries(installed.safeParse(list).data?.plugins ?? {})
    .flatMap(([name, copies]) => (enabled.get(name) ? copies : []))
    .flatMap(({ installPath }) => listHooksOf(installPath));
}

/** Besides the usual file, the manifest may give a path, the hooks themselves, or a list of either. */
function listHooksOf(plugin: string): PluginHooks[] {
  const path = join(plugin, '.claude-plugin', 'plugin.json');
  return ['hooks/hooks.json', manifest.safeParse(read(path)).data?.hooks].flat().flatMap((declared): PluginHooks[] => {
    if (typeof declared === 'string') return [{ path: join(plugin, declared) }];
    const hooks = hooksSchema.safeParse(declared).data;
    return hooks ? [{ path, inline: { hooks } }] : [];
  });
}

function read(file: string): unknown {
  return attempt(() => JSON.parse(new TextDecoder().decode(readFileSync(file))));
}
