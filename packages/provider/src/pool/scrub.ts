import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, replaceRecord, statIfPresent } from '@coppice/core';
import { checkOutPaths, foldersOf, type Git } from '@coppice/git';
import { listFilteredPaths, listIgnoredPaths, listTrackedPaths, refreshIndex } from '@coppice/git/loose-checkout';
import { FEW_FILES, moveAside } from '../janitor/chores.ts';
import { matcherFor } from '../patterns.ts';
import { isInUse } from './in-use.ts';
import { SPARE_FORMAT, type SpareRecord } from './records.ts';
import { dropSlot, gitInSpare, homeOf, moveSlot, readSpare, type Slot } from './shelf.ts';
import { type SweepJob, sweepFolder } from './sweep.ts';

/** The clock of file systems lags the process's by up to a tick. */
const CLOCK_LAG_MS = 20;

/** Turns a used folder back into the checkout that it began as and marks it ready, or else drops it. */
export async function scrubSpare(used: Slot, tools: Pick<Git, 'env' | 'logger'>): Promise<void> {
  const slot = moveSlot(used, 'scrubbing');
  if (!slot) return;
  try {
    const record = readSpare(slot);
    if (!record) throw new Error('its record cannot be read');
    if (isInUse(slot.path)) throw new Error('a process still uses it');
    const seal = await restore(slot, record, gitInSpare(slot, record, tools));
    replaceRecord(join(slot.path, 'spare.json'), SPARE_FORMAT, { ...record, seal });
    moveSlot(slot, 'ready');
  } catch (error) {
    tools.logger.debug({ path: slot.path, why: messageOf(error) }, 'no spare');
    dropSlot(slot);
  }
}

async function restore(slot: Slot, record: SpareRecord, git: Git): Promise<SpareRecord['seal']> {
  const paths = await listTrackedPaths(git);
  // What a filter writes can depend on anything, so its files are left for each worktree to check out itself.
  const filtered = new Set(record.hasFilters ? await listFilteredPaths(git, paths) : []);
  if (record.files > FEW_FILES && record.fresh) await outwaitSecond(record.checkedOutAt);

  const job: SweepJob = {
    home: homeOf(slot),
    tree: git.cwd,
    checkedOutAt: record.checkedOutAt,
    thisSecond: Math.floor((Date.now() - CLOCK_LAG_MS) / 1000) * 1000,
    missing: new Set(filtered.size > 0 ? paths.filter((path) => !filtered.has(path)) : paths),
    folders: foldersOf(paths),
    mayKeep: matcherFor(record.keep),
    kept: [],
    recent: [],
    bytes: 0,
  };
  sweepFolder(job);
  await checkOutPaths(git, [...job.missing]);
  // A run can swap two folders without touching a file in them.
  const exact = { ...git, settings: [...(git.settings ?? []), 'core.fileMode=true'] };
  if (!(await refreshIndex(exact))) throw new Error('its files differ from its index');

  // A cache that git does not ignore would be delivered as the next run's work.
  const kept = await listIgnoredPaths(git, job.kept);
  for (const path of job.kept.filter((other) => !kept.includes(other))) moveAside(job.home, join(git.cwd, path));
  const watched: [string, number][] = [];
  for (const path of ['.', ...job.folders, ...job.recent, ...job.missing]) {
    // A folder that has only filtered files may be gone.
    const stats = statIfPresent(`${git.cwd}/${path}`);
    if (stats) watched.push([path, stats.ctimeMs]);
    if (stats && (stats.isDirectory() || job.missing.has(path))) job.bytes += stats.blocks * 512;
  }
  return { kept, watched, bytes: job.bytes };
}

/** Git reads every file again that is of the same second as its index. An index of a later second spares it that. */
function outwaitSecond(time: number): Promise<void> {
  return sleep(Math.min(Math.max(Math.ceil(time / 1000) * 1000 + CLOCK_LAG_MS - Date.now(), 0), 1000 + CLOCK_LAG_MS));
}
