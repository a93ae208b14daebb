import { relative, sep } from 'node:path';
import { isInside, messageOf } from '@coppice/core';
import { changedPaths, readStatus, type Status } from '@coppice/git';
import { type Config, findOwnRecord, type Matcher, matcherFor, type Source } from '@coppice/store';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { findRuleFifos, withFifoGuard } from '../tree/fifos.ts';
import { fifosInSource } from './errors.ts';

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
  if (findRuleFifos(source.top).length > 0) return true;
  const isSidecar = sourceSidecarMatcher(source, config);
  const isExcluded = matcherFor(config.replay.exclude);
  // A source that git cannot read must not stop a create that does not need it, and is not known to be clean.
  const read = (): Promise<Status> => readStatus(source.git, { insideSubmodules: true });
  const status = await withFifoGuard(source.top, fifosInSource, read).catch((error: unknown) =>
    source.git.logger.warn({ error: messageOf(error) }, 'could not read the source'),
  );
  return !status || changedPaths(status).some((path) => !isSidecar(path) && !isExcluded(path));
}
