import { setImmediate } from 'node:timers/promises';
import { allOf } from '@coppice/core';
import {
  branchRef,
  type Committer,
  committerFor,
  configVariables,
  findOperation,
  type Git,
  type GitConfig,
  identityVariables,
  type ReflogEntry,
  readConfig,
  readHeadLog,
} from '@coppice/git';
import {
  gitIn,
  makeScratch,
  type PresentWorktree,
  readCommitSettings,
  STASH_REF,
  withSyncedWrites,
} from '@coppice/store';
import { pickLeftBehind, readRefs } from './left-behind.ts';
import { type Capture, readWorktree } from './read-worktree.ts';
import type { Findings } from './scan.ts';
import { findSubmoduleWork, type SubmoduleWork } from './submodule-work.ts';

/** Everything that a worktree holds, gathered once for a finalize, a discard or a prune. */
export interface Survey extends Capture, Findings {
  git: Git;
  gitDir: string;
  scratch: string;
  committer: Committer;
  /** The branch that HEAD is on; null if it is detached. */
  headBranch: string | null;
  /** The tip of the worktree's own branch; undefined if the run deleted or renamed it. */
  tip: string | undefined;
  /** The git command that stopped halfway. */
  operation: string | undefined;
  reflog: ReflogEntry[];
  leftBehind: string[];
  submoduleWork: SubmoduleWork[];
  hasStashes: boolean;
  /** Whether the file monitor may have stood in for a look at each file. */
  isMonitored: boolean;
  /** When the survey began, in milliseconds. */
  takenAt: number;
}

export interface SurveyOptions {
  /** The message for commits in submodules. */
  message: string;
  /** False never signs, whatever the repository says. */
  sign: boolean;
  /** Only for a caller that goes on to `refuseLateEdits`. */
  monitor?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** Changes no file, index or branch. */
export async function surveyWorktree({ run, gitDir }: PresentWorktree, options: SurveyOptions): Promise<Survey> {
  const { message, sign, signal, monitor } = options;
  const { clone, record, branch } = run;
  const takenAt = Date.now();
  const git = withSyncedWrites({ ...gitIn(clone, record.path), signal });
  // The capture takes longest, so its gits are started before the others.
  const captureStarted = setImmediate();
  const scratch = makeScratch(run);
  const config = captureStarted.then(() => readConfig(git));
  // `carried` are the settings that were carried over from the source. A submodule has them in its own config.
  const chooseCommitter = (checkout: Git, own: GitConfig, carried: [string, string][] = []): Committer => {
    const usual = committerFor(checkout, new Map([...own, ...carried]));
    const identity = record.identity ? identityVariables(record.identity) : usual.env;
    return { env: { ...identity, ...configVariables(checkout.env, carried) }, sign: sign && usual.sign };
  };
  const inSubmodule = async (submodule: Git): Promise<Committer> =>
    chooseCommitter(submodule, await readConfig(submodule));
  const [capture, committer, { headBranch, refs }, operation, reflog] = await allOf([
    readWorktree({ git, gitDir, record, scratch, config, monitor }, { message, pin: true, committer: inSubmodule }),
    allOf([config, readCommitSettings(git, gitDir)]).then((read) => chooseCommitter(git, ...read)),
    captureStarted.then(() => readRefs(run, git, gitDir)),
    findOperation(git, gitDir),
    readHeadLog(git, gitDir),
  ]);
  const submoduleWork = await findSubmoduleWork(run, gitDir);
  const tip = headBranch === branch ? (capture.head ?? undefined) : refs.get(branchRef(branch));
  const refFacts = { headBranch, tip, leftBehind: pickLeftBehind(reflog, refs), hasStashes: refs.has(STASH_REF) };
  const reading = { git, gitDir, scratch, takenAt, isMonitored: monitor !== undefined };
  return { ...capture, ...refFacts, ...reading, committer, operation, reflog, submoduleWork };
}
