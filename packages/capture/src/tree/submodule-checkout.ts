import { join } from 'node:path';
import { CoppiceError, hasCode, isPresent, listNames, messageOf } from '@coppice/core';
import {
  borrowRepository,
  fetchSubmodules,
  type Git,
  listFiles,
  readConfig,
  readGitLink,
  readSubmoduleNames,
  resetHard,
  resolveCommit,
  updateRefs,
} from '@coppice/git';
import { type Config, carryCommitSettings, type Run, START_REF } from '@coppice/store';
import { copyFilterState } from './filters.ts';
import type { Checkout } from './private-index.ts';
import { gitAt, noteUsersCopy } from './submodule-repositories.ts';

/** The places in the user's clone where a checkout's submodules may have their objects. */
export interface UsersCopies {
  checkout: string | null;
  gitDirs: string[];
  /** The setting `submodules`, which says whether what they lack is fetched. */
  mode: Config['submodules'];
}

export async function initializeSubmodules(run: Run, worktree: Checkout, copies: UsersCopies): Promise<void> {
  if (copies.mode === 'none') return;
  try {
    const empty = await initializeIn(run, worktree, copies);
    if (empty.length === 0) return;
    run.warnings.push(
      `These submodules are empty, because the source does not have their commits: ${listNames(empty)}. ` +
        'Run `git submodule update --init` in the source or the worktree, or set `submodules: fetch`.',
    );
  } catch (cause) {
    if (!hasCode(cause, 'GIT_FAILED')) throw cause;
    throw new CoppiceError('SUBMODULE_FAILED', `Submodule initialization failed: ${messageOf(cause)}`, {
      hint: 'Check that `git submodule update --init --recursive` works in the source, or set `submodules: none`.',
      cause,
    });
  }
}

/** Returns the submodules that stay empty. */
async function initializeIn(run: Run, parent: Checkout, copies: UsersCopies): Promise<string[]> {
  const { gitlinks } = await listFiles(parent.git, { untracked: false });
  const names = await readSubmoduleNames(parent.git);
  const lacking: string[] = [];
  const empty: string[] = [];
  for (const [path, commit] of gitlinks) {
    const git = { ...parent.git, cwd: join(parent.git.cwd, path) };
    // A sparse checkout leaves the folder out.
    if (!isPresent(git.cwd)) continue;
    const name = names.get(path) ?? path;
    const checkout = copies.checkout && join(copies.checkout, path);
    const inGitDirs = copies.gitDirs.map((gitDir) => join(gitDir, 'modules', name));
    const usersCopy = await findCopyWith(git, [(checkout && readGitLink(checkout)) ?? '', ...inGitDirs], commit);
    if (!usersCopy) {
      if (names.has(path)) lacking.push(path);
      continue;
    }
    const gitDir = join(parent.gitDir, 'modules', name);
    await borrowRepository(git, gitDir, gitAt(git, usersCopy), commit);
    noteUsersCopy(run.clone, gitDir, usersCopy);
    const origin = { git: gitAt(git, usersCopy), config: await readConfig(gitAt(git, usersCopy)) };
    copyFilterState(origin.config, [usersCopy], gitDir);
    run.warnings.push(...(await carryCommitSettings(origin, { git, gitDir }, { withIdentity: true })));
    await updateRefs(git, [{ ref: START_REF, to: commit }], 'submodule');
    await resetHard(git, commit);
    const submodule = { git, gitDir, prefix: `${parent.prefix}${path}/` };
    empty.push(...(await initializeIn(run, submodule, { ...copies, checkout, gitDirs: [usersCopy] })));
  }
  if (copies.mode !== 'fetch') return [...empty, ...lacking.map((path) => parent.prefix + path)];
  if (lacking.length > 0) await fetchSubmodules(parent.git, lacking);
  return empty;
}

async function findCopyWith(git: Git, places: string[], commit: string): Promise<string | undefined> {
  for (const place of new Set(places)) {
    if (place && isPresent(join(place, 'HEAD')) && (await resolveCommit(gitAt(git, place), commit))) return place;
  }
  return undefined;
}
