// A worktree's files outlive the commits that git lost, so from a whole commit a finalize can commit them again.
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
import { type Clone, deliveryRecords, type WorktreeRecord, worktreeRecords } from '@coppice/store';
import { type Examined, gitOf } from './examined.ts';
import { damagedFolder, setAside, unlessRunning } from './problem.ts';

interface Broken {
  ref: string;
  commit: string;
  base: string | undefined;
}

/** Moves what HEAD is on back to its newest whole commit. The objects that are left of the others are kept in a pack. */
export function rewindWorktree(clone: Clone, worktree: Examined, broken: Broken): Promise<string[]> {
  const { branch, gitDir, record } = worktree;
  const { ref, commit, base } = broken;
  const git = gitOf(clone, worktree);
  return unlessRunning(clone, branch, async () => {
    const isAtHead = ref === 'HEAD' || (await readHeadBranch(git, gitDir)) === branch;
    const to =
      record && isAtHead && !(await findOperation(git, gitDir))
        ? await findWholeCommit(clone, worktree, record, broken)
        : undefined;
    if (!record || !to) {
      throw new CoppiceError('GIT_FAILED', 'It cannot be moved back to a whole commit.', {
        hint: `The files in ${worktree.path} are untouched. Copy what you need from there.`,
      });
    }
    const { present } = await walkObjects(git, commit, to);
    const prefix = join(damagedFolder(clone), `commits-${randomId()}`);
    const unchanged = new Set((await walkObjects(git, to, base)).present);
    await writePack(
      git,
      present.filter((oid) => !unchanged.has(oid)),
      prefix,
    );
    const warnings = to === record.startCommit && to !== record.initialCommit ? startOver(clone, record, to) : [];
    const tracked = await listIndexPaths(git).catch(() => []);
    await updateRefs(git, [{ ref, from: commit, to }], 'rewind');
    setAside(clone, join(gitDir, 'index'));
    await resetIndex(git);
    // An ignored file that the run committed would otherwise not be delivered.
    const kept = new Set(await listIndexPaths(git));
    await stagePaths(
      git,
      tracked.filter((path) => !kept.has(path)),
    );
    await dropBrokenLogEntries(git, ['HEAD', branchRef(branch)]);
    const moved = `The worktree for ${printable(branch)} went back from ${commit.slice(0, 10)} to ${to.slice(0, 10)}, and keeps its files as uncommitted work.`;
    return [`${moved} What is left of the later commits is in ${prefix}-*.pack.`, ...warnings];
  });
}

async function findWholeCommit(
  clone: Clone,
  worktree: Examined,
  record: WorktreeRecord,
  { ref, commit, base }: Broken,
): Promise<string | undefined> {
  const git = gitOf(clone, worktree);
  // A lost commit hides its parents, and then only the log knows them.
  const logged = ref === 'HEAD' ? readLogFile(worktree.gitDir, ref) : readLogFile(clone.commonDir, ref);
  const log = logged.length > 0 ? logged : await readReflog(git, ref);
  const history = await listCommits(git, ['--first-parent', commit, '--not', record.startCommit]).then(
    (nodes) => nodes.reverse(),
    () => log,
  );
  for (const candidate of new Set([
    ...history.map((entry) => entry.commit),
    record.initialCommit,
    record.startCommit,
  ])) {
    if ((await walkObjects(git, candidate, base)).missing.length === 0) return candidate;
  }
  return undefined;
}

function startOver(clone: Clone, record: WorktreeRecord, start: string): string[] {
  noteMixedStart(clone, record, start);
  worktreeRecords.write(clone, {
    ...record,
    baseCommit: start,
    baseline: null,
    initialCommit: start,
    madeBranch: false,
  });
  return [`The baseline of ${printable(record.branch)} was lost, so your uncommitted work now counts as the run's.`];
}

/** With the baseline lost, the user's uncommitted work is among the run's. Its delivery inherits that from this record. */
export function noteMixedStart(
  clone: Clone,
  {
    branch,
    runId,
    command,
    madeBranch,
    target,
  }: Pick<WorktreeRecord, 'branch' | 'runId' | 'command' | 'madeBranch' | 'target'>,
  start: string,
): void {
  const run = { branch, runId, command, madeBranch, target, exitCode: null, deliveredAt: new Date().toISOString() };
  deliveryRecords.write(clone, {
    ...run,
    commit: start,
    baseCommit: start,
    baseline: null,
    baselineMixedIn: true,
    applied: null,
  });
}
