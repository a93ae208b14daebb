// A checkpoint's tree can only name a submodule's commit. The user's repository of that submodule keeps the commit,
// since the worktree's own goes with the worktree.
import { join, relative, resolve } from 'node:path';
import { isPresent, printable } from '@coppice/core';
import { copyCommits, hasObject, listFiles, readRef, resolveCommit, updateRefs } from '@coppice/git';
import { type Clone, checkpointRefs, type Found, moveRefDurably, START_REF, type SubmoduleState } from '@coppice/store';
import type { Checkout } from '../tree/private-index.ts';
import { findUsersCopy, gitAt } from '../tree/submodule-repositories.ts';

/** `checkouts` are those of a capture, the worktree's first. */
export async function describeSubmodules(
  { clone, record }: Found,
  checkouts: readonly Checkout[],
): Promise<SubmoduleState[]> {
  const [top, ...submodules] = checkouts;
  if (!top || submodules.length === 0) return [];
  const captured = new Map<string, string>();
  for (const { git, prefix } of checkouts) {
    if (!submodules.some((other) => other.prefix !== prefix && other.prefix.startsWith(prefix))) continue;
    for (const [path, commit] of (await listFiles(git, { untracked: false })).gitlinks)
      captured.set(prefix + path, commit);
  }
  const states: SubmoduleState[] = [];
  for (const { git, gitDir, prefix } of submodules) {
    const path = prefix.slice(0, -1);
    const [files, head, start = null] = [
      captured.get(path),
      await resolveCommit(git, 'HEAD'),
      await readRef(git, START_REF),
    ];
    const home = findUsersCopy(clone, gitDir, relative(top.gitDir, gitDir));
    const startsAtBaseline = home !== undefined && record.submoduleBaselines.includes(home);
    if (files && head)
      states.push({ path, head, files, start, home: home ? relative(clone.commonDir, home) : null, startsAtBaseline });
  }
  return states;
}

export async function keepSubmodules(
  { clone, record }: Found,
  states: readonly SubmoduleState[],
  checkouts: readonly Checkout[],
): Promise<void> {
  for (const { path, files, start, home, startsAtBaseline } of states) {
    const checkout = checkouts.find(({ prefix }) => prefix === `${path}/`);
    if (!checkout || (files === start && !startsAtBaseline)) continue;
    if (home === null) {
      // Under `refs/coppice` it would count as work that must be rescued when the run ends.
      await updateRefs(checkout.git, [{ ref: `refs/checkpoints/${files}`, to: files }], 'checkpoint');
      continue;
    }
    const git = gitAt(clone.git, resolve(clone.commonDir, home));
    const ref = `${checkpointRefs(record.branch)}/${files}`;
    if (await readRef(git, ref)) continue;
    await copyCommits(git, checkout.gitDir, [files]);
    await moveRefDurably(git, { ref, from: null, to: files }, 'checkpoint', ['--branches', '--remotes']);
  }
}

/** Gives a worktree's submodule the commit of its files. Returns why it cannot, if so. */
export async function fetchSubmoduleState(
  { commonDir, git }: Clone,
  { gitDir }: Checkout,
  { path, files, home }: SubmoduleState,
): Promise<string | undefined> {
  const own = gitAt(git, gitDir);
  const from = home === null ? undefined : resolve(commonDir, home);
  if (from && isPresent(join(from, 'HEAD')) && (await hasObject(gitAt(git, from), files)))
    await copyCommits(own, from, [files]);
  if (await hasObject(own, files)) return undefined;
  return `The submodule ${printable(path)} no longer has the commit ${files.slice(0, 10)}.`;
}
