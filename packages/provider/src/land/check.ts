// The check is a run of its own, at the commit that would land and with no replay. Nothing in its worktree is work.
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  hasCode,
  ignoreCodes,
  LONGEST_TIMER_MS,
  parseDuration,
  printable,
  randomId,
  toCoppiceError,
  writeRecord,
} from '@coppice/core';
import { branchRef, readRef, updateRefs } from '@coppice/git';
import type { LeaseRequest } from '@coppice/lease';
import { describeCommand, runScript } from '@coppice/runtime';
import {
  type Clone,
  checkStashes,
  holdBranch,
  isUntrusted,
  type Progress,
  type Run,
  reportStep,
  STORED,
  storedFile,
  trashFolder,
  untrustedMarks,
  worktreeRecords,
} from '@coppice/store';
import { createWorktree, type Started } from '../create/create.ts';
import { type Equipment, runFolder } from '../equipment/equipment.ts';
import { leaveSandboxGit } from '../equipment/sandbox-git.ts';
import { stopRun } from '../equipment/stop.ts';
import { withHold } from '../equipment/with-hold.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { saveNestedWorktrees } from '../removal/nested-worktrees.ts';
import { removeWorktree } from '../removal/remove.ts';
import type { LandJob, Obstacle } from './job.ts';

/** Marks the records of a check's run. */
export const CHECK_CLIENT = 'coppice land';
const LAST_LINES = 20;

interface Check {
  commit: string;
  branches: readonly string[];
  log: string;
  /** Also ends it at its time limit. */
  signal: AbortSignal;
  onLine(line: string): void;
}

/** Returns undefined if the check passes. The log of one that fails is in the job's scratch folder. */
export async function runCheck(
  job: LandJob,
  commit: string,
  branches: readonly string[],
): Promise<Obstacle | undefined> {
  const { options, checkTimeout } = job;
  const log = join(job.scratch, `check-${++job.result.checks}.log`);
  const output: string[] = [];
  const onLine = (line: string): void => {
    if (output.push(line) > LAST_LINES) output.shift();
    options.onProgress?.({ step: 'output', message: line });
  };
  writeFileSync(log, '');

  const limit = new AbortController();
  const limitMs = Math.min(parseDuration(checkTimeout, 'checkTimeout'), LONGEST_TIMER_MS);
  const timer = limitMs > 0 ? setTimeout(() => limit.abort(), limitMs) : undefined;
  const signal = AbortSignal.any([limit.signal, ...(options.signal ? [options.signal] : [])]);
  const message = await findFailure(job, { commit, branches, log, signal, onLine })
    .catch((error: unknown) => {
      if (!hasCode(error, 'CANCELLED') || !limit.signal.aborted || options.signal?.aborted) throw error;
      return `The check was ended at its time limit of ${limitMs / 1000}s. --check-timeout sets that.`;
    })
    .finally(() => clearTimeout(timer));
  return message === undefined ? undefined : { reason: 'check-failed', message, log, output };
}

/** Says why the check failed, if it did. */
async function findFailure(
  job: LandJob,
  { commit, branches, log, signal, onLine }: Check,
): Promise<string | undefined> {
  const { clone, options } = job;
  const onProgress = (progress: Progress): void => {
    if (progress.step === 'output') {
      onLine(progress.message);
      appendFileSync(log, `${progress.message}\n`);
    } else if (['wait', 'install', 'setup'].includes(progress.step)) options.onProgress?.(progress);
  };
  const place = { repo: job.checkSource, branch: `coppice/check-${randomId()}`, from: commit, replay: false };
  const asked = { ...place, command: `check of ${branches.join(' ')}`, signal, onProgress };
  const untrusted = branches.some((branch) => isUntrusted(clone, branch));
  let started: Started;
  try {
    started = await createWorktree(clone.context, asked, { client: CHECK_CLIENT, untrusted });
  } catch (error) {
    if (!hasCode(error, 'SETUP_FAILED', 'SUBMODULE_FAILED')) throw error;
    return `The check could not be set up. ${toCoppiceError(error).message}`;
  }
  const { run, equipment } = started;
  return withHold(run, async () => {
    try {
      for (const command of job.check) {
        const own = join(runFolder(equipment.given), `check-${randomId()}.log`);
        const shown = printable(typeof command === 'string' ? command.trim() : describeCommand(command));
        reportStep(options, 'check', `Running \`${shown}\`, with its output in ${printable(own)}`);
        const script = { command, cwd: run.record.path, env: equipment.env, signal, log: own, onLine };
        const status = await runScript(equipment.runner, script).finally(() =>
          // A check may delete its own log.
          ignoreCodes(['ENOENT'], () => appendFileSync(log, readFileSync(own))),
        );
        if (status !== 0) return `The check \`${shown}\` exited with status ${status}.`;
      }
      return undefined;
    } finally {
      await removeCheckRun(run, equipment);
    }
  });
}

/** Moves a failed check's output to the trash, which keeps it for a week. Returns its path there. */
export function keepLog({ context, commonDir }: Clone, branch: string, log: string): string {
  const entry = join(trashFolder(context.home), `check-${randomId()}`);
  const kept = join(entry, 'files', 'check.log');
  mkdirSync(join(entry, 'files'), { recursive: true, mode: 0o700 });
  const about = { createdAt: new Date().toISOString(), commonDir, branch, files: ['check.log'] };
  writeRecord(storedFile(STORED.trash, entry), STORED.trash, about);
  copyFileSync(log, kept);
  return kept;
}

/** Only for the holder of the landing's turn. A check can outlive the landing that was killed, and is then ended. */
export async function clearCheckRuns(clone: Clone): Promise<void> {
  for (const { branch, runId, client } of worktreeRecords.list(clone).records) {
    if (client !== CHECK_CLIENT) continue;
    const request = {
      runId: randomId(),
      command: CHECK_CLIENT,
      mayReplace: ({ holder }) => holder.runId === runId,
    } satisfies LeaseRequest;
    await withHold(await holdBranch(clone, branch, request), async (hold) => {
      const worktree = await recoverWorktree(hold);
      if (worktree) await removeCheckRun(worktree.run, undefined);
    });
  }
}

async function removeCheckRun(run: Run, equipment: Equipment | undefined): Promise<void> {
  const { clone, branch } = run;
  const { initialCommit, stashes } = run.record;
  await stopRun(run, equipment, {});
  await leaveSandboxGit(run);
  const ref = branchRef(branch);
  if ((await readRef(clone.git, ref)) !== initialCommit)
    await updateRefs(clone.git, [{ ref, to: initialCommit }], 'check');
  if (stashes.length > 0) await checkStashes(run);
  const checkFilesAgain = async () => ({ toTrash: [], fileCount: Number.POSITIVE_INFINITY });
  const proof = { kind: 'captured' as const, otherRefs: [], nested: await saveNestedWorktrees(run), checkFilesAgain };
  await removeWorktree(run, proof, { dropBranchAt: initialCommit });
  untrustedMarks.remove(clone, branch);
}
