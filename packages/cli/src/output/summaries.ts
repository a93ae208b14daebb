import { count, formatBytes, listNames, shellWord } from '@coppice/core';
import type { ChangedFile, DiffStat, Outcome, Released, SpareInfo, Worktree } from '@coppice/provider';
import { type DeliveryFlags, describeBaseline } from '../options/delivery.ts';
import { note, printWarnings } from '../terminal/print.ts';
import type { Line } from '../terminal/style.ts';
import { shortPath } from '../terminal/table.ts';
import { printRunReport } from './run-report.ts';

const MOST_FILES = 8;
const LETTERS = {
  added: { text: 'A', style: 'green' },
  modified: { text: 'M', style: 'yellow' },
  deleted: { text: 'D', style: 'red' },
} as const;

export function printStart(
  { runId, branch, path, adopted, replayed, untrackedCount, warnings }: Worktree,
  flags: DeliveryFlags = {},
): void {
  note(`run ${runId} ${adopted ? 'adopted' : 'is on'} ${branch} in ${shortPath(path)}`);
  if (replayed.length > 0) {
    note(
      `your uncommitted work came along as a baseline commit: ${count(replayed.length, 'file')}, ${untrackedCount} of them untracked`,
      [
        listNames(
          replayed.map((file) => file.path),
          MOST_FILES,
        ),
        describeBaseline(flags),
      ],
    );
  }
  printWarnings(warnings);
}

export function printOutcome(
  { branch, baseline, files, warnings, ...report }: Outcome,
  stat: DiffStat | undefined,
): void {
  printWarnings(warnings);
  printRunReport(report);
  if (branch === null || files.length === 0) {
    note(
      branch === null
        ? 'the run changed nothing, so it leaves no branch'
        : `${branch} is kept, with no changes from this run`,
    );
    return;
  }
  const name = shellWord(branch);
  note(
    `delivered ${branch}: ${count(stat?.files ?? files.length, 'file')} changed${stat ? ` (+${stat.insertions} -${stat.deletions})` : ''}`,
    [
      ...listChanges(files),
      `Review it:  coppice diff ${name}`,
      `Take it:    coppice apply ${name}${baseline ? '' : `, or git merge ${name}`}`,
    ],
  );
}

export function listChanges(files: readonly ChangedFile[]): Line[] {
  return [
    ...files.slice(0, MOST_FILES).map(({ status, path }) => [LETTERS[status], ` ${path}`]),
    ...(files.length > MOST_FILES ? [`and ${files.length - MOST_FILES} more`] : []),
  ];
}

/** `isAwaited` is for a worktree that its engine will go on in, and has said how. */
export function printReleased({ branch, path, warnings, ...report }: Released, isAwaited = false): void {
  printWarnings(warnings);
  printRunReport(report);
  const name = shellWord(branch);
  const ways = isAwaited
    ? [`To give that run up and deliver its work so far: coppice finalize ${name}`]
    : [`Go on:      coppice run --branch ${name} -- <command>`, `Deliver it: coppice finalize ${name}`];
  note(`kept ${branch} in ${shortPath(path)}`, ways);
}

export function describeSpares(spares: readonly SpareInfo[]): string {
  const pending = spares.filter(({ ready }) => !ready).length;
  const size = formatBytes(spares.reduce((sum, { bytes }) => sum + bytes, 0));
  return `${count(spares.length, 'spare')} in the pool${pending > 0 ? ` (${pending} being scrubbed)` : ''}, taking ${size}.`;
}
