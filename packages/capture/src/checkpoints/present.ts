// What a checkpoint records of a worktree. A run may be working there, so its files, index and HEAD stay untouched.
import { allOf, listNames } from '@coppice/core';
import {
  branchRef,
  type Committer,
  diffTrees,
  editTree,
  findOperation,
  type Git,
  isHeadAt,
  listStages,
  readCommit,
  readHeadBranch,
  readRef,
  removalOf,
  SCRATCH_COMMITTER,
  unstagePaths,
  writeTree,
} from '@coppice/git';
import type { CheckpointNote, Found } from '@coppice/store';
import { foldersAbove } from '../sidecars/folders.ts';
import { type Checkout, withPrivateIndex } from '../tree/private-index.ts';
import { readWorktree, type WorktreeToRead } from '../tree/read-worktree.ts';
import { readQuickly } from './quick-read.ts';
import { withoutSidecars } from './sidecars.ts';
import { storeStopped } from './stopped.ts';
import { describeSubmodules } from './submodules.ts';

/** Gives the same files the same commit, so that an unchanged submodule is seen to be unchanged. */
export const TIMELESS_COMMITTER: Committer = {
  env: { ...SCRATCH_COMMITTER.env, GIT_AUTHOR_DATE: '@1 +0000', GIT_COMMITTER_DATE: '@1 +0000' },
  sign: false,
};

type Position = Pick<CheckpointNote, 'head' | 'headBranch' | 'tip' | 'index' | 'stopped' | 'submodules'>;

export interface PresentState extends Position {
  /** The files, without sidecars. */
  tree: string;
  /** What a stopped command needs. */
  commits: string[];
  warnings: string[];
  /** After a full reading: each checkout, on a private index that has its files. */
  checkouts: Checkout[];
  /** After a full reading: what is in the folder and not in `tree`, and which of that the private index has. */
  leftOut: string[];
  kept: string[];
}

/** `objects` is the folder that `git` writes objects to, if that is not the clone's. */
export type Reader = Found & WorktreeToRead & { objects?: string };

/** A run that commits meanwhile could leave its index and HEAD at odds. Its files are right in any case. */
const ATTEMPTS = 3;

/** With `leftOut` the reading is full, and those paths stay out even if git no longer ignores them. */
export async function readPresentState(reader: Reader, leftOut?: readonly string[]): Promise<PresentState> {
  const { clone, git, gitDir } = reader;
  for (let attempt = 1; ; attempt++) {
    const state = await readOnce(reader, leftOut);
    if (attempt === ATTEMPTS || (await isHeadAt(git, { gitDir, commonDir: clone.commonDir }, state.head))) return state;
  }
}

/** Git's index is not compared: staging a file is no change to go back from. */
export function isSameState(state: PresentState, { tree, note }: { tree: string; note: CheckpointNote }): boolean {
  const describe = ({ head, headBranch, tip, stopped, submodules }: Position): string =>
    JSON.stringify([head, headBranch, tip, stopped?.tree, submodules.map((submodule) => submodule.head)]);
  return state.tree === tree && describe(state) === describe(note);
}

async function readOnce(reader: Reader, leftOut: readonly string[] | undefined): Promise<PresentState> {
  const { git, gitDir, record } = reader;
  const operation = await findOperation(git, gitDir);
  const { head: found, ...files } =
    (!leftOut && !operation && (await readUsual(reader))) || (await readInFull(reader, operation, leftOut));
  const headBranch = found ? await readHeadBranch(git, gitDir) : record.branch;
  const tip = found && headBranch === record.branch ? found : ((await readRef(git, branchRef(record.branch))) ?? null);
  // On a branch that has no commit, the files count as changes to the run's branch.
  return { ...files, head: found ?? tip ?? record.initialCommit, headBranch, tip };
}

type Reading = Omit<PresentState, 'head' | 'headBranch' | 'tip'> & { head: string | null };

async function readUsual(reader: Reader): Promise<Reading | undefined> {
  const { git, record } = reader;
  const quick = await readQuickly(reader);
  if (typeof quick === 'string') {
    git.logger.debug({ why: quick }, 'reading the whole worktree for a checkpoint');
    return undefined;
  }
  const { head } = quick;
  const files = quick.files ?? (await readCommit(git, head)).tree;
  const mayHaveSidecars = head !== record.initialCommit || record.blocks.length > 0 || quick.hasStagedSidecar;
  const { tree, index, warnings } = mayHaveSidecars
    ? await withoutSidecars(reader, files, quick.index)
    : { tree: files, index: quick.index, warnings: [] };
  return {
    head,
    tree,
    index,
    warnings,
    stopped: null,
    submodules: [],
    commits: [],
    checkouts: [],
    leftOut: [],
    kept: [],
  };
}

async function readInFull(
  reader: Reader,
  operation: string | undefined,
  leftOut: readonly string[] = [],
): Promise<Reading> {
  const { git, gitDir, record, scratch } = reader;
  const staging = await withPrivateIndex({ git, gitDir, prefix: '' }, scratch);
  const [capture, stages] = await allOf([
    readWorktree(reader, { message: 'Work so far\n', committer: () => TIMELESS_COMMITTER }),
    listStages(staging),
  ]);
  const { head, checkouts } = capture;
  await unstagePaths(staging, [...new Set(stages.map(({ path }) => path))]);
  const [staged, headTree] = await allOf([
    writeTree(staging),
    head ? readCommit(git, head).then(({ tree }) => tree) : '',
  ]);
  const clean = await withoutSidecars(
    reader,
    capture.dirty || !head ? capture.tree : headTree,
    staged === headTree ? null : staged,
  );
  const strays = await findRevealed(git, head ?? record.initialCommit, clean.tree, leftOut);
  const tree = await editTree(
    git,
    clean.tree,
    strays.map((path) => removalOf({ path, oid: clean.tree })),
    scratch,
  );
  const stop = operation || stages.length > 0 ? await storeStopped(git, gitDir, stages, scratch) : undefined;

  const { warnings, index } = clean;
  const nested = [...new Set(capture.nestedRepositories)];
  if (nested.length > 0) warnings.push(`Left out, because each is a repository of its own: ${listNames(nested)}.`);
  if (capture.filterFailures.length > 0) warnings.push('A clean filter failed, so some files are taken unfiltered.');
  const kept = [...clean.removed, ...strays];
  return {
    ...{ head, tree, index, warnings, checkouts, kept },
    leftOut: [...capture.leftOut, ...nested, ...kept],
    stopped: stop ? { operation: operation ?? null, tree: stop.tree } : null,
    commits: stop?.commits ?? [],
    submodules: await describeSubmodules(reader, checkouts),
  };
}

/** The files that `tree` adds to `head` and that were `leftOut` earlier. `prefix` is the checkout's. */
export async function findRevealed(
  git: Git,
  head: string,
  tree: string,
  leftOut: readonly string[],
  prefix = '',
): Promise<string[]> {
  if (leftOut.length === 0) return [];
  const names = new Set(leftOut);
  const wasLeftOut = (path: string): boolean => [path, ...foldersAbove(path)].some((name) => names.has(name));
  const changes = await diffTrees(git, head, tree);
  return changes.flatMap(({ path, status }) => (status === 'added' && wasLeftOut(prefix + path) ? path : []));
}
