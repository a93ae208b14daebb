import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findWork } from '@coppice/capture';
import {
  CoppiceError,
  deleteTree,
  hasCode,
  messageOf,
  printable,
  randomId,
  shellWord,
  throwIfAborted,
} from '@coppice/core';
import { GITLINK_MODE, SCRATCH_COMMITTER, type TreeChange, updateRefs, writeCommit } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import {
  type Applied,
  type ApplyOptions,
  type BranchWork,
  type Clone,
  type Context,
  openSource,
  rememberApplied,
  reportStep,
  saveCommit,
} from '@coppice/store';
import { noteOwnWrites } from '../notices/own-writes.ts';
import { isChosen, resolvePaths } from './paths.ts';
import { type ApplyJob, type ApplyPlan, planApply } from './plan.ts';
import { explainRefusal, howToUndo } from './refusals.ts';
import { planRemainingWork } from './remaining.ts';
import { refuseStrayChanges } from './stray.ts';
import { prepareFiles, writeFiles } from './write.ts';

/** The one place where Coppice writes into the user's checkout: all of the work or none, and only to its files. */
export async function applyBranch(context: Context, name: string, options: ApplyOptions): Promise<Applied> {
  const source = await openSource(context, options.repo);
  const { clone, top } = source;
  if (!top) {
    const message = `${source.gitDir} is a git directory, and has no working tree to apply to.`;
    const hint = 'Start in a checkout, or name one with --cwd.';
    throw new CoppiceError('APPLY_FAILED', message, { hint, path: source.gitDir });
  }
  const work = await findWork(source, name, options, 'refuse');
  const git = { ...source.git, signal: options.signal };
  const paths =
    options.paths === undefined ? undefined : await resolvePaths(git, { ...source, top }, work, options.paths);
  const dryRun = Boolean(options.dryRun);

  return oneAtATime(clone, options, async (scratch) => {
    const job = { clone, git, top, scratch, branch: work.branch, paths, threeWay: options.threeWay };
    reportStep(options, 'merge', 'Merging the work with your files');
    const plan = await planRemainingWork(job, work);
    if (plan.refusals.length > 0) throw await explainRefusal(job, plan);
    if (!options.allowUndo) await refuseStrayChanges(job, work, plan);
    if (!dryRun) {
      const isWhole = !paths || (await leavesNothingOut(job, work, paths));
      await prepareFiles(job, plan);
      reportStep(options, 'write', 'Writing your files');
      throwIfAborted(options.signal);
      if (plan.writes.length > 0) await withBackup(job, plan, () => writeFiles(job, plan, source.subfolder));
      noteOwnWrites(
        clone,
        top,
        plan.writes.map(({ path }) => path),
      );
      if (isWhole) rememberApplied(clone, work.branch, { commit: work.commit, baseCommit: work.baseCommit, path: top });
    }
    return {
      ...work,
      path: top,
      files: plan.writes.map(({ path, status }) => ({ path, status })),
      submodules: plan.submodules.map(({ path }) => path),
      conflicts: plan.marked,
      dryRun,
      warnings: [...work.warnings, ...plan.submodules.map(describeSubmodule)],
    };
  });
}

/** Whether the checkout has the work outside `paths` already, as after earlier applies of other paths. */
async function leavesNothingOut(
  job: ApplyJob,
  { baseCommit, commit }: BranchWork,
  paths: readonly string[],
): Promise<boolean> {
  const { writes, refusals, submodules } = await planApply(
    { ...job, paths: undefined, threeWay: false },
    baseCommit,
    commit,
  );
  return [...writes, ...refusals, ...submodules].every(({ path }) => isChosen(paths, path));
}

/** Two at once would each merge with files that the other is about to replace. */
export function oneAtATime<T>(
  clone: Clone,
  { signal }: ApplyOptions,
  steps: (scratch: string) => Promise<T>,
): Promise<T> {
  const request = { runId: randomId(), purpose: 'coppice apply', signal };
  return withShortLock(join(clone.store, 'locks', 'apply'), request, async () => {
    const scratch = join(clone.store, 'apply');
    deleteTree(scratch);
    mkdirSync(scratch);
    return steps(scratch).finally(() => deleteTree(scratch));
  });
}

function describeSubmodule({ path, mode, oid, oldMode }: TreeChange): string {
  const name = printable(shellWord(path));
  if (mode !== GITLINK_MODE)
    return `The run removed the submodule ${name}, which is left as it is: \`git rm ${name}\`.`;
  const [did, first] = oldMode === GITLINK_MODE ? ['moved', ''] : ['added', 'add it with `git submodule add`, then '];
  return `The run ${did} the submodule ${name}, which is left as it is: ${first}\`git -C ${name} checkout ${oid}\`.`;
}

/** Keeps the files as they were under a ref while `write` runs, so that a kill halfway loses nothing. */
async function withBackup({ clone, branch }: ApplyJob, plan: ApplyPlan, write: () => void): Promise<void> {
  const commit = (tree: string, parents: string[], when: string): Promise<string> =>
    writeCommit(clone.git, { tree, parents, message: `The checkout ${when} applying ${branch}\n` }, SCRATCH_COMMITTER);
  // With the result as its parent, the commit's own change is exactly what undoes the apply.
  const before = await commit(plan.before, [await commit(plan.after, [], 'after')], 'before');
  const ref = await saveCommit(clone.git, branch, 'before-apply', before);
  const forget = (): Promise<void> => updateRefs(clone.git, [{ ref, to: null }], 'applied');
  try {
    write();
  } catch (cause) {
    if (hasCode(cause, 'APPLY_FAILED')) throw await forget().then(() => cause);
    const message = `The apply failed halfway and could not be undone: ${messageOf(cause)}`;
    throw new CoppiceError('APPLY_FAILED', message, { hint: `Mend that and apply again. ${howToUndo(ref)}`, cause });
  }
  await forget();
}
