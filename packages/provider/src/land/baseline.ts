// Leaving a baseline's commit out is not enough to keep the user's uncommitted work off the target, or the run's whole:
//   - The run changed the user's lines or files. That is a conflict which goes away once the baseline is there.
//   - The run undid them. That merges cleanly and leaves no trace, so putting the baseline back gives another tree.
//   - The run copied or moved them, or squashed them into its own commits. They are then among the lines that it adds.
//   - The run took them from another run's branch. See other-baselines.ts.
import { listNames, printable } from '@coppice/core';
import {
  diffTrees,
  type FileLines,
  findAbsentTexts,
  listTouchedPaths,
  mergeTrees,
  readChangedLines,
  SCRATCH_COMMITTER,
} from '@coppice/git';
import { type Moved, moveCommits, type Tip } from '../branches/move-commits.ts';
import { SAYS_SOMETHING } from './drafts.ts';
import type { LandJob, Obstacle } from './job.ts';
import { findFilesOfBaselines } from './other-baselines.ts';
import type { Work } from './work.ts';

interface Trial {
  onto: Tip;
  /** Moves the same work onto another commit. */
  tryOn(tip: Tip): Promise<Moved | { files: string[] }>;
}

interface BaselineContent {
  paths: Set<string>;
  lines: Set<string>;
  binaries: Set<string>;
}

/** Git searches for this many lines at once in good time. */
const LINES_AT_ONCE = 200;
const COMMIT_OR_APPLY = 'Commit that work of yours, or take the rest into your files with `coppice apply`.';

/** Runs that began together have baselines with the same content. */
const contents = new WeakMap<LandJob, Map<string, Promise<BaselineContent>>>();

export function needsBaseline(files: string[], how = 'It builds on'): Obstacle {
  return {
    reason: 'needs-baseline',
    files,
    message: `${how} work that you have not committed, in ${listNames(files)}.`,
  };
}

export async function isConflictWithBaseline(job: LandJob, work: Work, { onto, tryOn }: Trial): Promise<boolean> {
  const withBaseline = await addBaselines(job, work, onto);
  return withBaseline !== undefined && withBaseline.tree !== onto.tree && !('files' in (await tryOn(withBaseline)));
}

/** For work that has moved without a conflict. */
export async function findBaselineNeed(
  job: LandJob,
  work: Work,
  trial: Trial & { moved: Moved },
): Promise<Obstacle | undefined> {
  const { onto } = trial;
  if (work.folded.length > 0) {
    const withBaseline = work.baselines.length > 0 ? await addBaselines(job, work, onto) : undefined;
    if (withBaseline?.tree !== onto.tree) return squashedIn(work.folded);
  }
  const own = work.baselines.length > 0 ? await findOwnNeed(job, work, trial) : undefined;
  const taken = own ? [] : await findFilesOfBaselines(job, work, trial);
  if (taken.length === 0) return own;
  return { ...needsBaseline(taken, "It has taken from a run's baseline"), hint: COMMIT_OR_APPLY };
}

async function findOwnNeed(job: LandJob, work: Work, trial: Trial & { moved: Moved }): Promise<Obstacle | undefined> {
  const content = await readBaselines(job, work);
  const undone = work.paths.some((path) => content.paths.has(path)) ? await findUndone(job, work, trial) : [];
  return undone.length > 0 ? needsBaseline(undone, 'It changes') : findCopied(job, work, content, trial);
}

/** Undefined if the target has changed the same lines, as when the user has committed a later draft. */
async function addBaselines({ git }: LandJob, { baselines }: Work, onto: Tip): Promise<Tip | undefined> {
  const moved = await moveCommits(git, baselines, onto, { committer: SCRATCH_COMMITTER });
  return 'conflict' in moved ? undefined : moved;
}

async function findUndone(
  job: LandJob,
  work: Work,
  { onto, moved, tryOn }: Trial & { moved: Moved },
): Promise<string[]> {
  const withBaseline = await addBaselines(job, work, onto);
  if (!withBaseline || withBaseline.tree === onto.tree) return [];
  const whole = await tryOn(withBaseline);
  if ('files' in whole) return [];
  const back = await mergeTrees(job.git, { base: onto.commit, ours: withBaseline.tree, theirs: moved.tree });
  return (await diffTrees(job.git, back.tree, whole.tree)).map(({ path }) => path);
}

async function findCopied(
  { git }: LandJob,
  work: Work,
  content: BaselineContent,
  { onto, moved }: { onto: Tip; moved: Moved },
): Promise<Obstacle | undefined> {
  const changed = await readChangedLines(git, moved.commits);
  const shared = [...new Set(changed.flatMap(({ added }) => added.filter((line) => content.lines.has(line))))];
  let copied: string[] = [];
  for (let at = 0; at < shared.length && copied.length === 0; at += LINES_AT_ONCE) {
    copied = await findAbsentTexts(git, onto.tree, shared.slice(at, at + LINES_AT_ONCE));
  }
  const mayBeCopy = changed.some(({ oid }) => content.binaries.has(oid));
  const lacking = await Promise.all(
    (mayBeCopy ? work.baselines : []).map(({ tree }) => diffTrees(git, onto.tree, tree)),
  );
  const binaries = new Set(lacking.flat().flatMap(({ oid }) => (content.binaries.has(oid) ? oid : [])));
  const isCopy = ({ oid, added }: FileLines): boolean =>
    binaries.has(oid) || added.some((line) => copied.includes(line));
  const blobs = new Set(changed.filter(isCopy).map(({ oid }) => oid));
  if (blobs.size === 0) return undefined;

  const changes = await Promise.all(moved.commits.map((commit) => diffTrees(git, `${commit}^`, commit)));
  const files = [...new Set(changes.flat().flatMap(({ oid, path }) => (blobs.has(oid) ? path : [])))];
  const { message, ...obstacle } = needsBaseline(files, 'It holds a copy of');
  const example = copied[0] === undefined ? '' : ` One such line is "${printable(copied[0].slice(0, 80))}".`;
  const hint =
    'Commit that work of yours. If the copy may land without it, `coppice sync --no-replay` on the branch says so.';
  return { ...obstacle, message: message + example, hint };
}

function readBaselines(job: LandJob, { baselines }: Work): Promise<BaselineContent> {
  const known = contents.get(job) ?? new Map<string, Promise<BaselineContent>>();
  const key = baselines.map(({ parents, tree }) => `${parents}:${tree}`).join();
  const content =
    known.get(key) ??
    readContent(
      job,
      baselines.map(({ commit }) => commit),
    );
  contents.set(job, known.set(key, content));
  return content;
}

async function readContent({ git }: LandJob, commits: readonly string[]): Promise<BaselineContent> {
  const [paths, files] = await Promise.all([listTouchedPaths(git, commits), readChangedLines(git, commits)]);
  // A line that the user only moved was committed before.
  const removed = new Set(files.flatMap((file) => file.removed));
  const added = files.flatMap((file) => file.added).filter((line) => SAYS_SOMETHING.test(line) && !removed.has(line));
  const binaries = files.filter(({ isBinary, oid }) => isBinary && /[^0]/.test(oid)).map(({ oid }) => oid);
  return { paths: new Set(paths), lines: new Set(added), binaries: new Set(binaries) };
}

function squashedIn(files: string[]): Obstacle {
  return { ...needsBaseline(files, 'Its commits were squashed together with'), hint: COMMIT_OR_APPLY };
}
