// All worktrees share one stash list. Two runs that each stash and pop can take each other's work and leave the list as
// it was, so the stashes that came and went are looked for too.
import { join } from 'node:path';
import { findMissingInCommit, findMissingInFiles, listStashedPieces } from '@coppice/capture';
import { isPresent, printable, statIfPresent } from '@coppice/core';
import { findLooseStashes, type ReflogEntry, readLogFile, readReflog } from '@coppice/git';
import { checkStashes, gitIn, locateWorktree, type Run, type RunStart, STASH_REF, saveCommit } from '@coppice/store';
import type { Notice } from './notice.ts';
import { word } from './way-back.ts';

/** Comes after the stashes are pinned, which is how they are known where refs are not files. */
export function noteStashes(run: Run): Pick<RunStart, 'stashes' | 'stashStamp'> {
  const stashes = hasReftable(run) ? run.record.stashes : readLogFile(run.clone.commonDir, STASH_REF);
  return { stashes, stashStamp: stampStashes(run) };
}

export async function compareStashes(run: Run, start: RunStart): Promise<Notice[]> {
  if (!hasReftable(run) && stampStashes(run) === start.stashStamp) return [];
  const { clone, branch } = run;
  const now = await readReflog(clone.git, STASH_REF);
  const lackingIn = (list: ReflogEntry[], stash: ReflogEntry): boolean =>
    !list.some(({ commit }) => commit === stash.commit);
  const made = now.filter((stash) => lackingIn(start.stashes, stash));
  const gone = start.stashes.filter((stash) => lackingIn(now, stash));
  // This warns of those that are gone and of the run's own.
  if (gone.length > 0 || made.some((stash) => isMadeOn(branch, stash))) await checkStashes(run);
  const notices = [
    ...gone.map((stash) => toNotice(stash)),
    ...made.map((stash) => toNotice(stash, isMadeOn(branch, stash) ? undefined : describeMade(run, stash))),
  ];
  if (locateWorktree(clone, run.record).kind !== 'present') return notices;
  const popped = findLooseStashes(clone.commonDir, start.since).filter((one) =>
    lackingIn([...now, ...start.stashes], one),
  );
  for (const stash of popped) {
    const warning = await (isMadeOn(branch, stash) ? describeIfLost : describeIfTaken)(run, stash);
    if (warning) notices.push(toNotice(stash, warning));
  }
  return notices;
}

function describeMade({ clone, record }: Run, { commit, subject }: ReflogEntry): string {
  const command = `git -C ${word(record.source ?? clone.root)} stash apply ${commit.slice(0, 10)}`;
  return `The stash list, which all worktrees share, gained "${printable(subject)}" during the run. If you did not mean that, \`${command}\` puts its changes in your checkout.`;
}

/** For a stash of the run's own. */
async function describeIfLost(
  { clone, branch, record }: Run,
  { commit, subject }: ReflogEntry,
): Promise<string | undefined> {
  const git = gitIn(clone, record.path);
  const pieces = await listStashedPieces(git, commit);
  if (pieces.length === 0 || (await findMissingInFiles(git, pieces)).length < pieces.length) return undefined;
  const ref = await saveCommit(clone.git, branch, 'stash', commit);
  return (
    `The run's stash "${printable(subject)}" is gone, and its changes are not in the run's work. All worktrees share one ` +
    `stash list, so another may have popped it. \`coppice run --branch ${word(branch)} -- git stash apply ${ref}\` adds them.`
  );
}

/** For a stash that was made elsewhere. A baseline with the same work shows that it need not have come from there. */
async function describeIfTaken(
  { clone, branch, record }: Run,
  { commit, subject }: ReflogEntry,
): Promise<string | undefined> {
  const git = gitIn(clone, record.path);
  const stashed = await findMissingInCommit(git, record.initialCommit, await listStashedPieces(git, commit));
  if (stashed.length === 0 || (await findMissingInFiles(git, stashed)).length > 0) return undefined;
  const ref = await saveCommit(clone.git, branch, 'stash', commit);
  return (
    `The run's work has the changes of the stash "${printable(subject)}", which was made in another worktree and is gone. ` +
    `All worktrees share one stash list, so the run may have popped it. \`git stash store ${ref}\` puts it back.`
  );
}

function toNotice({ subject }: ReflogEntry, warning?: string): Notice {
  return { changes: [{ kind: 'stash', name: subject }], warnings: warning ? [warning] : [] };
}

function isMadeOn(branch: string, { subject }: ReflogEntry): boolean {
  return subject.startsWith(`WIP on ${branch}:`) || subject.startsWith(`On ${branch}:`);
}

function hasReftable({ clone }: Run): boolean {
  return isPresent(join(clone.commonDir, 'reftable'));
}

/** Git deletes the log with the last stash, which then shows only in the time of its folder. */
function stampStashes({ clone }: Run): string {
  const [folder, log] = ['refs', STASH_REF].map((name) => statIfPresent(join(clone.commonDir, 'logs', name)));
  return [folder?.mtimeMs, log?.mtimeMs, log?.size].join(' ');
}
