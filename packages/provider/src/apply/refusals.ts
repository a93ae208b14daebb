import { CoppiceError, listNames, printable, shellWord } from '@coppice/core';
import { listRefs } from '@coppice/git';
import { savedRef } from '@coppice/store';
import type { ApplyJob, ApplyPlan, Refusal } from './plan.ts';

const REFUSALS: Record<Refusal['why'], { what: string; wayOut: (branch: string, threeWay?: boolean) => string }> = {
  conflict: {
    what: "The run's work conflicts with yours in",
    wayOut: (branch, threeWay) =>
      threeWay
        ? `Markers cannot show these, as in a binary or deleted file. Undo your side of them, or leave them out with \`coppice apply ${branch} --3way PATH...\`.`
        : `See its side with \`coppice diff ${branch}\`. Undo your edits at those places and apply again, ` +
          `or have markers written with \`coppice apply ${branch} --3way\`.`,
  },
  'in-the-way': { what: "Files of yours stand where the run's must go:", wayOut: () => 'Move them, and apply again.' },
  sparse: {
    what: 'The run changed files that your sparse checkout leaves out:',
    wayOut: () => 'Add their folders with `git sparse-checkout add`, and apply again.',
  },
};

export async function explainRefusal(
  { clone, branch, threeWay }: ApplyJob,
  { refusals }: ApplyPlan,
): Promise<CoppiceError> {
  const pathsOf = (some: readonly Refusal[]): string[] => [...new Set(some.map(({ path }) => path))];
  const groups = Object.entries(REFUSALS)
    .map(([kind, words]) => ({ ...words, paths: pathsOf(refusals.filter(({ why }) => why === kind)) }))
    .filter(({ paths }) => paths.length > 0);
  const cutOff = await listRefs(clone.git, [savedRef(branch, 'before-apply', '*')]);
  const hints = [
    ...groups.map(({ wayOut }) => wayOut(printable(shellWord(branch)), threeWay)),
    ...[...cutOff.keys()].map((ref) => `An earlier apply was cut off. ${howToUndo(ref)}`),
  ];
  const causes = groups.map(({ what, paths }) => `${what} ${listNames(paths)}.`);
  const message = `${causes.join(' ')} Nothing was changed.`;
  return new CoppiceError('APPLY_CONFLICT', message, { hint: hints.join(' '), branch, files: pathsOf(refusals) });
}

export function howToUndo(ref: string): string {
  return `\`git show --stat ${ref}\` lists its files, and \`git restore --source ${ref} -- <file>\` puts one back.`;
}
