// Says what conflicts with what. Either side may be uncommitted work of the user's, which git's own words would not tell.
import { CoppiceError, listNames, printable, shellWord } from '@coppice/core';
import { mergeTrees, plainNames } from '@coppice/git';
import type { SyncOptions } from '@coppice/store';
import type { Stop, SyncJob } from './plan.ts';

export interface Explanation {
  message: string;
  /** Whether today's uncommitted work causes some of it. */
  isWithCheckout: boolean;
  /** Whether the run built on an earlier draft of the user's. */
  isWithDraft: boolean;
}

export async function explainStop({ hold, subject, destination, replay }: SyncJob, stop: Stop): Promise<Explanation> {
  const { git } = hold.clone;
  const conflictsOn = async (base: string, ours: string): Promise<string[]> =>
    (await mergeTrees(git, { base, ours, theirs: stop.commit.commit })).conflicts;
  const old = subject.baseline === subject.baseCommit && subject.baseline;
  const builtOnDraft = old ? await conflictsOn(old, `${old}^`) : [];
  const withoutCheckout = stop.baseline ? await conflictsOn(subject.baseCommit, stop.start) : stop.files;
  const withDraft = stop.files.filter((path) => builtOnDraft.includes(path));
  const others = stop.files.filter((path) => !builtOnDraft.includes(path));
  const withCheckout = others.filter((path) => stop.baseline?.paths.includes(path) && !withoutCheckout.includes(path));
  const withTarget = others.filter((path) => !withCheckout.includes(path));

  const [name, onto] = [printable(hold.branch), printable(destination.name)];
  const what = stop.isUncommitted ? `The uncommitted work of ${name}` : name;
  const draftNow = replay
    ? 'You have changed or dropped that work since'
    : `${onto} does not have that work as it was then`;
  const sentences = [
    withTarget.length > 0 && `${what} conflicts with ${onto} in ${nameFiles(withTarget)}.`,
    withCheckout.length > 0 &&
      `${what} conflicts with the uncommitted work in your checkout, in ${nameFiles(withCheckout)}.`,
    withDraft.length > 0 &&
      `${what} builds on work that you had not committed when its run began, in ${nameFiles(withDraft)}. ${draftNow}.`,
  ];
  const message = sentences.filter(Boolean).join(' ');
  return { message, isWithCheckout: withCheckout.length > 0, isWithDraft: withDraft.length > 0 };
}

export async function syncConflict(job: SyncJob, stop: Stop, options: SyncOptions): Promise<CoppiceError> {
  const { branch } = job.hold;
  const { message, isWithCheckout, isWithDraft } = await explainStop(job, stop);
  const hints = [
    isWithCheckout && `\`${syncCommand(branch, { ...options, replay: false })}\` leaves your uncommitted work out.`,
    isWithDraft && !job.replay && 'Commit that work and sync again, or settle it by hand.',
    `\`${syncCommand(branch, options)} --resolve\` opens the conflict in a shell; add \`-- <command>\` for an agent.`,
  ];
  const details = { hint: hints.filter(Boolean).join(' '), branch, files: plainNames(stop.files) };
  return new CoppiceError('SYNC_CONFLICT', `${message} Nothing was changed.`, details);
}

export function syncCommand(branch: string, { onto, replay }: SyncOptions): string {
  const flags = [
    ...(onto === undefined ? [] : ['--onto', onto]),
    ...(replay === undefined ? [] : [replay ? '--replay' : '--no-replay']),
  ];
  return printable(['coppice', 'sync', branch, ...flags].map(shellWord).join(' '));
}

function nameFiles(files: readonly string[]): string {
  return listNames(plainNames(files));
}
