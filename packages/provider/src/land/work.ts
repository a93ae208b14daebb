// Reads what a branch has to land. Changes nothing.
import {
  cleanTree,
  describeStrayChanges,
  findRunBase,
  findStrayChanges,
  isAncestorIfPresent,
  readWorkSoFar,
  sidecarMatcher,
} from '@coppice/capture';
import { count, hasCode, messageOf, printable, shellWord } from '@coppice/core';
import {
  branchRef,
  identityVariables,
  listCommits,
  listTouchedPaths,
  readCommits,
  readReflog,
  type StoredCommit,
} from '@coppice/git';
import { deliveryRecords, locateWorktree, worktreeRecords } from '@coppice/store';
import { isBaseline, type MoveOptions } from '../branches/move-commits.ts';
import { readEquipment } from '../equipment/equipment.ts';
import { idOf, type Records, splitHistory } from './history.ts';
import type { LandJob, Obstacle } from './job.ts';
import { WORK_SO_FAR } from './messages.ts';

export interface Work {
  branch: string;
  /** With what is uncommitted in its worktree, if it has one. */
  tip: string;
  task: string | undefined;
  /** Its own commits, parents first. */
  commits: StoredCommit[];
  /** What a branch of the user's had before a run continued it, parents first. It lands too. */
  earlier: StoredCommit[];
  /** The paths that the run's commits touch. */
  paths: string[];
  /** The commits of the user's uncommitted work that the run saw, and that are not in the target's history. */
  baselines: StoredCommit[];
  /** Files in which a baseline was squashed into the run's commits. */
  folded: string[];
  /** Commits below the run's own that the target lacks, and that are left out. */
  below: string[];
  clean: MoveOptions['clean'];
}

/** `target` is the commit that the work is to follow. */
export async function readWork(
  job: LandJob,
  branch: string,
  branchTip: string,
  target: string,
): Promise<Work | Obstacle> {
  const { clone, git, options } = job;
  const records = { live: worktreeRecords.read(clone, branch), delivered: deliveryRecords.read(clone, branch) };
  const range = await findRange(job, branchTip, target, records);
  if ('reason' in range) return range;
  const { baseCommit, commit: tip } = range;

  const stray = await findStrayChanges(clone, git, { branch, baseCommit, commit: tip });
  if (stray.undone.length > 0 && !options.allowUndo) {
    const message = describeStrayChanges(branch, { ...stray, folded: [] }).join(' ');
    return { reason: 'undoes-commits', message, files: stray.undone };
  }

  const { own, below, earlier } = await splitHistory(job, { tip, baseCommit, target }, records);
  if (below.length > 0 && earlier.length === 0 && tip === baseCommit) {
    return { reason: 'empty', message: 'It has no work of its own.' };
  }
  const recorded = records.live?.baseline ?? records.delivered?.lostBaseline ?? records.delivered?.baseline;
  // An amended baseline keeps its trailer, and holds the run's work too.
  const isLost = recorded && !below.some(isBaseline) && !(await isAncestorIfPresent(git, recorded, target));
  const commits = own.filter((commit) => isLost || !isBaseline(commit)).map((commit) => withAuthor(commit, records));
  const lost = isLost ? await readFirstBaseline(job, branch, recorded) : undefined;
  const others = [...below, ...own].filter((commit) => isBaseline(commit) && commit.message !== lost?.message);
  const paths = await listTouchedPaths(git, commits.map(idOf));
  return {
    branch,
    tip,
    task: (records.live && readEquipment({ clone, record: records.live })?.task) ?? records.delivered?.task,
    commits,
    earlier,
    paths,
    baselines: lost ? [lost, ...others] : others,
    folded: stray.folded,
    below: below.filter((commit) => !isBaseline(commit) && commit.parents.length < 2).map(idOf),
    clean: chooseCleaner(job, records, { baseCommit, target, paths }),
  };
}

export function describeLeftOut({ branch }: Work, commits: readonly string[], target: string): string {
  return (
    `${printable(branch)} began on or merged ${count(commits.length, 'commit')} that its run did not make and that ${printable(target)} lacks. ` +
    `Only the run's own commits are taken. \`git log ${printable(shellWord(target))}..${commits.at(-1)?.slice(0, 10)}\` shows the others.`
  );
}

async function findRange(
  { clone, git, options, warnings }: LandJob,
  tip: string,
  target: string,
  { live, delivered }: Records,
): Promise<{ baseCommit: string; commit: string } | Obstacle> {
  const place = live?.phase === 'ready' ? locateWorktree(clone, live) : undefined;
  if (!live || place?.kind !== 'present') {
    const known = live ? { ...live, commit: live.initialCommit } : delivered;
    const base = await findRunBase(git, tip, { delivered: known, head: target });
    if (base) return { baseCommit: base.baseCommit, commit: tip };
    return { reason: 'no-target', message: 'It shares no history with its target.' };
  }
  if (live.state === 'preserved') {
    return { reason: 'not-ready', message: `Its run was aborted or failed to end: ${printable(live.reason ?? '')}` };
  }
  try {
    const work = await readWorkSoFar({ clone, record: live }, place, { signal: options.signal, ifStopped: 'refuse' });
    // Outside a dry run, the first warning is that the landing itself holds the branch.
    warnings.push(...work.warnings.slice(options.dryRun ? 0 : 1));
    return work;
  } catch (error) {
    if (!hasCode(error, 'APPLY_FAILED', 'INVALID_SIDECAR')) throw error;
    return { reason: 'not-ready', message: messageOf(error).replace('ready to apply', 'ready to land') };
  }
}

/** The baseline as it was made. What is recorded may be an amended one, and git may have collected either. */
async function readFirstBaseline(
  { git }: LandJob,
  branch: string,
  recorded: string,
): Promise<StoredCommit | undefined> {
  const log = (await readReflog(git, branchRef(branch))).map(idOf);
  const present = (await listCommits(git, ['--ignore-missing', '-1', recorded])).map(idOf);
  const [latest, ...earlier] = await readCommits(git, present.length > 0 ? [recorded, ...log] : []);
  const isFirst = ({ message, parents }: StoredCommit): boolean =>
    message === latest?.message && parents.join() === latest.parents.join();
  return earlier.findLast(isFirst) ?? latest;
}

/** What is uncommitted in a worktree gets the author that a finalize would give it. */
function withAuthor(commit: StoredCommit, { live }: Records): StoredCommit {
  if (!live || commit.message !== WORK_SO_FAR) return commit;
  return { ...commit, author: live.identity ? identityVariables(live.identity) : {} };
}

/** A delivery takes sidecars out, but not from commits that were pushed, and not from those made since. */
function chooseCleaner(
  { git, config, scratch }: LandJob,
  { live, delivered }: Records,
  { baseCommit, target, paths }: { baseCommit: string; target: string; paths: readonly string[] },
): Work['clean'] {
  const known = [live, delivered?.pushedSidecars].flatMap((one) => one ?? []);
  const records = (known.length > 0 ? known : [{ id: '', sidecars: [], blocks: [] }])
    .map((one) => ({ sidecarPatterns: config.sidecars, ...one, initialCommit: baseCommit }))
    .filter((record) => record.blocks.length > 0 || paths.some(sidecarMatcher(record)));
  if (records.length === 0) return undefined;
  return async (tree) => {
    let clean = tree;
    for (const record of records) clean = (await cleanTree({ git, record, scratch, upstream: [target] }, clean)).tree;
    return clean;
  };
}
