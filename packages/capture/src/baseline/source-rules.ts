import { homedir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { CoppiceError, ignoreCodes, isInside, listNames, readIfPresent } from '@coppice/core';
import { type Config, type CreateRequest, findOwnRecord, type Matcher, type Source } from '@coppice/store';
import { UNREADABLE } from '../sidecars/folders.ts';
import { sidecarMatcher } from '../sidecars/matcher.ts';

/** Matches what is in the source's folder and is not the user's work: sidecars, and a home that lies inside it. */
export function sourceSidecarMatcher(source: Source, config: Config): Matcher {
  const { top, clone } = source;
  const own = findOwnRecord(source);
  const isSidecar = sidecarMatcher({ sidecarPatterns: config.sidecars, sidecars: own?.sidecars ?? [] });
  if (!top || !isInside(top, clone.context.home)) return isSidecar;
  const home = `${relative(top, clone.context.home).replaceAll(sep, '/')}/`;
  return (path) => path.startsWith(home) || isSidecar(path);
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
