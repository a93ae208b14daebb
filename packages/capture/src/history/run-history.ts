import { printable } from '@coppice/core';
import {
  type CommitNode,
  diffTrees,
  findEquivalent,
  findMergeBase,
  type Git,
  isAncestor,
  listCommits,
  readCommit,
  tipsOf,
} from '@coppice/git';
import type { Run, WorktreeRecord } from '@coppice/store';
import { wasMadeHere } from '../tree/left-behind.ts';
import type { Survey } from '../tree/survey.ts';
import { findBaselines } from './baselines.ts';

/** What the run did to the branch's history. */
export interface History {
  /** The commits that it made, parents first. */
  own: CommitNode[];
  /** The newest commits that it took in from other branches. */
  upstream: string[];
  baseCommit: string;
  baseline: string | null;
}

/** Finds where the run's work begins, also after it rebased, merged or reset. `files` is the tree-ish that it ends with. */
export async function readHistory(
  { record, branch, warnings }: Pick<Run, 'record' | 'branch' | 'warnings'>,
  { git, reflog }: Pick<Survey, 'git' | 'reflog'>,
  tip: string,
  files: string,
): Promise<History> {
  const { initialCommit, baseCommit, baseline } = record;
  if (tip === initialCommit) return { own: [], upstream: [], baseCommit, baseline };

  const range = [tip, '--not', initialCommit];
  const nodes = await listCommits(git, range);
  const others = [`--exclude=${branch}`, '--branches', `--exclude=*/${branch}`, '--remotes', '--tags'];
  const ours = new Set(
    [...(await listCommits(git, [...range, ...others])), ...reflog.filter(wasMadeHere)].map(({ commit }) => commit),
  );
  if (nodes.some(({ commit }) => !ours.has(commit))) {
    for (const { commit } of await listSideWork(git, record, range)) ours.add(commit);
  }
  const own = nodes.filter(({ commit }) => ours.has(commit));
  const upstream = tipsOf(nodes.filter(({ commit }) => !ours.has(commit)));

  const found = await findRunBase(git, record, { tip, files }, upstream);
  if (found) return { own, upstream, ...found };
  // The fallback errs towards showing too much, never towards hiding some of the run's work.
  const fallback = (await findMergeBase(git, baseCommit, tip)) ?? baseCommit;
  warnings.push(
    `The run rewrote or merged history, and its work can no longer be told apart: ${fallback.slice(0, 10)}..${printable(branch)} ` +
      `may also hold ${baseline ? 'your uncommitted work and ' : ''}commits from elsewhere.`,
  );
  const [carried = null] = baseline ? await findBaselines(git, [tip, '--not', `${baseline}^@`]) : [];
  return { own, upstream, baseCommit: fallback, baseline: carried };
}

/** What a run merges from a helper's worktree is its work too: made since it began, and not yet on its target or a remote. */
function listSideWork(
  git: Git,
  { createdAt, target }: WorktreeRecord,
  range: readonly string[],
): Promise<CommitNode[]> {
  const since = `--max-age=${Math.floor(Date.parse(createdAt) / 1000)}`;
  return listCommits(git, [since, '--ignore-missing', ...range, '--remotes', ...(target ? [target] : [])]);
}

/** The commit that has everything but the run's work, if there is one. */
async function findRunBase(
  git: Git,
  record: WorktreeRecord,
  { tip, files }: { tip: string; files: string },
  upstream: readonly string[],
): Promise<Pick<History, 'baseCommit' | 'baseline'> | undefined> {
  const { baseCommit, baseline, madeBranch } = record;
  const old = (await isAncestor(git, baseCommit, tip)) ? baseCommit : await findRebased(git, record, tip);
  if (old) {
    const base = await findNewest(git, [old, ...upstream]);
    return base
      ? { baseCommit: base, baseline: baseline && (baseline === baseCommit || old !== baseCommit ? old : baseline) }
      : undefined;
  }
  if (!baseline) {
    const base = madeBranch ? await findNewest(git, upstream) : undefined;
    return base ? { baseCommit: base, baseline: null } : undefined;
  }
  // The run dropped the baseline, unless one of its paths shows that it is now among the run's commits or files.
  const dropped = baseline === baseCommit ? await describeCommit(git, baseline) : undefined;
  const base = dropped && (await findNewest(git, [dropped.parent, ...upstream]));
  if (!dropped || !base || !(await isAncestor(git, base, tip))) return undefined;
  const changes = [...(await diffTrees(git, base, tip)), ...(await diffTrees(git, base, files))];
  const mixed = changes.some(({ path }) => dropped.paths.includes(path));
  return mixed ? undefined : { baseCommit: base, baseline: null };
}

/** The one of `commits` that has all the others in its history. */
async function findNewest(git: Git, commits: readonly string[]): Promise<string | undefined> {
  for (const commit of commits) {
    const covers = await Promise.all(commits.map((other) => isAncestor(git, other, commit)));
    if (covers.every(Boolean)) return commit;
  }
  return undefined;
}

async function findRebased(
  git: Git,
  { baseCommit, baseline }: WorktreeRecord,
  tip: string,
): Promise<string | undefined> {
  const same = await findEquivalent(git, baseCommit, tip);
  if (same || baseline !== baseCommit) return same;
  // A rebase can change the baseline's patch. An amend keeps the trailer too, and mixes in the run's work.
  const [marked] = await findBaselines(git, [tip, '--not', `${baseline}^@`]);
  if (!marked) return undefined;
  const [before, after] = await Promise.all([baseline, marked].map((commit) => describeCommit(git, commit)));
  return before && after && before.parent !== after.parent && after.paths.every((path) => before.paths.includes(path))
    ? marked
    : undefined;
}

async function describeCommit(git: Git, commit: string): Promise<{ parent: string; paths: string[] } | undefined> {
  const [parent] = (await readCommit(git, commit)).parents;
  return parent ? { parent, paths: (await diffTrees(git, parent, commit)).map(({ path }) => path) } : undefined;
}
