import { findMergeBase, type Git, isAncestor, listRefs } from '@coppice/git';
import type { DeliveryRecord } from '@coppice/store';
import { findBaselines } from './baselines.ts';

type Known = Pick<DeliveryRecord, 'commit' | 'baseCommit' | 'target'>;

/** The record holds while the branch only grows. After a rebase, or with no record, the history has to tell. */
export async function findBase(
  git: Git,
  tip: string,
  known: Known | undefined,
  head: string | null,
): Promise<string | undefined> {
  if (known && (await continues(git, known.commit, tip))) {
    const upstream = await findMergedIn(git, tip, known);
    return upstream && (await isAncestor(git, known.baseCommit, upstream)) ? upstream : known.baseCommit;
  }
  const target = known?.target && (await listRefs(git, [known.target])).get(known.target);
  const other = target || head;
  if (!other) return undefined;
  const [baseline] = await findBaselines(git, [tip, '--not', other]);
  return baseline ?? findMergeBase(git, tip, other);
}

/** The commit of the target that was merged into the branch after it was delivered, if there is one. */
export async function findMergedIn(git: Git, tip: string, { commit, target }: Known): Promise<string | undefined> {
  const other = tip !== commit && target && (await listRefs(git, [target])).get(target);
  const shared = other ? await findMergeBase(git, tip, other) : undefined;
  return shared && !(await continues(git, shared, commit)) && !(await continues(git, commit, shared))
    ? shared
    : undefined;
}

/** False too if git has since collected the older commit. */
export function continues(git: Git, older: string, tip: string): Promise<boolean> {
  return isAncestor(git, older, tip).catch(() => false);
}
