// A clone's spares are folders named <id>.<state>, or <id>.<state>.<pid> while a process works on one. Each change
// of state is a rename, so only one process can win it. A spare holds no work: when in doubt, it is deleted.
import { mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  ifPresent,
  ignoreCodes,
  listOwnFolders,
  measureDiskUsage,
  randomId,
  readRecord,
  replaceRecord,
} from '@coppice/core';
import { type Environment, type Git, type IndexFile, readIndexFile } from '@coppice/git';
import { identifyProcess } from '@coppice/processes';
import { type Clone, type SpareInfo, type SpareRecord, STORED, storedFile } from '@coppice/store';
import { moveAside } from './removed-folder.ts';

type SpareState = 'filling' | 'used' | 'scrubbing' | 'ready' | 'claimed';

export interface SpareFolder {
  path: string;
  state: string;
  /** When it came into the pool, in milliseconds. */
  since: number;
  pid: number | undefined;
}

const UNREADABLE = ['RECORD_UNREADABLE', 'RECORD_TOO_NEW', 'EACCES', 'EISDIR', 'EIO'] as const;
const LONGEST_WORK_MS = 3_600_000;

export function poolsFolder(home: string): string {
  return join(home, 'spares');
}

export function poolOf({ context, key }: Clone): string {
  return join(poolsFolder(context.home), key);
}

export function homeOf({ path }: SpareFolder): string {
  return dirname(dirname(dirname(path)));
}

/** Newest first. */
export function listSpareFolders(pool: string): SpareFolder[] {
  return listOwnFolders(pool)
    .map((name) => toSpareFolder(join(pool, name)))
    .sort((one, other) => other.since - one.since);
}

/** The spares that count against the pool's size. */
export function listSpares(pool: string): SpareFolder[] {
  return listSpareFolders(pool).filter((spareFolder) => spareFolder.state !== 'claimed' && !isWorkerGone(spareFolder));
}

export function isWorkerGone({ pid, since, state }: SpareFolder): boolean {
  return pid !== undefined && (!identifyProcess(pid) || (state !== 'claimed' && Date.now() - since > LONGEST_WORK_MS));
}

export function makeSpareFolder(pool: string): SpareFolder {
  const path = join(pool, `${Date.now()}-${randomId()}.filling.${process.pid}`);
  mkdirSync(path, { recursive: true });
  return toSpareFolder(path);
}

/** Undefined if another process has moved it first. */
export function changeState({ path }: SpareFolder, state: SpareState): SpareFolder | undefined {
  const pidSuffix = state === 'used' || state === 'ready' ? '' : `.${process.pid}`;
  const next = join(dirname(path), `${basename(path).split('.')[0]}.${state}${pidSuffix}`);
  return ifPresent(() => {
    renameSync(path, next);
    return toSpareFolder(next);
  });
}

/** Leaves the deleting to a janitor. */
export function dropSpare(spareFolder: SpareFolder): void {
  ifPresent(() => moveAside(homeOf(spareFolder), spareFolder.path));
}

/** Undefined also for a record that is damaged or of a newer format. */
export function readSpare({ path }: SpareFolder): SpareRecord | undefined {
  return ignoreCodes(UNREADABLE, () => readRecord(storedFile(STORED.spare, path), STORED.spare));
}

export function writeSpare({ path }: SpareFolder, record: SpareRecord): void {
  replaceRecord(storedFile(STORED.spare, path), STORED.spare, record);
}

export function readSpareIndex({ path }: SpareFolder, { commit }: SpareRecord): IndexFile {
  const index = readIndexFile(join(path, 'index'), commit);
  if (!index) throw new Error('its index cannot be read');
  return index;
}

/** Git on a spare's files and index, with the objects of its clone. */
export function gitInSpare(
  { path }: SpareFolder,
  { commonDir, settings }: SpareRecord,
  { env, logger }: Pick<Git, 'env' | 'logger'>,
): Git {
  const tree = join(path, 'tree');
  const own: Environment = { ...env, GIT_WORK_TREE: tree };
  const pinned = [...settings, 'core.sparseCheckout=false'];
  return { cwd: tree, gitDir: commonDir, indexFile: join(path, 'index'), env: own, logger, settings: pinned };
}

function toSpareFolder(path: string): SpareFolder {
  const [id = '', state = '', pid] = basename(path).split('.');
  return { path, state, since: Number.parseInt(id, 10) || 0, pid: Number(pid) || undefined };
}

export function describeSpares(clone: Clone): SpareInfo[] {
  return listSpares(poolOf(clone)).map((spareFolder) => {
    const { path, state, since } = spareFolder;
    const seal = state === 'ready' ? readSpare(spareFolder)?.seal : undefined;
    const unmeasured = seal ? [`${path}/install`, ...seal.kept.map((cache) => `${path}/tree/${cache}`)] : [path];
    const bytes = unmeasured.reduce((sum, folder) => sum + measureDiskUsage(folder), seal?.bytes ?? 0);
    return { path, repo: clone.root, ready: seal !== undefined, bytes, since: new Date(since).toISOString() };
  });
}
