import { relative, sep } from 'node:path';
import { isInside } from '@coppice/core';
import { changedPaths, readStatus } from '@coppice/git';
import { type Config, findOwnRecord, type Matcher, matcherFor, type Source } from '@coppice/store';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { findBlockingFifos } from './fifos.ts';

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
