// The local settings name paths of this machine. Unless git ignores them, they would be replayed into every run as the
// user's uncommitted work. The user's own ignore files are theirs, so a new one ignores both the settings and itself.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isPresent, readIfPresent, removeFile } from '@coppice/core';
import { LOCAL_NAME } from './places.ts';

const CONTENT = `# Written by \`coppice claude install\`.\n/${LOCAL_NAME}\n/.gitignore\n`;

/** Returns false if the folder has an ignore file already. */
export function addIgnoreFile(settingsFile: string): boolean {
  const file = ignoreFileOf(settingsFile);
  if (isPresent(file)) return false;
  writeFileSync(file, CONTENT, { flag: 'wx' });
  return true;
}

/** One that was edited stays. */
export function removeIgnoreFile(settingsFile: string): void {
  const file = ignoreFileOf(settingsFile);
  if (readIfPresent(file) === CONTENT) removeFile(file);
}

function ignoreFileOf(settingsFile: string): string {
  return join(dirname(settingsFile), '.gitignore');
}
