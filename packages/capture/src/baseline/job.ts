import { type Environment, fillIdentity, type TreeChange } from '@coppice/git';
import { type Config, type CreateRequest, type Matcher, matcherFor } from '@coppice/store';
import { sourceSidecarMatcher } from './source-rules.ts';
import type { Watch } from './watch.ts';

/** One snapshot of a source and its submodules. Paths are relative to the top of the source. */
export interface SnapshotJob {
  top: string;
  scratch: string;
  limits: Config['replay'];
  identity: Environment;
  isSidecar: Matcher;
  isExcluded: Matcher;
  withSubmodules: boolean;
  /** The untracked files that are replayed, which the limits count. */
  untracked: { paths: Set<string>; bytes: number };
  excluded: string[];
  nestedRepositories: string[];
  unreadable: string[];
  /** Files that git cannot track, by their name or their place. */
  refused: string[];
  /** Devices, FIFOs and sockets. */
  special: string[];
  /** What was captured in each submodule, to be confirmed when the whole snapshot is taken. */
  submodules: { watch: Watch; changes: TreeChange[] }[];
  /** The commits that were made for dirty submodules, by the submodule's git directory. */
  submoduleBaselines: Map<string, string>;
}

export function newSnapshotJob({ source, config, gitConfig }: CreateRequest, scratch: string): SnapshotJob {
  return {
    top: source.git.cwd,
    scratch,
    limits: config.replay,
    identity: fillIdentity(gitConfig, source.git.env),
    isSidecar: sourceSidecarMatcher(source, config),
    isExcluded: matcherFor(config.replay.exclude),
    withSubmodules: config.submodules !== 'none',
    untracked: { paths: new Set(), bytes: 0 },
    excluded: [],
    nestedRepositories: [],
    unreadable: [],
    refused: [],
    special: [],
    submodules: [],
    submoduleBaselines: new Map(),
  };
}
