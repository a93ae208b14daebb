import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findWork } from '@coppice/capture';
import {
  CoppiceError,
  deleteTree,
  hasCode,
  listNames,
  messageOf,
  printable,
  randomId,
  shellWord,
  throwIfAborted,
} from '@coppice/core';
import { GITLINK_MODE, listRefs, SCRATCH_COMMITTER, type TreeChange, updateRefs, writeCommit } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import {
  type Applied,
  type ApplyOptions,
  type Clone,
  type Context,
  openSource,
  rememberApplied,
  reportStep,
  saveCommit,
  savedRef,
} from '@coppice/store';
import type { ApplyJob, ApplyPlan, Refusal } from './plan.ts';
import { planRemainingWork } from './remaining.ts';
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

  return oneAtATime(clone, options, async (scratch) => {
    const job = { clone, git: { ...source.git, signal: options.signal }, top, scratch, branch: work.branch };
    reportStep(options, 'merge', 'Merging the work with your files');
    const plan = await planRemainingWork(job, work);
    if (plan.refusals.length > 0) throw await explainRefusal(job, plan);
    await prepareFiles(job, plan);

    reportStep(options, 'write', 'Writing your files');
    throwIfAborted(options.signal);
    if (plan.writes.length > 0) await withBackup(job, plan, () => writeFiles(job, plan, source.subfolder));
    rememberApplied(clone, work.branch, { commit: work.commit, baseCommit: work.baseCommit, path: top });
    return {
      ...work,
      path: top,
      files: plan.writes.map(({ path, status }) => ({ path, status })),
      submodules: plan.submodules.map(({ path }) => path),
      warnings: [...work.warnings, ...plan.submodules.map(describeSubmodule)],
    };
  });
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

const REFUSALS: Record<Refusal['why'], { what: string; wayOut: (branch: string) => string }> = {
  conflict: {
    what: "The run's work conflicts with yours in",
    wayOut: (branch) =>
      `See its side with \`coppice diff ${branch}\`. Undo your edits at those places and apply again, ` +
      `or commit your work and settle it with \`coppice diff ${branch} | git apply --3way\`.`,
  },
  'in-the-way': { what: "Files of yours stand where the run's must go:", wayOut: () => 'Move them, and apply again.' },
  sparse: {
    what: 'The run changed files that your sparse checkout leaves out:',
    wayOut: () => 'Add their folders with `git sparse-checkout add`, and apply again.',
  },
};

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

async function explainRefusal({ clone, branch }: ApplyJob, { refusals }: ApplyPlan): Promise<CoppiceError> {
  const pathsOf = (some: readonly Refusal[]): string[] => [...new Set(some.map(({ path }) => path))];
  const groups = Object.entries(REFUSALS)
    .map(([kind, words]) => ({ ...words, paths: pathsOf(refusals.filter(({ why }) => why === kind)) }))
    .filter(({ paths }) => paths.length > 0);
  const cutOff = await listRefs(clone.git, [savedRef(branch, 'before-apply', '*')]);
  const hints = [
    ...groups.map(({ wayOut }) => wayOut(printable(shellWord(branch)))),
    ...[...cutOff.keys()].map((ref) => `An earlier apply was cut off. ${howToUndo(ref)}`),
  ];
  const causes = groups.map(({ what, paths }) => `${what} ${listNames(paths)}.`);
  const message = `${causes.join(' ')} Nothing was changed.`;
  return new CoppiceError('APPLY_CONFLICT', message, { hint: hints.join(' '), branch, files: pathsOf(refusals) });
}

function howToUndo(ref: string): string {
  return `\`git show --stat ${ref}\` lists its files, and \`git restore --source ${ref} -- <file>\` puts one back.`;
}
