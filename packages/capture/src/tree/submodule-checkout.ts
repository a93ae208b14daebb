import { join } from 'node:path';
import { CoppiceError, hasCode, isPresent, listNames, messageOf } from '@coppice/core';
import {
  borrowRepository,
  discover,
  fetchSubmodules,
  type Git,
  keepNewObjects,
  listFiles,
  readConfig,
  readGitLink,
  readSubmoduleNames,
  resetHard,
  resolveCommit,
  updateRefs,
} from '@coppice/git';
import {
  type Config,
  carryCommitSettings,
  type Run,
  START_REF,
  saveRecord,
  setSavedRef,
  submoduleBaselineRef,
} from '@coppice/store';
import { copyFilterState } from './filter-state.ts';
import type { Checkout } from './private-index.ts';
import { gitAt, noteUsersCopy } from './submodule-repositories.ts';

/** The places in the user's clone where a checkout's submodules may have their objects. */
export interface UsersCopies {
  checkout: string | null;
  gitDirs: string[];
}

export async function initializeSubmodules(
  run: Run,
  worktree: Checkout,
  copies: UsersCopies,
  mode: Config['submodules'],
): Promise<void> {
  if (mode === 'none') return;
  try {
    const empty = await initializeIn(run, worktree, copies, mode);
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

/** The baseline's gitlinks name commits that only these refs keep alive in the source's submodules. */
export async function pinSubmoduleBaselines(run: Run, baselines: ReadonlyMap<string, string>): Promise<void> {
  if (baselines.size > 0) saveRecord(run, { submoduleBaselines: [...baselines.keys()] });
  for (const [gitDir, commit] of baselines) {
    await setPin(run, gitDir, commit);
    const git = gitAt(run.clone.git, gitDir);
    await keepNewObjects(git, (await discover(git)).commonDir, [commit], `${commit}^`);
  }
}

export async function unpinSubmoduleBaselines(run: Run): Promise<void> {
  for (const gitDir of run.record.submoduleBaselines.filter(isPresent)) await setPin(run, gitDir, null);
}

function setPin({ clone, branch, record }: Run, gitDir: string, to: string | null): Promise<void> {
  return setSavedRef(gitAt(clone.git, gitDir), branch, submoduleBaselineRef(branch, record.id), to);
}

/** Returns the submodules that stay empty. */
async function initializeIn(
  run: Run,
  parent: Checkout,
  copies: UsersCopies,
  mode: Config['submodules'],
): Promise<string[]> {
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
    const places = [
      checkout && readGitLink(checkout),
      ...copies.gitDirs.map((gitDir) => join(gitDir, 'modules', name)),
    ];
    const usersCopy = await findCopyWith(git, places, commit);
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
    empty.push(...(await initializeIn(run, submodule, { checkout, gitDirs: [usersCopy] }, mode)));
  }
  if (mode !== 'fetch') return [...empty, ...lacking.map((path) => parent.prefix + path)];
  if (lacking.length > 0) await fetchSubmodules(parent.git, lacking);
  return empty;
}

async function findCopyWith(
  git: Git,
  places: (string | null | undefined)[],
  commit: string,
): Promise<string | undefined> {
  for (const place of new Set(places)) {
    if (place && isPresent(join(place, 'HEAD')) && (await resolveCommit(gitAt(git, place), commit))) return place;
  }
  return undefined;
}
