import { count, listNames, shellWord } from '@coppice/core';
import type { DiffStat, Outcome, Released, Worktree } from '@coppice/provider';
import { note, printWarnings } from './print.ts';
import { shortPath } from './table.ts';

const MOST_FILES = 8;
const LETTERS = { added: 'A', modified: 'M', deleted: 'D' };

export function printStart({ runId, branch, path, adopted, replayed, untrackedCount, warnings }: Worktree): void {
  note(`run ${runId} ${adopted ? 'adopted' : 'is on'} ${branch} in ${shortPath(path)}`);
  if (replayed.length > 0) {
    note(
      `your uncommitted work came along as a baseline commit: ${count(replayed.length, 'file')}, ${untrackedCount} of them untracked`,
      [
        listNames(
          replayed.map((file) => file.path),
          MOST_FILES,
        ),
        'Pushing the branch would publish it; --no-replay leaves it behind.',
      ],
    );
  }
  printWarnings(warnings);
}

export function printOutcome(
  { branch, baseCommit, baseline, files, warnings }: Outcome,
  stat: DiffStat | undefined,
): void {
  printWarnings(warnings);
  if (branch === null || files.length === 0) {
    note(
      branch === null
        ? 'the run changed nothing, so it leaves no branch'
        : `${branch} is kept, with no changes from this run`,
    );
    return;
  }
  const range = shellWord(`${baseCommit.slice(0, 10)}..${branch}`);
  note(
    `delivered ${branch}: ${count(files.length, 'file')} changed${stat ? ` (+${stat.insertions} -${stat.deletions})` : ''}`,
    [
      ...files.slice(0, MOST_FILES).map(({ status, path }) => `${LETTERS[status]} ${path}`),
      ...(files.length > MOST_FILES ? [`and ${files.length - MOST_FILES} more`] : []),
      `Review it:  git diff ${range}`,
      baseline ? `Take it:    git diff --binary ${range} | git apply` : `Take it:    git merge ${shellWord(branch)}`,
    ],
  );
}

export function printReleased({ branch, path, warnings }: Released): void {
  printWarnings(warnings);
  const name = shellWord(branch);
  note(`kept ${branch} in ${shortPath(path)}`, [
    `Go on:      coppice run --branch ${name} -- <command>`,
    `Deliver it: coppice finalize ${name}`,
  ]);
}
