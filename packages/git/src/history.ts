import { type Git, type RunOptions, readFields, readGit, readLines, runGit, toLines } from './run.ts';

export interface CommitNode {
  commit: string;
  parents: string[];
}

/** Parents before children. `revisions` are as for `git rev-list`, and must not be users' text. */
export async function listCommits(git: Git, revisions: readonly string[], options?: RunOptions): Promise<CommitNode[]> {
  const args = ['rev-list', '--topo-order', '--reverse', '--parents', ...revisions, '--'];
  const lines = await readLines(git, args, options);
  return lines.map((line) => line.split(' ')).map(([commit = '', ...parents]) => ({ commit, parents }));
}

/** As `listCommits`, less what any of `known` reaches. Those may be many, and need not exist here. */
export function listCommitsBeyond(
  git: Git,
  revisions: readonly string[],
  known: Iterable<string>,
): Promise<CommitNode[]> {
  const input = toLines(Array.from(known, (oid) => `^${oid}`));
  return listCommits(git, ['--ignore-missing', '--stdin', ...revisions], { input });
}

export async function countCommits(git: Git, base: string, tip: string): Promise<number> {
  return Number(await readGit(git, ['rev-list', '--count', `${base}..${tip}`, '--']));
}

export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  if (ancestor === commit) return true;
  return (await runGit(git, ['merge-base', '--is-ancestor', ancestor, commit], { allow: [1] })).exitCode === 0;
}

export function tipsOf(nodes: readonly CommitNode[]): string[] {
  const parents = new Set(nodes.flatMap((node) => node.parents));
  return nodes.map((node) => node.commit).filter((commit) => !parents.has(commit));
}

/** The commits among `revisions` that have a line which matches `pattern`, a basic regular expression. Newest first. */
export function findByMessage(git: Git, pattern: string, revisions: readonly string[]): Promise<string[]> {
  return readLines(git, ['rev-list', '--topo-order', '--basic-regexp', `--grep=${pattern}`, ...revisions, '--']);
}

/** Every path that one of `commits` changes against one of its parents. */
export async function listTouchedPaths(git: Git, commits: readonly string[]): Promise<string[]> {
  const args = ['diff-tree', '--stdin', '-r', '-m', '--root', '-z', '--no-commit-id', '--no-renames', '--name-only'];
  return [...new Set(await readFields(git, args, { input: toLines(commits) }))];
}

export async function findMergeBase(git: Git, one: string, other: string): Promise<string | undefined> {
  return (await readGit(git, ['merge-base', one, other], { allow: [1] })) || undefined;
}

/** The commit in `tip`'s history that makes the same change as `commit` does, as after a rebase. */
export async function findEquivalent(git: Git, commit: string, tip: string): Promise<string | undefined> {
  const flags = ['--cherry-mark', '--right-only', '--no-merges'];
  const lines = await readLines(git, ['rev-list', ...flags, `${commit}...${tip}`, '--not', `${commit}^@`, '--']);
  return lines.find((line) => line.startsWith('='))?.slice(1);
}
