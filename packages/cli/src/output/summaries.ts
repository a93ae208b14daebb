import { count, formatBytes, listNames, messageOf, shellWord } from '@coppice/core';
import { describeEndedProcesses } from '@coppice/processes';
import type {
  ChangedFile,
  Outcome,
  PublishedPort,
  Released,
  RunReport,
  SpareInfo,
  Stopped,
  Worktree,
} from '@coppice/provider';
import type { Invocation } from '../invocation/invocation.ts';
import { type DeliveryFlags, describeBaseline } from '../options/delivery.ts';
import { note, printWarnings, shortPath } from '../terminal/print.ts';
import type { Line } from '../terminal/style.ts';

const MOST_FILES = 8;
const LETTERS = {
  added: { text: 'A', style: 'green' },
  modified: { text: 'M', style: 'yellow' },
  deleted: { text: 'D', style: 'red' },
} as const;

export function printStart(worktree: Worktree, flags: DeliveryFlags & { fork?: string } = {}): void {
  const { runId, branch, path, adopted, replayed, untrackedCount, warnings } = worktree;
  note(`run ${runId} ${adopted ? 'adopted' : 'is on'} ${branch} in ${shortPath(path)}${describeSandbox(worktree)}`);
  if (flags.fork !== undefined && !adopted) note(`it is a fork of ${flags.fork}, whose work so far counts as its own`);
  if (worktree.takenOver) {
    const { remote, number, label } = worktree.takenOver;
    note(`it was taken over from ${remote}, at checkpoint ${number}${label === null ? '' : ` (${label})`}`);
  }
  if (replayed.length > 0) {
    const paths = replayed.map((file) => file.path);
    const amount = `${count(paths.length, 'file')}, ${untrackedCount} of them untracked`;
    const details = [listNames(paths, MOST_FILES), describeBaseline(flags)];
    note(`your uncommitted work came along as a baseline commit: ${amount}`, details);
  }
  if (worktree.installed === 'cached') note('dependencies came from the install cache');
  printWarnings(warnings);
}

function describeSandbox({ sandboxed, published }: Worktree): string {
  return sandboxed ? [', sandboxed', ...published.map(describePublished)].join(', ') : '';
}

export function describePublished({ port, hostPort }: PublishedPort): string {
  return `port ${port} at 127.0.0.1:${hostPort}`;
}

export async function printOutcome({ provider, repo, logger }: Invocation, outcome: Outcome): Promise<void> {
  const { branch, baseline, files, baseCommit, commit, pushedTo } = outcome;
  printWarnings(outcome.warnings);
  printRunReport(outcome);
  const where = outcome.sourceChanges.length + outcome.sharedChanges.length > 0 ? ' in its worktree' : '';
  if (branch === null) note(`the run changed nothing${where}, so it leaves no branch`);
  else if (files.length === 0) note(`${branch} is kept, with no changes from this run`);
  else {
    // The work is delivered by now, so a summary without line counts is no reason to fail.
    const stat = await provider
      .diffStat(baseCommit, commit, { repo })
      .catch((error: unknown) => logger.warn({ error: messageOf(error) }, 'could not count the changed lines'));
    const lines = stat ? ` (+${stat.insertions} -${stat.deletions})` : '';
    const name = shellWord(branch);
    note(`delivered ${branch}: ${count(stat?.files ?? files.length, 'file')} changed${lines}`, [
      ...listChanges(files),
      `Review it:  coppice diff ${name}`,
      `Land it:    coppice land ${name}`,
      `Take it:    coppice apply ${name}${baseline ? '' : `, or git merge ${name}`}`,
    ]);
  }
  if (pushedTo) note(`pushed ${branch} to ${pushedTo}`);
}

/** Blocked calls are among the warnings already. */
export function printRunReport({ endedProcesses, overlappingRuns = [], sourceChanges = [] }: Partial<RunReport>): void {
  if (sourceChanges.length > 0)
    note(
      `meanwhile, ${count(sourceChanges.length, 'file')} changed in your checkout: ${listNames(
        sourceChanges.map(({ path }) => path),
        MOST_FILES,
      )}`,
    );
  for (const sentence of describeEndedProcesses(endedProcesses)) note(sentence);
  // The first thing to suspect when a run fails that passes alone.
  const others = overlappingRuns.map(({ runId, branch }) => `${runId} on ${branch}`);
  if (others.length > 0) note(`other runs were live during this one: ${listNames(others)}`);
}

export function listChanges(files: readonly ChangedFile[]): Line[] {
  return [
    ...files.slice(0, MOST_FILES).map(({ status, path }) => [LETTERS[status], ` ${path}`]),
    ...(files.length > MOST_FILES ? [`and ${files.length - MOST_FILES} more`] : []),
  ];
}

/** `willResume` is set if the program will continue in the worktree, and has already said how. */
export function printReleased({ branch, path, warnings, ...report }: Released, willResume = false): void {
  printWarnings(warnings);
  printRunReport(report);
  const name = shellWord(branch);
  const ways = willResume
    ? [`To give that run up and deliver its work so far: coppice finalize ${name}`]
    : [`Go on:      coppice run --branch ${name} -- <command>`, `Deliver it: coppice finalize ${name}`];
  note(`kept ${branch} in ${shortPath(path)}`, ways);
}

export async function printStopped(invocation: Invocation, { outcome, released }: Stopped): Promise<void> {
  if (outcome) await printOutcome(invocation, outcome);
  if (released) printReleased(released);
}

export function describeSpares(spares: readonly SpareInfo[]): string {
  const pending = spares.filter(({ ready }) => !ready).length;
  const size = formatBytes(spares.reduce((sum, { bytes }) => sum + bytes, 0));
  return `${count(spares.length, 'spare')} in the pool${pending > 0 ? ` (${pending} being scrubbed)` : ''}, taking ${size}.`;
}
