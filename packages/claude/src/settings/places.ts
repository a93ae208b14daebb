// Where Claude Code reads its settings.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { listFolder, realPath } from '@coppice/core';
import type { Source } from '@coppice/provider/adapter';

export const LOCAL_NAME = 'settings.local.json';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function userFile(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');
}

/** The main checkout's local settings hold in its subfolders and in every linked worktree. Null in a bare repository. */
export function findProjectFolder({ clone, top }: Source): string | null {
  return clone.root === clone.commonDir ? top : clone.root;
}

export function localFile(project: string): string {
  return join(project, '.claude', LOCAL_NAME);
}

/** Every file whose hooks would run for an agent that is started at `source`. They need not exist. Later ones override. */
export function listSettingsFiles(source: Source | undefined): string[] {
  const managed = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const parts = join(managed, 'managed-settings.d');
  const folders = source?.top
    ? [findProjectFolder(source) ?? source.top, source.top, join(source.top, source.subfolder)]
    : [];
  const files = [
    userFile(),
    ...folders.map((folder) => join(folder, '.claude', 'settings.json')),
    ...folders.map(localFile),
    join(managed, 'managed-settings.json'),
    ...listFolder(parts).flatMap((name) => (name.endsWith('.json') ? join(parts, name) : [])),
  ];
  return [...new Map(files.map((file) => [realPath(file), file])).values()];
}
