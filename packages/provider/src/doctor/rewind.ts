// When git has lost a worktree's commits, its files are still there. A finalize can commit them again on a whole commit.

import { join } from 'node:path';
import { CoppiceError, printable, randomId } from '@coppice/core';
import {
  branchRef,
  dropBrokenLogEntries,
  findOperation,
  listCommits,
  listIndexPaths,
  readHeadBranch,
  readLogFile,
  readReflog,
  resetIndex,
  stagePaths,
  updateRefs,
  walkObjects,
  writePack,
} from '@coppice/git';
import { type Clone, type WorktreeRecord, worktreeRecords } from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';
import { type Examined, gitOf } from './examined.ts';
import { damagedFolder, setAside, unlessRunning } from './problem.ts';
import { noteMixedStart } from './rebuild.ts';

/** A commit that holds work, with what is known of it. */
export interface Tip {
  ref: string;
  commit: string;
  /** Where the work begins. The history before it is not walked. */
  base: string | undefined;
  baseline: string | null;
  worktree?: Examined | undefined;
}

/** Moves what HEAD is on back to its newest whole commit. The objects that are left of the others are kept in a pack. */
export function rewindWorktree(clone: Clone, worktree: Examined, broken: Tip): Promise<string[]> {
  const { branch, gitDir, record } = worktree;
  const { ref, commit, base } = broken;
  const git = gitOf(clone, worktree);
  return unlessRunning(clone, branch, async () => {
    const isAtHead = ref === 'HEAD' || (await readHeadBranch(git, gitDir)) === branch;
    const to = isAtHead && !(await findOperation(git, gitDir)) && (await findWholeCommit(clone, worktree, broken));
    if (!record || !to) {
      throw new CoppiceError('GIT_FAILED', 'It cannot be moved back to a whole commit.', {
        hint: `The files in ${worktree.path} are untouched. Copy what you need from there.`,
      });
    }
    const { present } = await walkObjects(git, commit, to);
    const prefix = join(damagedFolder(clone), `commits-${randomId()}`);
    const unchanged = new Set((await walkObjects(git, to, base)).present);
    const leftOver = present.filter((oid) => !unchanged.has(oid));
    await writePack(git, leftOver, prefix);
    const warnings = to === record.startCommit && to !== record.initialCommit ? forgetBaseline(clone, record, to) : [];
    const tracked = await listIndexPaths(git).catch(ifGitFails([]));
    await updateRefs(git, [{ ref, from: commit, to }], 'rewind');
    setAside(clone, join(gitDir, 'index'));
    await resetIndex(git);
    // An ignored file that the run committed would otherwise not be delivered.
    const kept = new Set(await listIndexPaths(git));
    const added = tracked.filter((path) => !kept.has(path));
    await stagePaths(git, added);
    await dropBrokenLogEntries(git, ['HEAD', branchRef(branch)]);
    const moved = `The worktree for ${printable(branch)} went back from ${commit.slice(0, 10)} to ${to.slice(0, 10)}, and keeps its files as uncommitted work.`;
    return [`${moved} What is left of the later commits is in ${prefix}-*.pack.`, ...warnings];
  });
}

async function findWholeCommit(
  clone: Clone,
  worktree: Examined,
  { ref, commit, base }: Tip,
): Promise<string | undefined> {
  const { record, gitDir } = worktree;
  if (!record) return undefined;
  const git = gitOf(clone, worktree);
  // A lost commit hides its parents, and then only the log knows them.
  const logged = readLogFile(ref === 'HEAD' ? gitDir : clone.commonDir, ref);
  const log = logged.length > 0 ? logged : await readReflog(git, ref);
  const history = await listCommits(git, ['--first-parent', commit, '--not', record.startCommit]).then(
    (nodes) => nodes.reverse(),
    ifGitFails(log),
  );
  const commits = history.map((entry) => entry.commit);
  for (const candidate of new Set([...commits, record.initialCommit, record.startCommit])) {
    if ((await walkObjects(git, candidate, base)).missing.length === 0) return candidate;
  }
  return undefined;
}

function forgetBaseline(clone: Clone, record: WorktreeRecord, start: string): string[] {
  const { branch, runId, command, madeBranch, target } = record;
  noteMixedStart(clone, { branch, runId, command, madeBranch, target }, start);
  const change = { baseCommit: start, baseline: null, initialCommit: start, madeBranch: false };
  worktreeRecords.write(clone, { ...record, ...change });
  return [`The baseline of ${printable(record.branch)} was lost, so your uncommitted work now counts as the run's.`];
}
