// Notes how the source is when a run starts. It starts no process: the create has listed the uncommitted files already.
import { constants, copyFileSync, mkdirSync, readlinkSync, type Stats, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fsPath, ignoreCodes, listFolder, statIfPresent } from '@coppice/core';
import { changedPaths, readStatus } from '@coppice/git';
import { type CreateRequest, endOfTick, matcherFor, type SourceStart } from '@coppice/store';
import type { Replay } from '../baseline/baseline.ts';
import { logFailure } from '../baseline/snapshot-cache.ts';
import { fifosInSource, sourceSidecarMatcher } from '../baseline/source-rules.ts';
import { UNREADABLE } from '../sidecars/folders.ts';
import { findRuleFifos, withFifoGuard } from '../tree/fifos.ts';

/** The limits on copies of uncommitted work that no baseline holds. */
const MOST_COPIES = 1000;
const MOST_COPIED_BYTES = 32 * 1024 * 1024;

export const ABSENT = '';

export interface Starting {
  top: string;
  since: number;
  uncommitted: string[];
  /** The commit that the baseline lies on. */
  startCommit: string;
  /** Takes the uncommitted files, if no baseline has them as they are. */
  copies: string;
}

export function noteSource({ head, config }: CreateRequest, replay: Replay, starting: Starting): SourceStart {
  const { top, since, startCommit, copies } = starting;
  const baseline = startCommit === head ? replay.baseline : null;
  const uncommitted = new Set(starting.uncommitted);
  const keep = baseline ? (): boolean => true : copierInto(copies, top);
  // Git mostly ignores these, and no other copy of them may exist.
  const secrets = listFolder(top).filter((name) => /^\.env(\.|$)/.test(name) && !uncommitted.has(name));
  const files = [...uncommitted, ...secrets].map((path) => {
    const stats = statIfReadable(join(top, path));
    const isKept = uncommitted.has(path) && keep(path, stats);
    // Another edit in the same tick could leave the same stamp, so such a file gets one that matches nothing.
    const isUnsettled = isKept && stats !== undefined && endOfTick(stats.ctimeMs) >= since;
    return { path, stamp: isUnsettled ? 'unsettled' : stampOf(stats), isKept };
  });
  return { top, head, baseline, files, excluded: config.replay.exclude };
}

export async function listUncommitted({ source, config }: CreateRequest, replay: Replay): Promise<string[]> {
  if (replay.baseline || !replay.sourceDirty || !source.top || findRuleFifos(source.top).length > 0)
    return replay.changes.map(({ path }) => path);
  const [isSidecar, isExcluded] = [sourceSidecarMatcher(source, config), matcherFor(config.replay.exclude)];
  const status = await withFifoGuard(source.top, fifosInSource, () => readStatus(source.git)).catch((error: unknown) =>
    logFailure(source.git, error),
  );
  return (status ? changedPaths(status) : []).filter((path) => !isSidecar(path) && !isExcluded(path));
}

export function statIfReadable(path: string): Stats | undefined {
  return ignoreCodes(UNREADABLE, () => statIfPresent(path));
}

/** What happens inside a folder, such as a submodule, does not change its stamp. */
export function stampOf(stats: Stats | undefined): string {
  if (!stats) return ABSENT;
  return stats.isDirectory() ? 'folder' : [stats.ino, stats.size, stats.mode, stats.mtimeMs, stats.ctimeMs].join(' ');
}

/** The function returns whether the copies now show the path as it is. A deleted file shows by having no copy. */
function copierInto(folder: string, top: string): (path: string, stats: Stats | undefined) => boolean {
  const left = { files: MOST_COPIES, bytes: MOST_COPIED_BYTES };
  return (path, stats) => {
    if (!stats) return true;
    if (!(stats.isFile() || stats.isSymbolicLink()) || left.files === 0 || stats.size > left.bytes) return false;
    left.files -= 1;
    left.bytes -= stats.size;
    const [from, to] = [fsPath(join(top, path)), fsPath(join(folder, path))];
    const copy = (): true => {
      mkdirSync(fsPath(dirname(join(folder, path))), { recursive: true });
      if (stats.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
      else symlinkSync(readlinkSync(from, 'buffer'), to);
      return true;
    };
    return ignoreCodes([...UNREADABLE, 'EEXIST'], copy) ?? false;
  };
}
