// Anyone can open a pull request, so its code gives Coppice no settings and shares no caches with other runs.
import { isPresent } from '@coppice/core';
import { branchRef, listRefs, readHeadBranch } from '@coppice/git';
import * as z from 'zod/mini';
import type { Clone } from '../clone/clone.ts';
import type { Source } from '../clone/source.ts';
import type { Request } from '../create/request.ts';
import { branchRecords } from '../records/store.ts';
import { worktreeRecords } from '../records/worktree-record.ts';
import type { Hold, Run } from '../run/hold.ts';
import { findOwnRecord } from '../snapshot/source-rules.ts';

/** One for each branch that has a pull request's code. It outlives the worktree, however that ends. */
const marks = branchRecords('untrusted', { version: 1, schema: z.object({ branch: z.string() }) });

export { marks as untrustedMarks };

export function isUntrusted(clone: Clone, branch: string): boolean {
  return marks.read(clone, branch) !== undefined;
}

export function isSourceUntrusted(source: Source): boolean {
  return findOwnRecord(source)?.untrusted || (source.branch !== null && isUntrusted(source.clone, source.branch));
}

/** The source; if that holds a pull request, the clone's main checkout; if that does too, none. */
export async function findTrustedCheckout(source: Source): Promise<string | null> {
  if (!isSourceUntrusted(source) && !findOwnRecord(source)?.pullRequest) return source.top;
  return findTrustedRoot(source.clone);
}

/** The clone's main checkout, unless it has none or that holds a pull request. */
export async function findTrustedRoot(clone: Clone): Promise<string | null> {
  if (clone.root === clone.commonDir || !isPresent(clone.root)) return null;
  const branch = await readHeadBranch(clone.git, clone.commonDir);
  return branch !== null && isUntrusted(clone, branch) ? null : clone.root;
}

export function warnOfIgnoredSettings({ source, trustedTop }: Request, { warnings }: Hold): void {
  if (trustedTop === source.top) return;
  const instead = trustedTop ? `those of ${trustedTop} apply` : "only the home's apply";
  warnings.push(`The settings in ${source.top} were not read, because it holds a pull request; ${instead}.`);
}

export function markUntrusted({ clone, branch }: Hold): void {
  marks.write(clone, { branch });
}

/** For a new worktree, whose branch may have the name of an earlier one. Also forgets branches that are gone. */
export async function recordTrust(run: Run): Promise<void> {
  const { clone, branch, record } = run;
  if (!record.untrusted) return marks.remove(clone, branch);
  markUntrusted(run);
  const marked = marks.list(clone).records.map((mark) => mark.branch);
  const refs = await listRefs(clone.git, ['refs/heads']);
  for (const other of marked) {
    if (!refs.has(branchRef(other)) && !worktreeRecords.read(clone, other)) marks.remove(clone, other);
  }
}
