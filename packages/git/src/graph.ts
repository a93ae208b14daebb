import { type Git, readGit, readLines, toLines } from './run.ts';

/** The latest committer date among `commits`, in seconds. */
export async function readLatestDate(git: Git, commits: readonly string[]): Promise<number> {
  const lines = await readLines(git, ['rev-list', '--no-walk', '--timestamp', '--stdin'], { input: toLines(commits) });
  return Math.max(...lines.map((line) => Number.parseInt(line, 10)));
}

/** Those of `commits` that none of the others has in its history. */
export async function findIndependent(git: Git, commits: readonly string[]): Promise<string[]> {
  const unique = [...new Set(commits)];
  if (unique.length < 2) return unique;
  const newest = new Set(await readLines(git, ['merge-base', '--independent', ...unique]));
  return unique.filter((commit) => newest.has(commit));
}

/** The commits on the first-parent line of `from..to` that change one of `paths`. Newest first. */
export function listChangers(git: Git, from: string, to: string, paths: readonly string[]): Promise<string[]> {
  // Git reads paths from its input line by line.
  const limit = paths.some((path) => /[\r\n]/.test(path)) ? [] : ['--', ...paths];
  return readLines(git, ['rev-list', '--first-parent', '--stdin'], { input: toLines([to, `^${from}`, ...limit]) });
}

export function writeEmptyTree(git: Git): Promise<string> {
  return readGit(git, ['mktree'], { input: '' });
}
