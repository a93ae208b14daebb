// Operations on a folder and an index that belong to no worktree.
import { availableParallelism } from 'node:os';
import { type Git, type RunOptions, readFields, runGit, toFields } from './run.ts';

/** Git matches each entry of the index against each path that it is given, so only this many are worth naming. */
export const FEW_PATHS = 64;

export interface CheckoutOptions extends Pick<RunOptions, 'onSpawn'> {
  checkouts?: number;
}

/**
 * Workers also wait on the disk, so two for each core do better than one. They cost more in all, though, so there are
 * none once `checkouts`, the number that are under way, can keep the cores busy by themselves.
 */
export function parallelCheckout(git: Git, checkouts = 1): Git {
  const cores = availableParallelism();
  const workers = checkouts > 1 && checkouts >= cores ? 1 : Math.min(Math.floor((2 * cores) / checkouts), 8);
  return { ...git, settings: [`checkout.workers=${workers}`, ...(git.settings ?? [])] };
}

/** Fills the folder and the index from a tree-ish. It moves no ref. */
export async function checkOutTree(
  git: Git,
  tree: string,
  { checkouts, ...options }: CheckoutOptions = {},
): Promise<void> {
  await runGit(
    parallelCheckout(git, checkouts),
    ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree],
    options,
  );
}

/** The files that are gone, or whose stat data, ctime and inode included, are not those in the index. */
export function listStaleEntries(git: Git): Promise<string[]> {
  return readFields(git, ['diff-files', '-z', '--name-only', '--no-renames', '--ignore-submodules=all']);
}

/** Those of `paths` that go through a filter driver, by the attributes in the index. */
export async function listFilteredPaths(git: Git, paths: readonly string[]): Promise<string[]> {
  const fields = await readFields(git, ['check-attr', '--cached', '-z', '--stdin', 'filter'], {
    input: toFields(paths),
  });
  return paths.filter((_path, at) => !['unspecified', 'unset'].includes(fields[at * 3 + 2] ?? ''));
}

export async function listIgnoredPaths(git: Git, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // This command takes no pathspec magic, not even "literal", so `./` keeps a leading colon from reading as such.
  const options = {
    input: toFields(paths.map((path) => `./${path}`)),
    env: { GIT_LITERAL_PATHSPECS: '0' },
    allow: [1],
  };
  return (await readFields(git, ['check-ignore', '-z', '--stdin'], options)).map((path) => path.slice(2));
}

/** Brings the index's stat data up to date. Returns false if a file that is there differs from the index. */
export async function refreshIndex(git: Git): Promise<boolean> {
  return (await runGit(git, ['update-index', '--ignore-missing', '--refresh'], { allow: [1] })).exitCode === 0;
}
