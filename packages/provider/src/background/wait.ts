import { CoppiceError, invalidArgument, printable, shellWord } from '@coppice/core';
import { isHeldBy } from '@coppice/lease';
import { type Context, type EndedRun, leaseSlot, type Waited, type WaitOptions, worktreeRecords } from '@coppice/store';
import { type BackgroundRun, isSuperseded, noBackgroundRun, pause, refresh, requireBackgroundRun } from './runs.ts';

/** Every name is looked up first, so that a mistyped one fails at once. */
export async function waitForRuns(
  context: Context,
  targets: string | readonly string[],
  { repo, signal }: WaitOptions,
): Promise<Waited> {
  const names = [...new Set([targets].flat())];
  if (names.length === 0) throw invalidArgument('No run was named.', 'Give the branch of each run to wait for.');
  const found: BackgroundRun[] = [];
  for (const name of names) {
    const run = await requireBackgroundRun(context, name, { repo });
    const { branch } = run.record;
    if (!refresh(run) && isSuperseded(run))
      throw noBackgroundRun(branch, `The latest run on ${printable(branch)} was not started in the background.`);
    found.push(run);
  }
  const runs: EndedRun[] = [];
  for (const run of found) {
    const { branch, runId } = run.record;
    // A command can outlive the run's process, and then holds the lease in its place.
    while (refresh(run) || (!run.record.ending && isHeldBy(leaseSlot(run.clone, branch), runId))) await pause(signal);
    runs.push({ branch, runId, ...(run.record.ending ?? describeKilled(run)) });
  }
  return { runs, exitCode: runs.find(({ exitCode }) => exitCode !== 0)?.exitCode ?? 0, warnings: [] };
}

function describeKilled({ clone, record: { branch, runId } }: BackgroundRun): Omit<EndedRun, 'branch' | 'runId'> {
  const name = printable(shellWord(branch));
  const hint = worktreeRecords.read(clone, branch)
    ? `Its work is safe, and \`coppice stop ${name}\` delivers it.`
    : `Its worktree has been ended, and \`coppice diff ${name}\` shows any work that was delivered.`;
  const message = `The process of run ${runId} on ${printable(branch)} was killed before it could say how the run ended.`;
  const error = new CoppiceError('RUN_KILLED', message, { hint, branch }).toJSON();
  return { exitCode: 1, outcome: null, released: null, error };
}
