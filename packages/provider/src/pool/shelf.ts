// A clone's spares are folders named <id>.<state>, or <id>.<state>.<pid> while a process works on one. Each change
// of state is a rename, so only one process can win it. A spare holds no work: when in doubt, it is deleted.
import { mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPresent, randomId, readRecord } from '@coppice/core';
import { listOwnFolders } from '@coppice/core/own-entries';
import type { Environment, Git } from '@coppice/git';
import { type IndexFile, readIndexFile } from '@coppice/git/index-entries';
import { identifyProcess } from '@coppice/lease/processes';
import { moveAside } from '../janitor/chores.ts';
import { SPARE_FORMAT, type SpareRecord } from './records.ts';

export type SlotState = 'filling' | 'used' | 'scrubbing' | 'ready' | 'claimed';

export interface Slot {
  path: string;
  state: string;
  /** When it came into the pool, in milliseconds. */
  since: number;
  pid: number | undefined;
}

const LONGEST_WORK_MS = 3_600_000;

export function poolsFolder(home: string): string {
  return join(home, 'spares');
}

export function homeOf({ path }: Slot): string {
  return dirname(dirname(dirname(path)));
}

/** Newest first. */
export function listSlots(pool: string): Slot[] {
  return listOwnFolders(pool)
    .map((name) => toSlot(join(pool, name)))
    .sort((one, other) => other.since - one.since);
}

/** The slots that count against the pool's size. */
export function listSpares(pool: string): Slot[] {
  return listSlots(pool).filter((slot) => slot.state !== 'claimed' && !isAbandoned(slot));
}

export function isAbandoned({ pid, since, state }: Slot): boolean {
  return pid !== undefined && (!identifyProcess(pid) || (state !== 'claimed' && Date.now() - since > LONGEST_WORK_MS));
}

export function makeSlot(pool: string): Slot {
  const path = join(pool, `${Date.now()}-${randomId()}.filling.${process.pid}`);
  mkdirSync(path, { recursive: true });
  return toSlot(path);
}

/** Undefined if another process has moved it first. */
export function moveSlot({ path }: Slot, state: SlotState): Slot | undefined {
  const owner = state === 'used' || state === 'ready' ? '' : `.${process.pid}`;
  const next = join(dirname(path), `${basename(path).split('.')[0]}.${state}${owner}`);
  return ifPresent(() => {
    renameSync(path, next);
    return toSlot(next);
  });
}

/** Leaves the deleting to a janitor. */
export function dropSlot(slot: Slot): void {
  ifPresent(() => moveAside(homeOf(slot), slot.path));
}

/** Undefined also for a record that is damaged or of a newer format. */
export function readSpare({ path }: Slot): SpareRecord | undefined {
  try {
    return readRecord(join(path, 'spare.json'), SPARE_FORMAT);
  } catch {
    return undefined;
  }
}

export function readSpareIndex({ path }: Slot, { commit }: SpareRecord): IndexFile {
  const index = readIndexFile(join(path, 'index'), commit);
  if (!index) throw new Error('its index cannot be read');
  return index;
}

/** Git on a spare's files and index, with the objects of its clone. */
export function gitInSpare(
  { path }: Slot,
  { commonDir, settings }: SpareRecord,
  { env, logger }: Pick<Git, 'env' | 'logger'>,
): Git {
  const tree = join(path, 'tree');
  const own: Environment = { ...env, GIT_WORK_TREE: tree };
  const pinned = [...settings, 'core.sparseCheckout=false'];
  return { cwd: tree, gitDir: commonDir, indexFile: join(path, 'index'), env: own, logger, settings: pinned };
}

function toSlot(path: string): Slot {
  const [id = '', state = '', pid] = basename(path).split('.');
  return { path, state, since: Number.parseInt(id, 10) || 0, pid: Number(pid) || undefined };
}
