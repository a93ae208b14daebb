import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  diffToReplay,
  initializeSubmodules,
  nameTree,
  pinSubmoduleBaselines,
  type Replay,
  startMonitorSoon,
} from '@coppice/capture';
import { allOf, deleteTree, fsPath, ifPresent, isPresent, readEntries, removeFile, statIfPresent } from '@coppice/core';
import {
  branchRef,
  checkOutPaths,
  checkoutSettings,
  diffTrees,
  type Git,
  isAttributesFile,
  isFileMode,
  keepNewObjects,
  resetHard,
  revertOf,
  setEntries,
  stagePaths,
  switchTrees,
  trustIndex,
  updateRefs,
  writeTree,
} from '@coppice/git';
import { readLease } from '@coppice/lease';
import { type CreateRequest, gitIn, leaseSlot, type Run, reportStep, saveRecord } from '@coppice/store';
import { type InPlace, moveSpareIn } from '../pool/claim.ts';
import { readConditions } from '../pool/conditions.ts';
import { noteOrigin } from '../pool/recycle.ts';
import { checkoutOptions, type EarlyStart } from './early-checkout.ts';

/** Fills a registered worktree with its files, straight at the baseline if there is one. */
export async function populateWorktree(request: CreateRequest, run: Run, parts: Parts): Promise<void> {
  const { gitDir, replay } = parts;
  const { source, options, config, head } = request;
  const { baseline } = replay;
  saveRecord(run, {
    initialCommit: baseline ?? run.record.startCommit,
    // The commit that the branch is at stays on record, so that a recovery knows it to be Coppice's.
    dropBranchAt: run.record.initialCommit,
    ...(baseline && { baseline, baseCommit: baseline }),
  });
  await pinSubmoduleBaselines(run, replay.submoduleBaselines);

  const { path, initialCommit, startCommit } = run.record;
  const git = { ...gitIn(run.clone, path), signal: options.signal, settings: checkoutSettings(request.gitConfig) };
  reportStep(options, 'checkout', 'Checking out files');
  await checkOut(request, run, git, parts);
  const isHeld = (): boolean => readLease(leaseSlot(run.clone, run.branch)) !== undefined;
  await startMonitorSoon(request, { git: gitIn(run.clone, path), gitDir, prefix: '' }, isHeld);
  const files = replay.changes.filter(({ mode }) => isFileMode(mode)).map((file) => file.path);
  // The user has these even where a sparse checkout would leave them out.
  const absent = files.filter((file) => !isPresent(join(path, file)));
  await checkOutPaths(git, absent);
  if (source.top && startCommit === head) await keepLineEndings(git, source.top, initialCommit, files);

  if (!replay.hasGitlinks && !isPresent(join(path, '.gitmodules'))) return;
  reportStep(options, 'submodules', 'Initializing submodules');
  const lenders = { checkout: source.top, gitDirs: [source.gitDir, source.commonDir], mode: config.submodules };
  await initializeSubmodules(run, { git, gitDir, prefix: '' }, lenders);
}

/** A replayed file has been through git's conversions. Where they changed it, the run gets the user's own bytes. */
async function keepLineEndings(git: Git, source: string, baseline: string, files: string[]): Promise<void> {
  const converted = files.filter((path) => {
    const [theirs, ours] = [source, git.cwd].map((top) => statIfPresent(join(top, path)));
    return theirs?.isFile() && ours?.isFile() && theirs.size !== ours.size;
  });
  if (converted.length === 0) return;
  for (const path of converted) ifPresent(() => copyFileSync(fsPath(join(source, path)), fsPath(join(git.cwd, path))));
  await stagePaths(git, converted);
  // The user may have edited one since the snapshot, and that edit must not be taken for the run's.
  const edited = await diffTrees(git, baseline, await writeTree(git));
  await setEntries(git, edited.map(revertOf));
  const paths = edited.map(({ path }) => path);
  await checkOutPaths(git, paths);
}

/** What the steps that ran side by side have made. */
export interface Parts extends EarlyStart {
  gitDir: string;
  replay: Replay;
}

/** Takes the files, the index and the branch to the worktree's first commit. */
async function checkOut(request: CreateRequest, run: Run, git: Git, parts: Parts): Promise<void> {
  const { gitDir, replay, spare, early } = parts;
  const { initialCommit: commit, startCommit, commonDir, untrusted } = run.record;
  const switchFiles = async (): Promise<{ switched: boolean; inherited: InPlace['inherited'] }> => {
    const moving = spare ? moveSpareIn(spare, request, run, parts) : awaitEarlyCheckout(run, git, parts);
    const { at, changes = [], inherited = null } = (await moving) ?? {};
    const options = { onSpawn: (pid: number) => run.lease.addWorker(pid) };
    const switched =
      at !== undefined && (await switchTrees(git, { from: at, to: commit, changes }, request.gitConfig, options));
    return { switched, inherited };
  };
  const [, { switched, inherited }] = await allOf([keepBaseline(run), switchFiles()]);
  if (!switched && early) {
    // No run has been in the worktree yet, so all that it holds is git's.
    removeFile(join(gitDir, 'index'));
    for (const { name } of readEntries(git.cwd)) if (name !== '.git') deleteTree(join(git.cwd, name));
  }
  if (!switched) await resetHard(git, commit, checkoutOptions(run));

  const conditions = readConditions(request, git.cwd);
  if (!conditions) return;
  const { size: poolSize, keep } = request.config.pool;
  const tree = nameTree(startCommit, replay);
  noteOrigin(gitDir, { ...conditions, commonDir, commit, tree, poolSize, keep: untrusted ? [] : keep, inherited });
}

async function awaitEarlyCheckout({ record }: Run, git: Git, parts: Parts): Promise<InPlace | undefined> {
  const { gitDir, replay, early } = parts;
  if (!early || !(await early.done)) return undefined;
  const changes = await diffToReplay(git, early.tree, record.startCommit, replay);
  // New attributes change how the other files come out.
  if (changes.some(({ path }) => isAttributesFile(path))) return undefined;
  if (changes.length > 0) trustIndex(join(gitDir, 'index'));
  return { at: early.tree, changes, inherited: null };
}

/** Until the branch reaches the baseline, a gc may prune its objects, and files that are in place would not show that. */
async function keepBaseline({ clone, branch, record }: Run): Promise<void> {
  const { initialCommit: to, startCommit } = record;
  const from = record.dropBranchAt ?? to;
  if (from !== to) await updateRefs(clone.git, [{ ref: branchRef(branch), from, to }], 'baseline');
  // The branch's log reaches `from`.
  const made = [from, to].filter((commit) => commit !== startCommit);
  if (made.length > 0) await keepNewObjects(clone.git, clone.commonDir, made, startCommit);
}
