// The ways to ask git what has changed in the source. Each uses the file monitor where that is on.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, randomId, removeFile, shareReads } from '@coppice/core';
import { changedPaths, copyIndex, isPlainIndexFile, readGitLink, readStatus, type Status } from '@coppice/git';
import { type Clone, type CreateRequest, gitIn, matcherFor } from '@coppice/store';
import { findRuleFifos, withFifoGuard } from '../tree/fifos.ts';
import { chooseMonitor, noteMonitor, readStartedMonitor } from '../tree/monitor.ts';
import { type Checkout, onPrivateIndex } from '../tree/private-index.ts';
import { type PrivateCheckout, readRefreshedStatus } from '../tree/refreshed-status.ts';
import { fifosInSource, sourceSidecarMatcher } from './source-rules.ts';
import { stampIndex } from './stamps.ts';

export interface SourceScan {
  status: Status;
  /** The stamp of the user's index, from before it was copied. */
  indexStamp: string;
  /** The copy, with the stat data that git found. */
  index: Buffer;
}

/** Calls that one process makes at once would otherwise each scan the same source. */
const [shareScan, shareStatus] = [shareReads<SourceScan>(), shareReads<Status>()];

/** For a create. */
export async function scanSource(request: CreateRequest): Promise<SourceScan> {
  const { git, gitDir, clone } = request.source;
  const monitor = await chooseMonitor(request);
  noteMonitor(gitDir, monitor);
  const read = (): Promise<SourceScan> => scanCopy(clone, { git, gitDir, prefix: '' }, request.head, monitor);
  return shareScan(JSON.stringify([git.cwd, git.env, monitor]), read);
}

/** For a command that loads no settings. `anyOid` tells the repository's hash. */
export function readSourceStatus(clone: Clone, top: string, options: SourceStatusOptions): Promise<Status> {
  const { anyOid, insideSubmodules = false } = options;
  const git = gitIn(clone, top);
  const read = async (): Promise<Status> => {
    const gitDir = readGitLink(top);
    const monitor = gitDir ? readStartedMonitor(gitDir) : undefined;
    const isPlain = gitDir && monitor && isPlainIndexFile(join(gitDir, 'index'), anyOid);
    if (!isPlain) return readStatus(git, { insideSubmodules });
    return withIndexCopy(clone, { git, gitDir, prefix: '' }, (copy) => readRefreshedStatus(copy, anyOid, { monitor }));
  };
  return shareStatus(JSON.stringify([top, git.env, insideSubmodules]), () => withFifoGuard(top, fifosInSource, read));
}

type SourceStatusOptions = { anyOid: string; insideSubmodules?: boolean };

/** For a create that replays nothing: the paths that have uncommitted work. Undefined if git cannot read the source. */
export async function listUnreplayed({ source, config, head }: CreateRequest): Promise<string[] | undefined> {
  if (!source.top) return [];
  if (findRuleFifos(source.top).length > 0) return undefined;
  const isSidecar = sourceSidecarMatcher(source, config);
  const isExcluded = matcherFor(config.replay.exclude);
  // A source that git cannot read must not stop a create that does not need it.
  const status = await readSourceStatus(source.clone, source.top, { anyOid: head, insideSubmodules: true }).catch(
    (error: unknown) => source.git.logger.warn({ error: messageOf(error) }, 'could not read the source'),
  );
  return status ? changedPaths(status).filter((path) => !isSidecar(path) && !isExcluded(path)) : undefined;
}

function scanCopy(clone: Clone, source: Checkout, anyOid: string, monitor: string | undefined): Promise<SourceScan> {
  const indexStamp = stampIndex(source.gitDir).text;
  return withIndexCopy(clone, source, async (copy) => {
    const status = await readRefreshedStatus(copy, anyOid, { monitor });
    return { status, indexStamp, index: readFileSync(copy.git.indexFile) };
  });
}

async function withIndexCopy<T>(
  clone: Clone,
  source: Checkout,
  use: (copy: PrivateCheckout) => Promise<T>,
): Promise<T> {
  // Under this name, `prune` deletes what a crash leaves.
  const git = onPrivateIndex(source.git, join(clone.store, `index.${randomId()}.tmp`));
  try {
    if (!copyIndex(join(source.gitDir, 'index'), git.indexFile)) throw new Error('The source has no index.');
    return await use({ ...source, git });
  } finally {
    for (const file of [git.indexFile, `${git.indexFile}.lock`]) removeFile(file);
  }
}
