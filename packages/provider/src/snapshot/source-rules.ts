import { relative, sep } from 'node:path';
import { isInside } from '@coppice/core';
import { changedPaths, readStatus } from '@coppice/git';
import type { Source } from '../clone/source.ts';
import type { Config } from '../config/resolve.ts';
import { type Matcher, matcherFor } from '../patterns.ts';
import { type WorktreeRecord, worktreeRecords } from '../records/worktree-record.ts';
import { readMark } from '../run/locate.ts';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { findBlockingFifos } from './fifos.ts';

/** The record of the source itself, when one run starts another from its worktree. */
export function findOwnRecord({ clone, gitDir }: Source): WorktreeRecord | undefined {
  const id = readMark(gitDir);
  return id === undefined ? undefined : worktreeRecords.list(clone).records.find((record) => record.id === id);
}

/** Matches what is in the source's folder and is not the user's work: sidecars, and a home that lies inside it. */
export function sourceSidecarMatcher(source: Source, config: Config): Matcher {
  const { top, clone } = source;
  const own = findOwnRecord(source);
  const isSidecar = sidecarMatcher({ sidecarPatterns: config.sidecars, sidecars: own?.sidecars ?? [] });
  if (!top || !isInside(top, clone.context.home)) return isSidecar;
  const home = `${relative(top, clone.context.home).replaceAll(sep, '/')}/`;
  return (path) => path.startsWith(home) || isSidecar(path);
}

/** For a create that replays nothing. */
export async function isSourceDirty(source: Source, config: Config): Promise<boolean> {
  if (!source.top) return false;
  if (findBlockingFifos(source.top).length > 0) return true;
  const isSidecar = sourceSidecarMatcher(source, config);
  const isExcluded = matcherFor(config.replay.exclude);
  // A source that git cannot read must not stop a create that does not need it, and is not known to be clean.
  const status = await readStatus(source.git, { insideSubmodules: true }).catch(() => undefined);
  return !status || changedPaths(status).some((path) => !isSidecar(path) && !isExcluded(path));
}
