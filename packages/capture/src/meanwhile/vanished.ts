import { join } from 'node:path';
import { readIfPresent } from '@coppice/core';
import { diffTrees, type Git, hashFiles, listHeadsSince, readGitLink, readReflog, resolveCommit } from '@coppice/git';
import { STASH_REF } from '@coppice/store';
import type { CheckoutChanges } from './look.ts';
import { statIfReadable } from './start.ts';
import { findMissingInCommit, findMissingInFiles, listPieces, type Piece } from './work.ts';

const AUTOSTASHES = ['rebase-merge/autostash', 'rebase-apply/autostash', 'MERGE_AUTOSTASH'];
/** Stashes are looked through from the newest. */
const MOST_STASHES = 10;

/** The changed files whose uncommitted work is no longer in the checkout, and was neither committed nor stashed. */
export async function findVanishedWork(checkout: CheckoutChanges, since: number): Promise<string[]> {
  const { git, oldHead, head, before, changes } = checkout;
  const changed = new Set(changes.map(({ path }) => path));
  let missing = await findMissingInFiles(git, await listPieces(git, oldHead, before, (path) => changed.has(path)));
  if (missing.length === 0) return [];
  const heads = new Set([head ?? oldHead, ...(await listHeadsSince(git, since))]);
  for (const commit of [...heads, ...(await listStashCommits(git))]) {
    missing = await findMissingInCommit(git, commit, missing);
    if (missing.length === 0) return [];
  }
  return (await withoutRenamed(checkout, missing)).map(({ path }) => path);
}

async function listStashCommits(git: Git): Promise<string[]> {
  const gitDir = readGitLink(git.cwd) ?? '';
  const commits = AUTOSTASHES.flatMap((name) => readIfPresent(join(gitDir, name))?.trim() || []);
  for (const { commit } of (await readReflog(git, STASH_REF)).slice(0, MOST_STASHES)) {
    const untracked = await resolveCommit(git, `${commit}^3`);
    commits.push(commit, ...(untracked ? [untracked] : []));
  }
  return commits;
}

/** Work whose file was moved is still there, in a new file or in a commit. */
async function withoutRenamed({ git, oldHead, head, changes }: CheckoutChanges, pieces: Piece[]): Promise<Piece[]> {
  const committed = (await diffTrees(git, oldHead, head ?? oldHead)).map(({ oid }) => oid);
  const added = changes.filter(
    ({ path, status }) => status === 'added' && statIfReadable(join(git.cwd, path))?.isFile(),
  );
  const found = new Set([
    ...committed,
    ...(await hashFiles(
      git,
      added.map(({ path }) => path),
    )),
  ]);
  return pieces.filter(({ oid }) => !found.has(oid));
}
