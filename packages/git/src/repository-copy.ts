// What it takes to set up a copy of a git directory that stands in for the original.
import { type Git, readGit, readLines, runGit } from './run.ts';

/** The folder of the programs that git starts. */
export function readExecPath(git: Git): Promise<string> {
  return readGit(git, ['--exec-path'], { asUser: true });
}

/** Replaces one value of a key in a config file, and leaves its other values. */
export async function replaceConfigValue(git: Git, file: string, key: string, from: string, to: string): Promise<void> {
  await runGit(git, ['config', '--file', file, '--fixed-value', '--replace-all', '--', key, to, from]);
}

/** The refs of the annotated tags whose date is `time` or later. */
export async function listTagsMadeSince(git: Git, time: number): Promise<Set<string>> {
  const lines = await readLines(git, ['for-each-ref', '--format=%(refname) %(taggerdate:unix)', 'refs/tags']);
  const rows = lines.map((line) => line.split(' '));
  return new Set(rows.flatMap(([ref = '', date]) => (Number(date) >= Math.floor(time / 1000) ? ref : [])));
}
