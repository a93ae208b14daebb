import { count, formatAge } from '@coppice/core';
import type { DeliveredBranch } from '@coppice/provider';
import type { Report } from '../invocation/invocation.ts';
import { printLines } from '../terminal/print.ts';
import type { Line, Span } from '../terminal/style.ts';
import { formatTable, shortPath } from '../terminal/table.ts';
import { clipMiddle, screenWidth } from '../terminal/width.ts';

const HEADER = ['BRANCH', 'EXIT', 'AGE', 'CHANGE', 'STATE', 'COMMAND'];

/** `byClone` gives each clone a table of its own. */
export function reportDelivered(delivered: DeliveredBranch[], byClone = false): Report {
  return { document: { delivered }, print: () => printLines(describe(delivered, byClone)) };
}

function describe(delivered: readonly DeliveredBranch[], byClone: boolean): Line[] {
  if (delivered.length === 0) return ['No delivered branches. `coppice list` shows the runs that have a worktree.'];
  return [...new Set(delivered.map(({ repo }) => repo))].flatMap((clone, at) => [
    ...(at > 0 ? [''] : []),
    ...(byClone ? [clipMiddle(shortPath(clone), screenWidth())] : []),
    ...formatTable([HEADER, ...delivered.filter(({ repo }) => repo === clone).map(toRow)], { clipLast: true }),
  ]);
}

function toRow({ branch, exitCode, deliveredAt, change, applied, merged, command }: DeliveredBranch): Span[] {
  const state = merged ? 'merged' : applied ? 'applied' : merged === null ? '-' : 'new';
  return [
    branch,
    { text: String(exitCode ?? '-'), style: exitCode ? 'red' : undefined },
    formatAge(deliveredAt),
    change ? `${count(change.files, 'file')} +${change.insertions} -${change.deletions}` : '-',
    { text: state, style: merged || applied ? 'green' : undefined },
    command,
  ];
}
