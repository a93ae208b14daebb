import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { allOf, fsPath, ifPresent, isPresent, statIfPresent } from '@coppice/core';
import {
  branchRef,
  checkOutPaths,
  diffTrees,
  type Git,
  resetHard,
  revertOf,
  setEntries,
  stagePaths,
  switchTrees,
  type TreeChange,
  updateRefs,
  writeTree,
} from '@coppice/git';
import { gitIn } from '../clone/clone.ts';
import { reportStep } from '../context.ts';
import { moveSpareIn, type Spare } from '../pool/claim.ts';
import { readConditions } from '../pool/conditions.ts';
import { noteOrigin } from '../pool/recycle.ts';
import { worktreeRecords } from '../records/worktree-record.ts';
import { type Run, saveRecord } from '../run/hold.ts';
import type { Replay } from '../snapshot/baseline.ts';
import { initializeSubmodules, pinSubmoduleBaselines } from '../submodules/initialize.ts';
import type { Request } from './request.ts';

/** What the steps that ran side by side have made. */
interface Parts {
  gitDir: string;
  replay: Replay;
  spare: Spare | undefined;
}

/** Fills a registered worktree with its files, straight at the baseline if there is one. */
export async function populateWorktree(request: Request, run: Run, parts: Parts): Promise<void> {
  const { gitDir, replay } = parts;
  const { source, options, config, head } = request;
  const branchAt = await recordBaseline(run, replay);
  await pinSubmoduleBaselines(run, replay.submoduleBaselines);

  const { path, initialCommit, startCommit } = run.record;
  const git = { ...gitIn(run.clone, path), signal: options.signal };
  reportStep(options, 'checkout', 'Checking out files');
  await checkOut(request, run, git, { ...parts, branchAt });
  const files = replay.changes.filter(({ mode }) => /^1[02]0/.test(mode));
  // The user has these even where a sparse checkout would leave them out.
  await checkOutPaths(
    git,
    files.map((file) => file.path).filter((file) => !isPresent(join(path, file))),
  );
  if (source.top && startCommit === head) await keepLineEndings(git, source.top, initialCommit, files);

  if (!replay.hasGitlinks && !isPresent(join(path, '.gitmodules'))) return;
  reportStep(options, 'submodules', 'Initializing submodules');
  const lenders = { checkout: source.top, gitDirs: [source.gitDir, source.commonDir] };
  await initializeSubmodules(run, { git, gitDir, prefix: '' }, lenders, config.submodules);
}

/** Returns the commit that the branch is at, which is always one that a recovery knows to be Coppice's. */
async function recordBaseline(run: Run, { baseline }: Replay): Promise<string> {
  const { startCommit, initialCommit: guessed } = run.record;
  const initialCommit = baseline ?? startCommit;
  if (guessed !== initialCommit && guessed !== startCommit) await moveBranch(run, guessed, startCommit);
  saveRecord(run, { initialCommit, ...(baseline && { baseline, baseCommit: baseline }) });
  return guessed === initialCommit ? guessed : startCommit;
}

function countCreates({ clone }: Run): number {
  return Math.max(worktreeRecords.list(clone).records.filter(({ phase }) => phase === 'making').length, 1);
}

function moveBranch({ clone, branch }: Run, from: string, to: string): Promise<void> {
  return updateRefs(clone.git, [{ ref: branchRef(branch), from, to }], 'baseline');
}

async function checkOut(
  request: Request,
  run: Run,
  git: Git,
  { gitDir, replay, spare, branchAt }: Parts & { branchAt: string },
): Promise<void> {
  const { initialCommit: commit, commonDir, untrusted } = run.record;
  const tree = replay.baseline ? replay.tree : commit;
  const reused = spare && (await moveSpareIn(spare, run, gitDir, tree));
  const asWorker = { onSpawn: (pid: number) => run.lease.addWorker(pid) };
  const at = reused?.at;
  const [arrived] = await allOf([
    at !== undefined && (at === commit || switchTrees(git, at, commit, asWorker)),
    at !== undefined && branchAt !== commit && moveBranch(run, branchAt, commit),
  ]);
  if (!arrived) await resetHard(git, commit, { ...asWorker, checkouts: countCreates(run) });

  const conditions = readConditions(request);
  const { size: poolSize, keep } = request.config.pool;
  if (conditions)
    noteOrigin(gitDir, {
      ...conditions,
      commonDir,
      commit,
      tree,
      poolSize,
      keep: untrusted ? [] : keep,
      inherited: reused?.inherited ?? null,
    });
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
  // The user may have edited one since the snapshot, and that edit must not pass for the run's.
  const edited = await diffTrees(git, baseline, await writeTree(git));
  await setEntries(git, edited.map(revertOf));
  await checkOutPaths(
    git,
    edited.map(({ path }) => path),
  );
}
