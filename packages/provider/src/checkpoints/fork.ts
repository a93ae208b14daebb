// A fork is a new worktree with its parent's base, in which the parent's commits and files count as work.
//   1. Read the parent, where another create would capture the source. The worktree is checked out at the commit of
//      the parent's files, as it would be at a baseline.
//   2. Record the parent's base and baseline.
//   3. After hooks and setup, move HEAD and the index back to the parent's, which leaves its uncommitted work
//      uncommitted. Any earlier, its untracked files would be taken for files that setup made, and not be delivered.
import { join, resolve } from 'node:path';
import {
  type Replay,
  type RunState,
  readInheritance,
  readStopped,
  withoutCommittedSidecars,
  writeStoppedFiles,
} from '@coppice/capture';
import { hasCode, isPresent, listNames, printable, removeFile } from '@coppice/core';
import {
  branchRef,
  diffTrees,
  type Git,
  isAncestor,
  readGitLink,
  setEntries,
  setStages,
  updateRefs,
} from '@coppice/git';
import {
  type CreateRequest,
  gitIn,
  makeScratch,
  proveWork,
  type Run,
  reportStep,
  START_REF,
  type SubmoduleState,
  saveRecord,
} from '@coppice/store';
import type { Parent } from './parent.ts';

export interface Fork {
  state: RunState;
  /** For filling the worktree, in place of the source's. */
  replay: Replay;
  /** Set if the parent is another clone's run. */
  isForeign: boolean;
}

const ATTEMPTS = 5;

/** Step 1. */
export async function readFork({ options }: CreateRequest, run: Run, parent: Parent): Promise<Fork> {
  const { clone, record, warnings } = run;
  reportStep(options, 'checkpoint', "Capturing the parent's work");
  const { commit, tree, note, warnings: leftOut = [] } = await parent.read();
  warnings.push(...leftOut);
  const changes = await diffTrees(clone.git, record.startCommit, commit);
  const submoduleBaselines = new Map(
    note.submodules.flatMap(({ home, start, startsAtBaseline }) => {
      const gitDir = home && resolve(clone.commonDir, home);
      return startsAtBaseline && start && gitDir && isPresent(gitDir) ? [[gitDir, start] as const] : [];
    }),
  );
  const files = { baseline: commit, tree, changes, submoduleBaselines, hasGitlinks: note.submodules.length > 0 };
  const replay = { ...files, untrackedCount: 0, sourceDirty: false, warnings: [] };
  return { state: { commit, tree, note }, replay, isForeign: options.takeOver !== undefined };
}

/** Step 2. */
export async function inheritBase(run: Run, { state }: Fork): Promise<void> {
  saveRecord(run, await readInheritance(run.clone.git, state.note));
}

/** Step 3. */
export async function finishFork(run: Run, { state, gitDir, isForeign }: Fork & { gitDir: string }): Promise<void> {
  const { clone, branch, record, warnings } = run;
  const git = gitIn(clone, record.path);
  const note = await moveHead(run, git, state);
  const { head, index, stopped } = note;
  await setEntries(git, await diffTrees(git, state.commit, index ?? head));
  if (stopped) {
    // Other branches that a rebase was to move are not this clone's, if the run comes from another.
    const { files, stages } = await readStopped(git, isForeign ? { ...note, branch: '' } : note, branch);
    await setStages(git, stages);
    await writeStoppedFiles(git, gitDir, { files });
  }
  const empty: string[] = [];
  for (const submodule of note.submodules) if (!(await uncommitSubmodule(git, submodule))) empty.push(submodule.path);
  const inherited = record.inherited && { ...record.inherited, tips: [...new Set([head, note.tip ?? head])] };
  saveRecord(run, { initialCommit: record.baseCommit, inherited });

  const parent = printable(note.branch);
  if (empty.length > 0) warnings.push(`The fork lacks the work of ${parent} in these submodules: ${listNames(empty)}.`);
  if (stopped && stopped.operation !== 'bisect') {
    const what = stopped.operation ? `is in the middle of git ${stopped.operation}` : 'has unresolved conflicts';
    warnings.push(`${parent} ${what}${isForeign ? '' : `, and so ${stopped.operation ? 'is' : 'has'} the fork`}.`);
  } else if (note.tip && note.tip !== head && !(await isAncestor(git, note.tip, head))) {
    warnings.push(
      `The ${isForeign ? 'run goes on' : 'fork starts'} at the HEAD of ${parent}, ${head.slice(0, 10)}, which lacks commits of that branch.`,
    );
  }
}

/** Returns the note with the commits that the fork has. A gc can take rewritten ones before the branch reaches them. */
async function moveHead(run: Run, git: Git, { commit, note: stored }: RunState): Promise<RunState['note']> {
  const ref = branchRef(run.branch);
  for (let attempt = 1; ; attempt++) {
    try {
      const note = await withoutCommittedSidecars(git, stored, makeScratch(run));
      const { head, headBranch, stopped } = note;
      const isRebasing = stopped?.operation === 'rebase' && headBranch === null;
      const tip = (isRebasing && note.tip) || head;
      if (tip === commit) return note;
      // So that a recovery knows either commit to be Coppice's.
      saveRecord(run, { dropBranchAt: tip });
      // Through the worktree's git, which also writes the log of its HEAD.
      await updateRefs(git, [{ ref, to: tip }], 'fork');
      if (tip !== stored.tip && tip !== stored.head) await proveWork(run.clone.git, { ref, commit: tip }, [commit]);
      if (isRebasing) await updateRefs(git, [{ ref: 'HEAD', to: head }], 'fork');
      return note;
    } catch (error) {
      if (attempt === ATTEMPTS || !hasCode(error, 'GIT_FAILED', 'OBJECTS_MISSING')) throw error;
    }
  }
}

/** Returns false if the parent had work there, and the fork has no checkout of it. */
async function uncommitSubmodule(top: Git, { path, head, files, start }: SubmoduleState): Promise<boolean> {
  if (files === start) return true;
  const git = { ...top, cwd: join(top.cwd, path) };
  const gitDir = readGitLink(git.cwd);
  if (!gitDir) return false;
  // Each commit that HEAD has been on is rescued as work when the run ends, and `files` is none of the run's.
  removeFile(join(gitDir, 'logs', 'HEAD'));
  await updateRefs(
    git,
    [
      { ref: 'HEAD', to: head },
      { ref: START_REF, to: start },
    ],
    'fork',
  );
  await setEntries(git, await diffTrees(git, files, head));
  return true;
}
