// The tables of `list`.
import { count, formatAge, printable } from '@coppice/core';
import type { DeliveredBranch, PublishedRun, WorktreeInfo } from '@coppice/provider';
import { shortPath } from '../terminal/print.ts';
import type { Line, Span, Style } from '../terminal/style.ts';
import { formatTable } from '../terminal/table.ts';
import { clipMiddle, screenWidth, wrap } from '../terminal/width.ts';
import { describePublished } from './summaries.ts';

const DELIVERED_HEADER = ['BRANCH', 'EXIT', 'AGE', 'CHANGE', 'STATE', 'COMMAND'];
const WORKTREE_HEADER = ['BRANCH', 'STATE', 'HOLDER', 'AGE', 'CHANGES', 'AHEAD', 'PANE', 'PATH'];
const STYLES: Record<string, Style> = { held: 'green', abandoned: 'yellow', preserved: 'yellow', missing: 'red' };

export function describeWorktrees(worktrees: readonly WorktreeInfo[]): Line[] {
  if (worktrees.length === 0) return ['No worktrees. Start one with `coppice run -- <command>`.'];
  const reasons = worktrees.flatMap(({ branch, path, reason }) =>
    reason ? wrap(printable(`${branch ?? path}: ${reason}`), screenWidth()) : [],
  );
  const sandboxes = worktrees.flatMap(({ branch, sandboxed, published }) =>
    sandboxed
      ? wrap(printable([`${branch}: sandboxed`, ...published.map(describePublished)].join(', ')), screenWidth())
      : [],
  );
  const remarks = [...sandboxes, ...reasons];
  const hasPanes = worktrees.some(({ pane }) => pane);
  const rows = [WORKTREE_HEADER, ...worktrees.map(worktreeRow)].map((row) =>
    hasPanes ? row : row.toSpliced(WORKTREE_HEADER.indexOf('PANE'), 1),
  );
  return [...formatTable(rows), ...(remarks.length > 0 ? ['', ...remarks] : [])];
}

function worktreeRow({ branch, state, holder, usedAt, uncommitted, ahead, path, pane }: WorktreeInfo): Span[] {
  const since = holder?.since ?? usedAt;
  return [
    branch ?? '(detached)',
    { text: state, style: STYLES[state] },
    holder ? `${holder.runId}${holder.pid === null ? '' : ` (${holder.pid})`}` : '-',
    since ? formatAge(since) : '-',
    String(uncommitted ?? '-'),
    String(ahead ?? '-'),
    pane ?? '-',
    shortPath(path),
  ];
}

/** `byClone` gives each clone a table of its own. */
export function describeDelivered(delivered: readonly DeliveredBranch[], byClone = false): Line[] {
  if (delivered.length === 0) return ['No delivered branches. `coppice list` shows the runs that have a worktree.'];
  return [...new Set(delivered.map(({ repo }) => repo))].flatMap((clone, at) => [
    ...(at > 0 ? [''] : []),
    ...(byClone ? [clipMiddle(shortPath(clone), screenWidth())] : []),
    ...formatTable([DELIVERED_HEADER, ...delivered.filter(({ repo }) => repo === clone).map(deliveredRow)], {
      clipLast: true,
    }),
  ]);
}

function deliveredRow({ branch, exitCode, deliveredAt, change, applied, merged, command }: DeliveredBranch): Span[] {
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

export function describePublishedRuns(runs: readonly PublishedRun[]): Line[] {
  if (runs.length === 0) return ['No published runs.'];
  const rows = runs.map(({ branch, runId, heldHere, createdAt, label }) => [
    branch,
    runId,
    heldHere ? 'here' : 'elsewhere',
    formatAge(createdAt),
    label ?? '-',
  ]);
  return formatTable([['BRANCH', 'RUN', 'HELD', 'AGE', 'LABEL'], ...rows], { clipLast: true });
}
