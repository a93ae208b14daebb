// What a worktree's registration says about its install.
import { join } from 'node:path';
import { ignoreCodes, readRecord, removeFile, replaceRecord } from '@coppice/core';
import { type InstalledNote, STORED, storedFile } from '@coppice/store';
import { UNREADABLE_RECORD } from './cache.ts';
import { type Stamps, writeStamps } from './stamps.ts';

export function readInstalled(gitDir: string): InstalledNote | undefined {
  return ignoreCodes(UNREADABLE_RECORD, () => readRecord(storedFile(STORED.installed, gitDir), STORED.installed));
}

/** `stamps` let a janitor reuse the files that the run leaves unchanged. */
export function noteInstalled(gitDir: string, note: InstalledNote, stamps?: Stamps): void {
  if (stamps) writeStamps(stampsFile(gitDir), stamps);
  else removeFile(stampsFile(gitDir));
  replaceRecord(storedFile(STORED.installed, gitDir), STORED.installed, note);
}

export function stampsFile(folder: string): string {
  return join(folder, 'coppice-install-stamps');
}
