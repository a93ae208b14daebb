import { type Git, readFields } from './run.ts';

/** The files of a checkout, tracked or not, that have a line which matches an extended regular expression. */
export function findFilesWithText(git: Git, pattern: string): Promise<string[]> {
  return readFields(git, ['grep', '--untracked', '--no-color', '-l', '-z', '-E', '-e', pattern], { allow: [1] });
}
