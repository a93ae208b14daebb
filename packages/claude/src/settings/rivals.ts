// Claude Code runs every hook of an event, so Coppice's cannot stand beside another that makes or removes worktrees.
import { CoppiceError, messageOf, printable } from '@coppice/core';
import type { Source } from '@coppice/provider/adapter';
import { listEntries } from './entries.ts';
import { parseSettings, readSettingsFile, type Settings } from './file.ts';
import { listSettingsFiles } from './places.ts';
import { listPluginHooks } from './plugins.ts';

const RIVAL_HARMS = new Map([
  ['WorktreeCreate', 'Each would make a worktree.'],
  ['WorktreeRemove', 'It could delete a worktree before its work is delivered.'],
]);

/** Refuses a rival of an agent that is started at `source`. Returns warnings. */
export function checkOtherHooks(source: Source | undefined): string[] {
  const files = listSettingsFiles(source);
  const warnings = files.flatMap(checkFile);
  for (const { path, inline } of listPluginHooks(files)) {
    if (inline) refuseRival(path, inline);
    else warnings.push(...checkFile(path));
  }
  return warnings;
}

function checkFile(path: string): string[] {
  let settings: Settings;
  try {
    settings = parseSettings(readSettingsFile(path).text);
  } catch (error) {
    return [`Other hooks could not be looked for: ${messageOf(error)}`];
  }
  refuseRival(path, settings);
  return ['disableAllHooks', 'allowManagedHooksOnly']
    .filter((name) => settings[name] === true)
    .map((name) => `${path} sets ${name}, so Claude Code may not run the hooks.`);
}

function refuseRival(path: string, settings: Settings): void {
  const rival = listEntries(settings).find(({ event, isOwn }) => RIVAL_HARMS.has(event) && !isOwn);
  if (!rival) return;
  const named = typeof rival.command === 'string' ? ` (${printable(rival.command)})` : '';
  throw new CoppiceError('INVALID_CONFIG', `${path} has another ${rival.event} hook${named}.`, {
    hint: `${RIVAL_HARMS.get(rival.event)} Remove that hook or disable its plugin, and move what it does to \`setup\` or \`teardown\` in .coppice.yaml. Nothing was changed.`,
    path,
  });
}
