import type { LandedBranch, SkippedBranch } from '@coppice/provider';
import { proxyActivities } from '@temporalio/workflow';
import type { LandRequest, SharedActivities } from '../common/protocol.ts';
import type { FleetOptions } from '../common/types.ts';
import { checkCommand, checkFleet, checkText, demand } from './checks.ts';
import { onAnyWorker, unwrap } from './policy.ts';

export interface BranchesToLand extends FleetOptions, LandRequest {
  remote: string;
  branches: string[];
}

export interface LandedBranches {
  landed: Omit<LandedBranch, 'removed'>[];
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
  const all: LandedBranches = { landed: [], skipped: [], warnings: [] };
  // With an activity for each branch, a retry repeats only the one that was under way.
  for (const branch of new Set(branches)) {
    const later = branch === branches[0] ? branches.slice(1) : undefined;
    const one = await coppiceLand({ remote, branch, later, onto, squash, check, checkTimeout }).catch(
      (error: unknown) => Promise.reject(unwrap(error)),
    );
    all.landed.push(...one.landed.map(({ removed: _inWorkersClone, ...landed }) => landed));
    all.skipped.push(...one.skipped);
    all.warnings.push(...one.warnings);
  }
  return all;
}
