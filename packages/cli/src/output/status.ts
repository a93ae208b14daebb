// The table of `status`, with its conflicts and the commands to type next.
import { formatAge, listNames, printable, shellWord } from '@coppice/core';
import type { RunState, RunStatus } from '@coppice/provider';
import { type Line, type Span, type Style, textOf } from '../terminal/style.ts';
import { formatTable } from '../terminal/table.ts';
import { clipEnd, screenWidth, widthOf, wrap } from '../terminal/width.ts';

interface Column {
  header: string;
  /** Undefined is shown as a dash. */
  cell(run: RunStatus): Span | undefined;
  /** Left out if no run has anything in it. */
  isOptional?: boolean;
}

const GAP = 2;
const MOST_CONFLICTS = 12;
const MOST_FILES = 4;
const MOST_BRANCHES = 16;
const MOST_STEPS = 4;
/** The columns that give way on a narrow screen, in this order, so that the others stay readable. */
const DISPENSABLE = ['PORTS', 'AGE', 'TASK', 'FILES', 'BEHIND'];
/** The table clips a longer name before a column gives way. */
const SHORTEST_CLIPPED = 20;

const STYLES: Partial<Record<RunState, Style>> = {
  held: 'green',
  abandoned: 'yellow',
  preserved: 'yellow',
  missing: 'red',
  merged: 'dim',
};

const COLUMNS: Column[] = [
  { header: 'BRANCH', cell: ({ branch }) => branch },
  { header: 'STATE', cell: ({ state }) => ({ text: state, style: STYLES[state] }) },
  { header: 'EXIT', cell: ({ exitCode }) => (exitCode ? red(exitCode) : undefined), isOptional: true },
  { header: 'TASK', cell: ({ task, branch }) => (task === branch ? undefined : task), isOptional: true },
  { header: 'AGE', cell: ({ since }) => formatAge(since) },
  { header: 'PORTS', cell: describePorts, isOptional: true },
  { header: 'FILES', cell: ({ files }) => String(files.length) },
  { header: 'BEHIND', cell: ({ behind }) => behind?.toString() },
  { header: 'CONFLICTS', cell: ({ conflicts }) => (conflicts.length > 0 ? red(conflicts.length) : undefined) },
  { header: 'COMMAND', cell: ({ command }) => command },
];

export function describeStatus(runs: readonly RunStatus[], task?: string): Line[] {
  if (runs.length === 0) {
    return [
      task === undefined ? 'No runs. Start one with `coppice run -- <command>`.' : `No run has the task "${task}".`,
    ];
  }
  const columns = chooseColumns(runs);
  const rows = runs.map((run) => columns.map(({ cell }) => cell(run) ?? '-'));
  return [
    ...formatTable([columns.map(({ header }) => header), ...rows], { clipLast: true }),
    ...section('Last output', describeOutput(runs)),
    ...section('Conflicts', describeConflicts(runs)),
    ...section('Next', describeNext(runs)),
  ];
}

function chooseColumns(runs: readonly RunStatus[]): Column[] {
  const measure = ({ header, cell }: Column): number => {
    const widest = runs.reduce(
      (most, run) => Math.max(most, widthOf(printable(textOf(cell(run) ?? '')))),
      header.length,
    );
    return Math.min(widest, SHORTEST_CLIPPED) + GAP;
  };
  let columns = COLUMNS.filter(({ cell, isOptional }) => !isOptional || runs.some(cell));
  for (const name of DISPENSABLE) {
    // The last column can go below its row.
    const needed = columns.slice(0, -1).reduce((sum, column) => sum + measure(column), -GAP);
    if (needed > screenWidth()) columns = columns.filter(({ header }) => header !== name);
  }
  return columns;
}

function describePorts({ ports }: RunStatus): string | undefined {
  return ports ? `${ports.base}${ports.count > 1 ? `+${ports.count - 1}` : ''}` : undefined;
}

function describeOutput(runs: readonly RunStatus[]): string[] {
  return runs.flatMap(({ branch, lastLine }) =>
    lastLine === null ? [] : clipEnd(printable(`${branch}: ${lastLine}`), screenWidth() - 2),
  );
}

/** Each pair is named once. */
function describeConflicts(runs: readonly RunStatus[]): string[] {
  const earlier = new Set<string>();
  const withTargets: string[] = [];
  const withRuns: string[] = [];
  for (const { branch, target, conflicts, needsBaseline } of runs) {
    for (const { with: other, files } of conflicts) {
      const rest = other === target ? files.filter((path) => !needsBaseline.includes(path)) : files;
      if (rest.length === 0 || (other !== target && earlier.has(other))) continue;
      (other === target ? withTargets : withRuns).push(`${branch} with ${other}: ${listNames(rest, MOST_FILES)}`);
    }
    if (needsBaseline.length > 0)
      withTargets.push(`${branch} builds on work that you have not committed: ${listNames(needsBaseline, MOST_FILES)}`);
    earlier.add(branch);
  }
  const all = [...withTargets, ...withRuns];
  const more = all.length > MOST_CONFLICTS ? [`and ${all.length - MOST_CONFLICTS} more; --json has them all`] : [];
  return [...all.slice(0, MOST_CONFLICTS), ...more].flatMap((line) =>
    wrap(printable(line), screenWidth() - 4).map((part, at) => (at > 0 ? `  ${part}` : part)),
  );
}

/** Commands are never wrapped, so that they can be pasted. */
function describeNext(runs: readonly RunStatus[]): string[] {
  const ready = new Set<string>();
  const steps: string[] = [];
  for (const { branch, state, target, files, conflicts, needsBaseline, exitCode, fenced } of runs) {
    const name = shellWord(branch);
    if (state === 'held' || state === 'merged' || state === 'applied' || state === 'missing') continue;
    if (files.length === 0) continue;
    if (fenced) steps.push(`coppice diff ${name}  # it was taken over or ended elsewhere`);
    else if (exitCode) steps.push(`coppice diff ${name}  # its command failed`);
    else if (needsBaseline.length > 0) steps.push(`coppice land ${name}  # once you have committed that work`);
    else if (conflicts.some((one) => one.with === target)) steps.push(`coppice sync ${name} --resolve`);
    else if (state !== 'delivered') steps.push(`coppice finalize ${name}`);
    else if (conflicts.some((one) => ready.has(one.with)))
      steps.push(`coppice sync ${name} --resolve  # after the landing`);
    else ready.add(branch);
  }
  const isTidy = !runs.some(({ state }) => state === 'merged' || state === 'missing');
  return [
    ...(ready.size > 0 ? [`coppice land ${[...ready].slice(0, MOST_BRANCHES).map(shellWord).join(' ')}`] : []),
    ...steps.slice(0, MOST_STEPS),
    ...(isTidy ? [] : ['coppice prune --merged']),
  ];
}

function section(title: string, lines: readonly string[]): Line[] {
  return lines.length === 0 ? [] : ['', [{ text: `${title}:`, style: 'bold' }], ...lines.map((line) => `  ${line}`)];
}

function red(amount: number): Span {
  return { text: String(amount), style: 'red' };
}
