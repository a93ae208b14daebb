import { CoppiceError, hasCode, listNames, messageOf, printable, shellWord } from '@coppice/core';
import { listRefs, SCRATCH_COMMITTER, updateRefs, writeCommit } from '@coppice/git';
import { saveCommit, savedRef } from '@coppice/store';
import type { ApplyJob, ApplyPlan, Refusal } from './plan.ts';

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
export async function withBackup({ clone, branch }: ApplyJob, plan: ApplyPlan, write: () => void): Promise<void> {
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

export async function explainRefusal({ clone, branch }: ApplyJob, { refusals }: ApplyPlan): Promise<CoppiceError> {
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
  return new CoppiceError('APPLY_CONFLICT', `${causes.join(' ')} Nothing was changed.`, {
    hint: hints.join(' '),
    branch,
    files: pathsOf(refusals),
  });
}

function howToUndo(ref: string): string {
  return `\`git show --stat ${ref}\` lists its files, and \`git restore --source ${ref} -- <file>\` puts one back.`;
}
