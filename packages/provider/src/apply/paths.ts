// A choice of paths. Each is a file or a folder, and never a pattern.
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { invalidArgument, isInside, listNames, printable, realPath, shellWord } from '@coppice/core';
import { diffTrees, type Git } from '@coppice/git';
import type { BranchWork } from '@coppice/store';

/** Returns the paths as git names them, from the top. Fails unless the work has a change in each. */
export async function resolvePaths(
  git: Git,
  { top, subfolder }: { top: string; subfolder: string },
  { branch, baseCommit, commit }: BranchWork,
  given: readonly string[],
): Promise<string[]> {
  if (!Array.isArray(given) || given.length === 0 || given.some((path) => typeof path !== 'string' || path === ''))
    throw invalidArgument(
      'The paths to apply must be a list of names, none of them empty.',
      'Leave them out to apply all of the work.',
    );
  const paths = given.map((path) => {
    const full = resolve(top, subfolder, path);
    // The checkout may be named through a link.
    const inside = [full, join(realPath(dirname(full)), basename(full))].find((one) => isInside(top, one));
    if (inside === undefined)
      throw invalidArgument(
        `${printable(path)} is outside the checkout ${top}.`,
        'Paths are relative to the current directory.',
      );
    return relative(top, inside).replaceAll(sep, '/');
  });
  const changes = await diffTrees(git, baseCommit, commit);
  const unmatched = given.filter((_path, at) => !changes.some(({ path }) => isChosen(paths.slice(at, at + 1), path)));
  if (unmatched.length === 0) return paths;
  const name = printable(shellWord(branch));
  throw invalidArgument(
    `${name} changes nothing in ${listNames(unmatched)}.`,
    `Paths are relative to the current directory, and are not patterns. \`coppice diff ${name} --stat\` lists the files.`,
  );
}

export function isChosen(paths: readonly string[], path: string): boolean {
  return paths.some((chosen) => chosen === '' || path === chosen || path.startsWith(`${chosen}/`));
}
