import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { initializeSubmodules, pinSubmoduleBaselines, type Replay } from '@coppice/capture';
import { fsPath, ifPresent, isPresent, statIfPresent } from '@coppice/core';
import {
  checkOutPaths,
  checkoutSettings,
  diffTrees,
  type Git,
  isFileMode,
  revertOf,
  setEntries,
  stagePaths,
  type TreeChange,
  writeTree,
} from '@coppice/git';
import { type CreateRequest, gitIn, type Run, reportStep, saveRecord } from '@coppice/store';
import { checkOut, type Parts } from './check-out.ts';

/** Fills a registered worktree with its files, straight at the baseline if there is one. */
export async function populateWorktree(request: CreateRequest, run: Run, parts: Parts): Promise<void> {
  const { gitDir, replay } = parts;
  const { source, options, config, head } = request;
  const branchAt = recordBaseline(run, replay);
  await pinSubmoduleBaselines(run, replay.submoduleBaselines);

  const { path, initialCommit, startCommit } = run.record;
  const git = { ...gitIn(run.clone, path), signal: options.signal, settings: checkoutSettings(request.gitConfig) };
  reportStep(options, 'checkout', 'Checking out files');
  await checkOut(request, run, git, parts, branchAt);
  const files = replay.changes.filter(({ mode }) => isFileMode(mode));
  // The user has these even where a sparse checkout would leave them out.
  const absent = files.map((file) => file.path).filter((file) => !isPresent(join(path, file)));
  await checkOutPaths(git, absent);
  if (source.top && startCommit === head) await keepLineEndings(git, source.top, initialCommit, files);

  if (!replay.hasGitlinks && !isPresent(join(path, '.gitmodules'))) return;
  reportStep(options, 'submodules', 'Initializing submodules');
  const lenders = { checkout: source.top, gitDirs: [source.gitDir, source.commonDir] };
  await initializeSubmodules(run, { git, gitDir, prefix: '' }, lenders, config.submodules);
}

/** Returns the commit that the branch is at, which stays on record so that a recovery knows it to be Coppice's. */
function recordBaseline(run: Run, { baseline }: Replay): string {
  const { startCommit, initialCommit: branchAt } = run.record;
  saveRecord(run, {
    initialCommit: baseline ?? startCommit,
    dropBranchAt: branchAt,
    ...(baseline && { baseline, baseCommit: baseline }),
  });
  return branchAt;
}

/** A replayed file has been through git's conversions. Where they changed it, the run gets the user's own bytes. */
async function keepLineEndings(
  git: Git,
  source: string,
  baseline: string,
  files: readonly TreeChange[],
): Promise<void> {
  const converted = files
    .map(({ path }) => path)
    .filter((path) => {
      const [theirs, ours] = [source, git.cwd].map((top) => statIfPresent(join(top, path)));
      return theirs?.isFile() && ours?.isFile() && theirs.size !== ours.size;
    });
  if (converted.length === 0) return;
  for (const path of converted) ifPresent(() => copyFileSync(fsPath(join(source, path)), fsPath(join(git.cwd, path))));
  await stagePaths(git, converted);
  // The user may have edited one since the snapshot, and that edit must not be taken for the run's.
  const edited = await diffTrees(git, baseline, await writeTree(git));
  await setEntries(git, edited.map(revertOf));
  await checkOutPaths(
    git,
    edited.map(({ path }) => path),
  );
}
