import type { Environment, TreeChange } from '@coppice/git';
import type { Config, Matcher } from '@coppice/store';
import type { Tally } from './untracked.ts';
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
  untracked: Tally;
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
