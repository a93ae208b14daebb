// Plugins bring hooks too. Claude Code does not document its list of them, so one that is not understood counts as empty.
import { dirname, join } from 'node:path';
import { attempt } from '@coppice/core';
import * as z from 'zod/mini';
import { parseSettings, readSettingsFile } from './file.ts';
import { userFile } from './places.ts';

const switches = z.object({ enabledPlugins: z.record(z.string(), z.unknown()) });
const installed = z.object({ plugins: z.record(z.string(), z.array(z.object({ installPath: z.string() }))) });

/** The hook files of the plugins that are switched on. Of the settings files, a later one overrides an earlier. */
export function listPluginHookFiles(settingsFiles: readonly string[]): string[] {
  const enabled = new Map(
    settingsFiles.flatMap((file) => Object.entries(switches.safeParse(read(file)).data?.enabledPlugins ?? {})),
  );
  const list = read(join(dirname(userFile()), 'plugins', 'installed_plugins.json'));
  return Object.entries(installed.safeParse(list).data?.plugins ?? {})
    .flatMap(([name, copies]) => (enabled.get(name) ? copies : []))
    .map(({ installPath }) => join(installPath, 'hooks', 'hooks.json'));
}

function read(file: string): unknown {
  return attempt(() => parseSettings(readSettingsFile(file).text));
}
