// Anyone can open a pull request, so its code gives Coppice no settings and shares no caches with other runs.

import { isPresent } from '@coppice/core';
import { branchRef, listRefs, readHeadBranch } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';
import { untrustedMarks, worktreeRecords } from '../clone/records.ts';
import type { Source } from '../clone/source.ts';
import type { Hold, Run } from './hold.ts';
import { findOwnRecord } from './locate.ts';
import type { CreateRequest } from './request.ts';

export function isUntrusted(clone: Clone, branch: string): boolean {
  return untrustedMarks.read(clone, branch) !== undefined;
}

export function isSourceUntrusted(source: Source): boolean {
  return findOwnRecord(source)?.untrusted || (source.branch !== null && isUntrusted(source.clone, source.branch));
}

/** The source; if that holds a pull request, the clone's main checkout; if that does too, none. */
export async function findTrustedCheckout(source: Source): Promise<string | null> {
  return isSourceUntrusted(source) || findOwnRecord(source)?.pullRequest ? findTrustedRoot(source.clone) : source.top;
}

/** The clone's main checkout, unless it has none or that holds a pull request. */
export async function findTrustedRoot(clone: Clone): Promise<string | null> {
  if (clone.root === clone.commonDir || !isPresent(clone.root)) return null;
  const branch = await readHeadBranch(clone.git, clone.commonDir);
  return branch !== null && isUntrusted(clone, branch) ? null : clone.root;
}

export function warnOfIgnoredSettings({ source, trustedTop }: CreateRequest, { warnings }: Hold): void {
  if (trustedTop === source.top) return;
  const instead = trustedTop ? `those of ${trustedTop} apply` : "only the home's apply";
  warnings.push(`The settings in ${source.top} were not read, because it holds a pull request; ${instead}.`);
}

/** For a new worktree, whose branch may have the name of an earlier one. Also forgets branches that are gone. */
export async function recordTrust(run: Run): Promise<void> {
  const { clone, branch, record } = run;
  if (!record.untrusted) return untrustedMarks.remove(clone, branch);
  untrustedMarks.write(clone, { branch });
  const marked = untrustedMarks.list(clone).records.map((mark) => mark.branch);
  const refs = await listRefs(clone.git, ['refs/heads']);
  for (const other of marked) {
    if (!refs.has(branchRef(other)) && !worktreeRecords.read(clone, other)) untrustedMarks.remove(clone, other);
  }
}
