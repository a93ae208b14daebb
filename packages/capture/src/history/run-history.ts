import { printable } from '@coppice/core';
import { type CommitNode, type Git, listCommits, tipsOf } from '@coppice/git';
import { deliveryRecords, type Run, remotePinRef } from '@coppice/store';
import { wasMadeHere } from '../tree/left-behind.ts';
import type { Survey } from '../tree/survey.ts';
import { type Base, findRunBase } from './base.ts';
import { findTakenIn, isAncestorIfPresent } from './taken-in.ts';

/** What the run did to the branch's history. */
export interface History extends Omit<Base, 'isMixed'> {
  /** The commits that it made, parents first. */
  own: CommitNode[];
  /** The newest commits that it took in from other branches. */
  upstream: string[];
}

/** Finds where the run's work begins, also after it rebased, merged or reset. `files` is the tree-ish that it ends with. */
export async function readHistory(
  { clone, record, branch, warnings }: Pick<Run, 'clone' | 'record' | 'branch' | 'warnings'>,
  { git, reflog }: Pick<Survey, 'git' | 'reflog'>,
  tip: string,
  files: string,
): Promise<History> {
  const { initialCommit, baseCommit, baseline } = record;
  const earlier = await findTakenInEarlier(git, { clone, record }, tip);
  if (tip === initialCommit && earlier.length === 0)
    return { own: [], upstream: [], baseCommit, recordedBase: baseCommit, takenIn: [], baseline };

  const range = [tip, '--not', initialCommit];
  const nodes = await listCommits(git, range);
  // A sandboxed run has remote-tracking branches of its own, for which these pins stand.
  const pinned = (kind: 'fetched' | 'published'): string => `--glob=${remotePinRef(record.id, kind, '*')}`;
  const remotes = [`--exclude=*/${branch}`, '--remotes', pinned('fetched')];
  // What a run took in before it was taken over may be on no ref of this clone.
  const inherited = record.inherited?.upstream ?? [];
  const others = [`--exclude=${branch}`, '--branches', ...remotes, '--tags', ...inherited];
  const ours = new Set(
    [...(await listCommits(git, ['--ignore-missing', ...range, ...others])), ...reflog.filter(wasMadeHere)].map(
      ({ commit }) => commit,
    ),
  );
  if (record.inherited) {
    // A fork's parent still has these on its own branch.
    const { tips, upstream } = record.inherited;
    for (const { commit } of await listCommits(git, ['--ignore-missing', ...tips, '--not', ...upstream]))
      ours.add(commit);
  }
  if (nodes.some(({ commit }) => !ours.has(commit))) {
    // What a run merges from another worktree is its work too: made since it began, and not yet on its target,
    // a remote or the main checkout's branch.
    const since = `--max-age=${Math.floor(Date.parse(record.createdAt) / 1000)}`;
    const sideWork = [
      since,
      '--ignore-missing',
      ...range,
      '--remotes',
      pinned('published'),
      'main-worktree/HEAD',
      ...inherited,
      ...(record.target ? [record.target] : []),
    ];
    for (const { commit } of await listCommits(git, sideWork)) ours.add(commit);
  }
  const own = nodes.filter(({ commit }) => ours.has(commit));
  const upstream = tipsOf(nodes.filter(({ commit }) => !ours.has(commit)));

  const { isMixed, ...base } = await findRunBase(git, tip, { record, files, upstream: [...earlier, ...upstream] });
  if (isMixed) {
    warnings.push(
      `The run rewrote or merged history, and its work can no longer be told apart: ${base.baseCommit.slice(0, 10)}..${printable(branch)} ` +
        `may also hold ${baseline ? 'your uncommitted work and ' : ''}commits from elsewhere.`,
    );
  }
  return { own, upstream, ...base };
}

/** What the branch had taken in before this worktree was made, and still has. */
async function findTakenInEarlier(
  git: Git,
  { clone, record }: Pick<Run, 'clone' | 'record'>,
  tip: string,
): Promise<string[]> {
  const { initialCommit, baseCommit, target } = record;
  if (record.madeBranch || initialCommit === baseCommit) return [];
  const delivered = deliveryRecords.read(clone, record.branch);
  const isContinued =
    delivered?.baseCommit === baseCommit && (await isAncestorIfPresent(git, delivered.commit, initialCommit));
  const commits = await findTakenIn(
    git,
    initialCommit,
    isContinued ? delivered : { commit: baseCommit, baseCommit, target },
  );
  const isKept = await Promise.all(commits.map((commit) => isAncestorIfPresent(git, commit, tip)));
  return commits.filter((_commit, at) => isKept[at]);
}
