import type { LandedBranch, SkippedBranch } from '@coppice/provider';
import { ApplicationFailure, proxyActivities, TimeoutFailure } from '@temporalio/workflow';
import { type LandRequest, type SharedActivities, WORKER_LOST } from '../common/protocol.ts';
import type { FleetOptions } from '../common/types.ts';
import { checkCommand, checkFleet, checkText, demand } from './checks.ts';
import { describeUnknownOptions } from './option-warnings.ts';
import { withLatestReports } from './payloads.ts';
import { failure, onAnyWorker, unwrap } from './policy.ts';

export interface BranchesToLand extends FleetOptions, LandRequest {
  remote: string;
  branches: string[];
}

export interface LandedBranches {
  landed: Pick<LandedBranch, 'branch' | 'commit' | 'onto' | 'commits'>[];
  skipped: SkippedBranch[];
  warnings: string[];
}

/** Lands the remote's branches on its branch `onto`, in order. It is a workflow, and can be called from one. */
export async function landBranches(options: BranchesToLand): Promise<LandedBranches> {
  for (const name of ['remote', 'onto'] as const) checkText(name, options?.[name]);
  const { remote, branches, onto, squash, check, checkTimeout } = options;
  demand(Array.isArray(branches), 'branches must be a list of names.', 'Give them in the order in which to land.');
  for (const branch of branches) checkText('A branch', branch);
  demand(!branches.includes(onto), `${JSON.stringify(onto)} cannot land on itself.`, 'Take it out of branches.');
  demand(!check || Array.isArray(check), 'check must be a list of commands.', "Give one such as [['npm', 'test']].");
  for (const command of check || []) checkCommand(command);
  checkFleet(options);

  const { coppiceLand } = proxyActivities<SharedActivities>(onAnyWorker(options));
  const warnings = [
    ...describeUnknownOptions('landBranches()', options),
    ...describeUnknownOptions('remoteRetry', options.remoteRetry),
  ];
  const all: LandedBranches = { landed: [], skipped: [], warnings };
  // With an activity for each branch, a retry repeats only the one that was under way.
  for (const branch of new Set(branches)) {
    const later = branch === branches[0] ? branches.slice(1) : undefined;
    const one = await coppiceLand({ remote, branch, later, onto, squash, check, checkTimeout }).catch(
      (error: unknown) => Promise.reject(withProgress(unwrap(error), all)),
    );
    all.landed.push(...one.landed.map(({ commit, onto, commits }) => ({ branch, commit, onto, commits })));
    all.skipped = withLatestReports([...all.skipped, ...one.skipped]);
    all.warnings.push(...one.warnings);
  }
  return all;
}

/** What has landed stays landed, so the failure says so. A cancellation must stay as it is. */
function withProgress(error: unknown, progress: LandedBranches): unknown {
  const cause =
    error instanceof TimeoutFailure
      ? failure(WORKER_LOST, 'The landing lost its worker.', 'Start it again, or raise heartbeatTimeout.', error)
      : error;
  if (!(cause instanceof ApplicationFailure)) return cause;
  const fields = cause.details?.[0] as { warnings?: string[] } | undefined;
  const details = [{ ...fields, ...progress, warnings: [...progress.warnings, ...(fields?.warnings ?? [])] }];
  const names = progress.landed.map(({ branch }) => JSON.stringify(branch)).join(', ');
  const message = names ? `${cause.message} These have landed: ${names}.` : cause.message;
  return new ApplicationFailure(message, cause.type, cause.nonRetryable, details, cause);
}
