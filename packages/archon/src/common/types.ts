// The shapes of Archon's isolation interface. They match Archon's by structure, so nothing of Archon's is imported.
import type { Logger } from '@coppice/core';

interface RequestFields {
  identifier: string;
  codebaseId: string;
  codebaseName?: string;
  /** A checkout of the clone. */
  canonicalRepoPath: string;
  /** The base, unless the config names one. */
  baseBranch?: string;
  /** The base, whatever the config says. */
  baseOverride?: string;
  description?: string;
  /** The author and committer in this worktree alone. */
  gitIdentity?: { email: string; name?: string };
}

export type IsolationRequest = RequestFields &
  (
    | { workflowType: 'issue' | 'review' | 'thread' }
    | { workflowType: 'task'; fromBranch?: string }
    | { workflowType: 'pr'; prBranch: string; prSha?: string; isForkPR: boolean }
  );

export interface IsolatedEnvironment<Request = IsolationRequest, Branch = string> {
  /** The same as `workingPath`. */
  id: string;
  provider: 'worktree';
  workingPath: string;
  branchName: Branch;
  status: 'active';
  createdAt: Date;
  warnings?: string[];
  metadata: { adopted: true; adoptedFrom?: 'branch'; request?: Request } | { adopted: false; request?: Request };
}

export interface DestroyOptions {
  /** Saves uncommitted work under `refs/coppice/` in place of refusing. */
  force?: boolean;
  /** A branch to delete as well. */
  branchName?: string;
  /** A checkout of the clone that the worktree must belong to. */
  canonicalRepoPath?: string;
  deleteRemoteBranch?: boolean;
  remote?: string;
}

export interface DestroyResult {
  worktreeRemoved: boolean;
  /** Null if no branch was named. */
  branchDeleted: boolean | null;
  /** Null if that was not asked for. */
  remoteBranchDeleted: boolean | null;
  directoryClean: boolean;
  /** Coppice's own additions: what changed outside the worktree during its last run. */
  sourceChanges?: { path: string; status: 'added' | 'modified' | 'deleted' }[];
  sharedChanges?: { kind: string; name: string }[];
  warnings: string[];
}

/** The `worktree:` keys of `.archon/config.yaml`. */
export interface WorktreeCreateConfig {
  baseBranch?: string;
  remote?: string;
  path?: string;
  copyFiles?: string[];
  initSubmodules?: boolean;
}

export type RepoConfigLoader = (repoPath: string) => Promise<WorktreeCreateConfig | null>;

export interface AdapterOptions {
  /** Brings the checkout's uncommitted work onto the base of a new branch, but never of a pull request's. */
  replay?: boolean;
  /** Refuses a second `create()` in this process too, until `release(path)`. */
  exclusive?: boolean;
  /** True holds a worktree until the process ends, and false only during a call. Default: as suits the program. */
  lease?: boolean;
  /** Default: `COPPICE_HOME`, or `~/.coppice`. */
  home?: string;
  logger?: Logger;
}
