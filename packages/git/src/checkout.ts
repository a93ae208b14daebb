import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { GitConfig } from './config.ts';
import { type Git, type GitResult, type RunOptions, runGit, toFields } from './run.ts';
import { GITLINK_MODE, isFileMode, type TreeChange } from './trees.ts';

/** Git matches each entry of the index against each path that it is given, so only this many are worth naming. */
const FEW_PATHS = 64;

export interface CheckoutOptions extends Pick<RunOptions, 'onSpawn'> {
  /** How many checkouts are under way, this one included. */
  checkouts?: number;
}

/**
 * Workers also wait on the disk, so two for each core do better than one. They cost more in all, though, so there are
 * none once the checkouts that are under way keep the cores busy by themselves.
 */
function parallelCheckout(git: Git, checkouts = 1): Git {
  const cores = availableParallelism();
  const workers = checkouts > 1 && checkouts >= cores ? 1 : Math.min(Math.floor((2 * cores) / checkouts), 8);
  return { ...git, settings: [`checkout.workers=${workers}`, ...(git.settings ?? [])] };
}

/** Fills the folder and the index from a tree-ish. It moves no ref. */
export async function checkOutTree(git: Git, tree: string, options: CheckoutOptions = {}): Promise<void> {
  const args = ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree];
  await runGit(parallelCheckout(git, options.checkouts), args, options);
}

/** As `checkOutTree`, and also moves HEAD's branch to `commit`. Only for a worktree that holds no work. */
export async function resetHard(git: Git, commit: string, options: CheckoutOptions = {}): Promise<void> {
  const args = ['reset', '--quiet', '--hard', '--no-recurse-submodules', commit, '--'];
  await runGit(parallelCheckout(git, options.checkouts), args, options);
}

/** Takes an index and files that are exactly at `from` to `to`, and looks at no other file. Moves no ref. */
export async function switchTrees(
  git: Git,
  { from, to, changes }: { from: string; to: string; changes: readonly TreeChange[] },
  config: GitConfig,
  options: Pick<RunOptions, 'onSpawn'>,
): Promise<boolean> {
  if (changes.length === 0) return true;
  // With no deletion, no path can be in another's way, not even where the file system folds case.
  // `git checkout` fires a hook, which not every git that has hooks in its config can turn off.
  const byName =
    !hasConfiguredHooks(config) &&
    changes.length <= FEW_PATHS &&
    changes.every(({ mode, oldMode }) => isFileMode(mode) && oldMode !== GITLINK_MODE);
  const args = byName
    ? ['checkout', '--quiet', '--no-recurse-submodules', '--pathspec-from-file=-', '--pathspec-file-nul', to, '--']
    : ['read-tree', '-m', '-u', '--no-recurse-submodules', from, to];
  const input = byName ? toFields(changes.map(({ path }) => path)) : '';
  return (await runGit(parallelCheckout(git), args, { ...options, input, allow: 'any' })).exitCode === 0;
}

/** Writes files from the index, also those outside a sparse checkout. */
export async function checkOutPaths(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const args = ['checkout-index', '--force', '--index', '--ignore-skip-worktree-bits', '-z', '--stdin'];
  await runGit(git, args, { input: toFields(paths) });
}

/** Writes files of the index below `folder`, as a checkout would: with their modes, line endings and filters. */
export async function exportFiles(git: Git, paths: readonly string[], folder: string): Promise<void> {
  if (paths.length === 0) return;
  await runGit(git, ['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], { input: toFields(paths) });
}

/** A filter other than Git LFS may call a script in the tree. */
export function hasOwnFilter(config: GitConfig): boolean {
  return [...config.keys()].some((key) => /^filter\.(?!lfs\.).*\.(smudge|process)$/.test(key));
}

/** Workers would write a filter's script only after the files that go through the filter. */
export function checkoutSettings(config: GitConfig): string[] {
  return hasOwnFilter(config) ? ['checkout.workers=1'] : [];
}

/** Newer gits also take hooks from the config. */
export function hasConfiguredHooks(config: GitConfig): boolean {
  return [...config.keys()].some((key) => key.startsWith('hook.'));
}

/** Where git looks for hooks when it runs in `checkout`. */
export function hooksFolder(config: GitConfig, commonDir: string, checkout: string): string {
  const configured = config.get('core.hookspath');
  if (configured === undefined) return join(commonDir, 'hooks');
  return resolve(checkout, configured.replace(/^~(?=\/|$)/, homedir));
}

/** Calls the hook as `git worktree add` would, with the user's own config and no time limit. */
export function runPostCheckout(
  git: Git,
  commit: string,
  options: Pick<RunOptions, 'onSpawn' | 'output'>,
): Promise<GitResult> {
  const args = ['hook', 'run', '--ignore-missing', 'post-checkout', '--', '0'.repeat(commit.length), commit, '1'];
  return runGit(git, args, { ...options, asUser: true, allow: 'any' });
}
