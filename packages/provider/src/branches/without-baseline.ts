import { findBaselines } from '@coppice/capture';
import { listNames, messageOf, printable } from '@coppice/core';
import {
  branchRef,
  type CommitNode,
  type Committer,
  diffTrees,
  type Git,
  listCommits,
  mergeTrees,
  readCommit,
  writeCommit,
} from '@coppice/git';
import { deliveryRecords, moveRefDurably, saveCommit } from '@coppice/store';
import { type HeldDelivery, refuseCheckedOut } from './delivered.ts';

/** The new tip and base, and the new commit for each old one; or why there can be none. */
type Rebuilt = { commit: string; baseCommit: string; replaced: Map<string, string> } | { obstacle: string };

/** Moves the run's commits onto the baseline's parent. The work is delivered by now, so a failure is only a warning. */
export async function dropBaseline(held: HeldDelivery, committer: Committer): Promise<HeldDelivery> {
  const { clone, branch, delivered, tip } = held;
  if (!delivered.baseline && !delivered.baselineMixedIn) return held;
  const keep = (why: string): HeldDelivery => {
    held.warnings.push(`The baseline stays on ${printable(branch)}, because ${why}`);
    return held;
  };
  try {
    const rebuilt = await rebuild(held, committer);
    if ('obstacle' in rebuilt) return keep(`${rebuilt.obstacle}.`);
    await refuseCheckedOut(held);
    // The source may since have lost the uncommitted work that the baseline holds.
    await saveCommit(clone.git, branch, 'with-baseline', tip);
    held.lease.assertHeld();
    const move = { ref: branchRef(branch), from: tip, to: rebuilt.commit };
    await moveRefDurably(clone.git, move, 'drop the baseline', [rebuilt.baseCommit]);
    const { replaced, ...moved } = rebuilt;
    const commit = delivered.applied && replaced.get(delivered.applied.commit);
    const applied = delivered.applied && commit ? { ...delivered.applied, commit, baseCommit: moved.baseCommit } : null;
    const record = { ...delivered, ...moved, baseline: null, applied };
    deliveryRecords.write(clone, record);
    return { ...held, delivered: record, tip: rebuilt.commit };
  } catch (error) {
    held.lease.assertHeld();
    return keep(`it could not be taken out: ${messageOf(error)}`);
  }
}

async function rebuild({ clone: { git }, delivered, tip }: HeldDelivery, committer: Committer): Promise<Rebuilt> {
  const { baseCommit: baseline } = delivered;
  const [parent] = (await readCommit(git, baseline)).parents;
  const nodes = await listCommits(git, ['--ancestry-path', tip, '--not', baseline]);
  const [withTrailer] = parent ? await findBaselines(git, [baseline, '--not', parent]) : [];
  if (
    !parent ||
    withTrailer !== delivered.baseline ||
    withTrailer !== baseline ||
    (nodes.length === 0 && tip !== baseline)
  ) {
    return { obstacle: "the run's work can no longer be told apart from it" };
  }
  if ((await listCommits(git, [baseline, '--not', parent, '--remotes'])).length === 0) {
    return { obstacle: 'it has been pushed' };
  }

  const needed = new Set(await findMergedIn(git, baseline, parent, nodes));
  const trees = new Map<string, string>();
  for (const { commit } of nodes) {
    const { tree, conflicts } = await mergeTrees(git, { base: baseline, ours: parent, theirs: commit });
    for (const path of conflicts) needed.add(path);
    trees.set(commit, tree);
  }
  // Deleting an untracked file, or undoing an edit, merges cleanly and leaves no trace. Putting the baseline back shows it.
  const back = await mergeTrees(git, { base: parent, ours: baseline, theirs: trees.get(tip) ?? parent });
  if (needed.size === 0) for (const { path } of await diffTrees(git, back.tree, tip)) needed.add(path);
  if (needed.size > 0)
    return { obstacle: `the run's work depends on your uncommitted work in ${listNames([...needed])}` };

  const replaced = new Map([[baseline, parent]]);
  for (const [commit, tree] of trees) {
    const old = await readCommit(git, commit);
    const parents = [...new Set(old.parents.map((other) => replaced.get(other) ?? other))];
    replaced.set(commit, await writeCommit(git, { ...old, tree, parents }, committer));
  }
  return { commit: replaced.get(tip) ?? parent, baseCommit: parent, replaced };
}

/** The baseline's paths that a merged branch changed too. Taking the baseline out there could undo that branch's work. */
async function findMergedIn(git: Git, baseline: string, parent: string, nodes: CommitNode[]): Promise<string[]> {
  const own = new Set([baseline, ...nodes.map(({ commit }) => commit)]);
  const others = nodes.flatMap(({ parents }) => parents).filter((commit) => !own.has(commit));
  if (others.length === 0) return [];
  const paths = new Set((await diffTrees(git, parent, baseline)).map(({ path }) => path));
  const changes = await Promise.all(others.map((other) => diffTrees(git, parent, other)));
  return changes.flat().flatMap(({ path }) => (paths.has(path) ? [path] : []));
}
