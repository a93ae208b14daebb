import { CoppiceError, hasCode, messageOf, printable, shellWord, toCoppiceError } from '@coppice/core';
import { locateWorktree, type Run, saveRecord } from '@coppice/store';
import { resumeAfterEnding } from '../recovery/recover.ts';

/** Runs the steps that end a worktree. If they fail while its folder is in place, it is kept and the error says where. */
export async function preservingOnFailure<T>(
  run: Run,
  command: 'finalize' | 'discard',
  steps: () => Promise<T>,
): Promise<T> {
  try {
    return await steps();
  } catch (error) {
    run.lease.assertHeld();
    const cause = toCoppiceError(error);
    if (locateWorktree(run.clone, run.record).kind === 'missing') throw cause;
    await markPreserved(run, cause.reason ?? cause.message);
    const { path: preservedPath, branch } = run.record;
    const name = printable(shellWord(branch));
    const next =
      command === 'finalize'
        ? `\`coppice finalize ${name}\` delivers it; \`coppice discard ${name}\` drops it`
        : `\`coppice discard ${name}\` tries again`;
    throw new CoppiceError(
      hasCode(cause, 'CANCELLED') ? 'CANCELLED' : 'FINALIZE_FAILED',
      `${cause.message} The worktree is kept at ${preservedPath}`,
      {
        hint: `${cause.hint} Then ${next}.`,
        preservedPath,
        branch,
        ...(cause.files && { files: cause.files }),
        ...(cause.reason !== undefined && { reason: cause.reason }),
        cause,
      },
    );
  }
}

export function runAborted(reason: string): CoppiceError {
  return new CoppiceError('FINALIZE_FAILED', `The run was aborted (${printable(reason)}), so nothing was committed.`, {
    hint: 'Look at what it did.',
    reason,
  });
}

async function markPreserved(run: Run, reason: string): Promise<void> {
  try {
    saveRecord(run, { state: 'preserved', reason, usedAt: new Date().toISOString() });
    await resumeAfterEnding(run);
  } catch (error) {
    // On a full disk even this fails. The worktree then shows as abandoned, and is as safe.
    run.clone.context.logger.warn({ error: messageOf(error) }, 'could not mark the worktree as preserved');
  }
}
