import { type OnFailure, printable } from '@coppice/core';
import { readRegistration, setLockReason } from '@coppice/git';
import {
  type CreateRequest,
  lockRegistration,
  type PresentWorktree,
  saveRecord,
  untrustedMarks,
  warnOfIgnoredSettings,
} from '@coppice/store';
import { warnOfUnusedStart } from './plan.ts';
import { describeLatestRun } from './register.ts';

/** Continues a worktree with its files and its base as they are. */
export function adoptWorktree(request: CreateRequest, { run, gitDir }: PresentWorktree, onFailure: OnFailure): void {
  const { runId, config, options } = request;
  const before = run.record;
  const { lockReason } = readRegistration(gitDir);
  onFailure(() => {
    saveRecord(run, {
      starting: undefined,
      metadata: undefined,
      mayPushBaseline: undefined,
      checkpointPush: undefined,
      ...before,
    });
    setLockReason(gitDir, lockReason);
  });
  saveRecord(run, {
    ...describeLatestRun(request),
    starting: true,
    untrusted: before.untrusted || options.pr !== undefined,
    sidecarPatterns: [...new Set([...before.sidecarPatterns, ...config.sidecars])],
    cachePatterns: config.caches,
  });
  lockRegistration(gitDir, runId);
  if (before.identity && options.identity === undefined) {
    const { name, email } = before.identity;
    run.warnings.push(
      `The last run here committed as ${printable(`${name} <${email}>`)}, and this one does not. Give identity to each run.`,
    );
  }
  if (run.record.untrusted) untrustedMarks.write(run.clone, { branch: run.branch });
  warnOfIgnoredSettings(request, run);
  warnOfUnusedStart(request, run, 'worktree');
}
