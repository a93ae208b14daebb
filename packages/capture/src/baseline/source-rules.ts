import { homedir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { CoppiceError, ignoreCodes, isInside, listNames, messageOf, readIfPresent } from '@coppice/core';
import { changedPaths, readStatus, type Status } from '@coppice/git';
import { type Config, type CreateRequest, findOwnRecord, type Matcher, matcherFor, type Source } from '@coppice/store';
import { UNREADABLE } from '../sidecars/folders.ts';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { findRuleFifos, withFifoGuard } from '../tree/fifos.ts';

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

/** The settings and attributes outside the tree by which git turns files into blobs and back. */
export function describeConversions({ gitConfig, source }: CreateRequest): unknown {
  const { env } = source.git;
  const global =
    gitConfig.get('core.attributesfile')?.replace(/^~(?=\/)/, homedir) ??
    join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'attributes');
  const files = [join(source.commonDir, 'info', 'attributes'), resolve(source.git.cwd, global)];
  const settings = [...gitConfig].filter(([key]) => /^(core|filter|attr)\./.test(key));
  // Git too passes over a file that it cannot read.
  const attributes = files.map((file) => ignoreCodes([...UNREADABLE, 'EISDIR'], () => readIfPresent(file)));
  return [settings, attributes, env.GIT_ATTR_SOURCE];
}

export function replayFailed(message: string, wayOut: string, files: string[]): CoppiceError {
  return new CoppiceError('REPLAY_FAILED', message, {
    hint: `${wayOut}, or start from the last commit with --no-replay.`,
    files,
  });
}

export function fifosInSource(files: string[]): CoppiceError {
  return replayFailed(`Git cannot read the source while a FIFO stands at ${listNames(files)}.`, 'Remove it', files);
}
