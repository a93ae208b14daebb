import type { ChangedFile } from './common.ts';

/** A change to something that all worktrees of a clone share. */
export interface SharedChange {
  /** `config`, `hook`, `exclude`, `attributes`, `stash`, `submodule` or `push`. Later releases may add kinds. */
  kind: string;
  /** The config's key, the hook, the file, the stash's subject, the submodule or the remote branch. Never a value. */
  name: string;
}

/** What changed outside the worktree during a run, whoever changed it. */
export interface OutsideChanges {
  /** The files of the checkout that the run was started from. */
  sourceChanges: ChangedFile[];
  sharedChanges: SharedChange[];
}
