import { printable } from '@coppice/core';
import { type CommitNode, listCommits, tipsOf } from '@coppice/git';
import type { Run } from '@coppice/store';
import { wasMadeHere } from '../tree/left-behind.ts';
import type { Survey } from '../tree/survey.ts';
import { type ExactBase, findRunBase } from './base.ts';

/** What the run did to the branch's history. */
export interface History extends ExactBase {
  /** The commits that it made, parents first. */
  own: CommitNode[];
  /** The newest commits that it took in from other branches. */
  upstream: string[];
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
    // What a run merges from another worktree is its work too: made since it began, and not yet on its target or a remote.
    const since = `--max-age=${Math.floor(Date.parse(record.createdAt) / 1000)}`;
    const sideWork = [since, '--ignore-missing', ...range, '--remotes', ...(record.target ? [record.target] : [])];
    for (const { commit } of await listCommits(git, sideWork)) ours.add(commit);
  }
  const own = nodes.filter(({ commit }) => ours.has(commit));
  const upstream = tipsOf(nodes.filter(({ commit }) => !ours.has(commit)));

  const { isMixed, ...base } = await findRunBase(git, tip, { record, files, upstream });
  if (isMixed) {
    warnings.push(
      `The run rewrote or merged history, and its work can no longer be told apart: ${base.baseCommit.slice(0, 10)}..${printable(branch)} ` +
        `may also hold ${baseline ? 'your uncommitted work and ' : ''}commits from elsewhere.`,
    );
  }
  return { own, upstream, ...base };
}
