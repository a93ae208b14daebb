import { join } from 'node:path';
import { decodeBytes } from '@coppice/core';
import { type Committer, writeCommit } from './commits.ts';
import { FALLBACK_IDENTITY, identityVariables, readConfig } from './config.ts';
import { findMergeBase, isAncestor } from './history.ts';
import type { IndexEdit } from './index-file.ts';
import { type Git, readLines, runGit, toLines, withSettings } from './run.ts';
import { diffTrees } from './trees.ts';

export interface MergeSides {
  /** A commit, or several, which git then merges into one. */
  base: string | readonly string[];
  /** Tree-ishes. */
  ours: string;
  theirs: string;
  /** `theirs` is a commit whose only parent is `base`, as in a cherry-pick. That saves a process. */
  isPick?: boolean;
}

/** One version of a path that is in conflict: 1 is the base's, 2 ours and 3 theirs. */
export interface Stage extends IndexEdit {
  stage: number;
}

export interface MergeResult {
  clean: boolean;
  /** With conflict markers in it unless `clean`. */
  tree: string;
  conflicts: string[];
  stages: Stage[];
}

/** For commits that are never delivered. */
export const SCRATCH_COMMITTER: Committer = { env: identityVariables(FALLBACK_IDENTITY), sign: false };

/** A three-way merge that touches no index, file or ref. */
export async function mergeTrees(git: Git, { base, ours, theirs, isPick }: MergeSides): Promise<MergeResult> {
  // Git 2.39 cannot be told the merge base, so each side becomes a child of it.
  const side = (tree: string): Promise<string> =>
    writeCommit(git, { tree: `${tree}^{tree}`, parents: [base].flat(), message: 'side' }, SCRATCH_COMMITTER);
  const merger = withSettings(git, 'merge.renames=true', 'merge.directoryRenames=false', 'merge.renormalize=false');
  const args = [
    'merge-tree',
    '--write-tree',
    '-z',
    '--no-messages',
    await side(ours),
    isPick ? theirs : await side(theirs),
  ];
  const { exitCode, stdout } = await runGit(merger, args, { allow: [1] });
  const [tree = '', ...entries] = decodeBytes(stdout).split('\0').filter(Boolean);
  const stages = entries.map((entry): Stage => {
    const [, mode = '', oid = '', stage, path = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    return { path, mode, oid, stage: Number(stage) };
  });
  return { clean: exitCode === 0, tree, conflicts: [...new Set(stages.map(({ path }) => path))], stages };
}

/** `base..tip`, as object ids. */
export interface Work {
  base: string;
  tip: string;
}

const MOST_CANDIDATES = 20;
const MOST_PATHS = 100;

/** Git that reads the objects of `commonDir` and writes new ones to `folder`, so that a trial leaves nothing. */
export function withScratchObjects(git: Git, commonDir: string, folder: string): Git {
  const alternates = JSON.stringify(join(commonDir, 'objects'));
  return { ...git, env: { ...git.env, GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates } };
}

/** Whether `target` took in the work by merge, rebase or squash. No work at all is not merged. Writes objects. */
export async function isMergedInto(git: Git, { base, tip }: Work, target: string): Promise<boolean> {
  if (await isAncestor(git, tip, base)) return false;
  if (await isAncestor(git, tip, target)) return true;
  const paths = (await diffTrees(git, base, tip)).map(({ path }) => path);
  const fork = await findMergeBase(git, tip, target);
  if (paths.length === 0 || !fork) return false;

  const strict = await withoutMergeDrivers(git);
  // The fork point is the better base once the branch has taken in newer commits of the target.
  const from = (await isAncestor(git, base, fork)) ? fork : base;
  // Work that only undoes its base, such as part of a baseline, seems to be in every commit.
  if (await containsWork(strict, { base: from, tip }, fork)) return false;
  for (const commit of new Set([target, ...(await listCandidates(git, fork, target, paths))])) {
    if (await containsWork(strict, { base: from, tip }, commit)) return true;
  }
  return false;
}

/** Merging the work into `commit` would change nothing. */
async function containsWork(git: Git, { base, tip }: Work, commit: string): Promise<boolean> {
  const { clean, tree } = await mergeTrees(git, { base, ours: commit, theirs: tip });
  return clean && (await diffTrees(git, commit, tree)).length === 0;
}

/** Where the work may have landed before later commits changed the same lines again. Oldest first. */
async function listCandidates(git: Git, fork: string, target: string, paths: readonly string[]): Promise<string[]> {
  const named = paths.filter((path) => !/[\n\r\p{Cs}]/u.test(path)).slice(0, MOST_PATHS);
  const input = toLines([target, `^${fork}`, '--', ...named]);
  return (await readLines(git, ['rev-list', '--reverse', '--stdin'], { input })).slice(0, MOST_CANDIDATES);
}

/** A driver such as `merge=ours`, or git's own `union`, drops one side without a conflict, which would pass for "already there". */
async function withoutMergeDrivers(git: Git): Promise<Git> {
  const drivers = [...(await readConfig(git)).keys()].filter((key) => /^merge\..+\.driver$/.test(key));
  const off = [...drivers, 'merge.union.driver'].map((key) => `${key}=false`);
  return withSettings(git, ...off);
}
