// What a checkpoint must be like to go to another clone. The sender makes it so, and the receiver trusts none of it.
import { join } from 'node:path';
import { type RunState, readStopped, withoutCommittedSidecars } from '@coppice/capture';
import { hasCode, listNames, printable } from '@coppice/core';
import {
  findBranchNameFault,
  type Git,
  listCommits,
  type RefCommit,
  readCommit,
  readCommits,
  SCRATCH_COMMITTER,
  writeCommit,
} from '@coppice/git';
import {
  CHECKPOINT_TRAILER,
  type CheckpointNote,
  type FenceNote,
  type Found,
  fenceRef,
  gitIn,
  parseCheckpointNote,
  parseFenceNote,
  type SubmoduleState,
} from '@coppice/store';
import { isLabel } from './names.ts';

/** Why a checkpoint cannot be published, and the way out. */
export interface Unfit {
  why: string;
  hint: string;
}

/** A published run, as it was fetched. */
export interface Fetched extends RunState {
  fence: FenceNote & { commit: string };
}

/** Returns a commit like the checkpoint's, without sidecars in its history and without paths of this clone. */
export async function makePortable(found: Found, state: RunState, scratch: string): Promise<string | Unfit> {
  const { git } = found.clone;
  const { commit, tree, note: own } = state;
  const unshared = await findUnsharedSubmodules(found, own.submodules);
  if (unshared.length > 0) {
    const why = `it has work in submodules that their remotes lack: ${listNames(unshared)}.`;
    return { why, hint: 'Commit and push that work in each submodule.' };
  }
  const { head, tip, stopped, lineage, recordedBase, index } = own;
  const { parents, message } = await readCommit(git, commit);
  const cleanHead = async (one: string): Promise<string> =>
    (await withoutCommittedSidecars(git, { ...own, head: one, tip: null }, scratch)).head;
  // Git's files for a stopped command name the commits as they are.
  const isPlain = !stopped && (tip ?? head) === head && lineage.baseCommit === recordedBase;
  for (const parent of isPlain ? [] : parents) {
    if ((await cleanHead(parent)) === parent) continue;
    const why =
      "the run committed the engine's files, and they cannot be taken out while it is off its branch or base, or in a stopped git command.";
    return { why, hint: 'Finish that command, or go back to the branch.' };
  }
  const clean = isPlain ? await cleanHead(head) : head;
  if (clean === head && own.submodules.length === 0) return commit;

  const submodules = own.submodules.map(({ path, files }) => sharedSubmodule(path, files));
  const note = { ...own, head: clean, tip: tip === head ? clean : tip, submodules };
  const staged =
    index && clean !== head
      ? [await writeCommit(git, { tree: index, parents: [clean], message: 'The index\n' }, SCRATCH_COMMITTER)]
      : [];
  const described = `${message.split('\n')[0]}\n\n${CHECKPOINT_TRAILER}: ${JSON.stringify(note)}\n`;
  const content = { tree, parents: clean === head ? parents : [clean, ...staged], message: described };
  return writeCommit(git, content, SCRATCH_COMMITTER);
}

/** A push carries only the ids of a submodule's commits, so the other clone must be able to fetch them. */
async function findUnsharedSubmodules({ clone, record }: Found, submodules: SubmoduleState[]): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, head, files, start, startsAtBaseline } of submodules) {
    if (files === start && !startsAtBaseline) continue;
    const git = gitIn(clone, join(record.path, path));
    if (files !== head || (await listCommits(git, ['-1', head, '--not', '--remotes'])).length > 0) paths.push(path);
  }
  return paths;
}

function sharedSubmodule(path: string, commit: string): SubmoduleState {
  return { path, head: commit, files: commit, start: commit, home: null, startsAtBaseline: false };
}

/** Returns what is wrong with a fetched fence, as the end of a sentence, if it is not as Coppice writes them. */
export async function readFetched(git: Git, { ref, commit, tree, message }: RefCommit): Promise<Fetched | string> {
  const fence = tree ? parseFenceNote(message) : undefined;
  if (!fence) return 'it is no run, or one of a later version of Coppice';
  if (findBranchNameFault(fence.branch) || fenceRef(fence.branch) !== ref) return 'it names another branch';
  const [parent] = (await readCommit(git, commit)).parents;
  const checkpoint = parent === undefined ? undefined : await readCommit(git, parent);
  const note = checkpoint && parseCheckpointNote(checkpoint.message);
  if (!parent || !checkpoint || !note) return 'it has no checkpoint, or one of a later version of Coppice';
  const fault = findFaultInWords(note, fence.branch) ?? (await findFaultInObjects(git, note, checkpoint.parents));
  return fault
    ? `its checkpoint has a wrong ${fault}`
    : { commit: parent, tree: checkpoint.tree, note, fence: { ...fence, commit } };
}

function findFaultInWords(note: CheckpointNote, branch: string): string | undefined {
  const { label, lineage, headBranch, submodules, stopped } = note;
  const isWord = (word: string): boolean => /^[0-9a-z-]{1,40}$/.test(word);
  const isShared = ({ path, head, files, start, home, startsAtBaseline }: SubmoduleState): boolean =>
    head === files &&
    start === files &&
    home === null &&
    !startsAtBaseline &&
    !/(^|[/\\])(\.\.|\.git)?([/\\]|$)/i.test(path);
  const { target } = lineage;
  const checks = {
    branch: note.branch === branch && (headBranch === null || !findBranchNameFault(headBranch)),
    label: label === null || isLabel(label),
    'id or reason': [note.runId, note.worktreeId, note.reason, stopped?.operation ?? 'none'].every(isWord),
    time: printable(note.createdAt) === note.createdAt && !Number.isNaN(Date.parse(note.createdAt)),
    target: target === null || (/^refs\/(heads|remotes)\/[^-]/.test(target) && !findBranchNameFault(target)),
    submodule: submodules.every(isShared),
  };
  return Object.entries(checks).find(([, isRight]) => !isRight)?.[0];
}

/** All that it names must have come with it. Otherwise it could have a run publish what only this clone has. */
async function findFaultInObjects(
  git: Git,
  note: CheckpointNote,
  parents: readonly string[],
): Promise<string | undefined> {
  const { head, tip, index, stopped, lineage, recordedBase } = note;
  if (parents[0] !== head || (tip !== null && !parents.includes(tip))) return 'head';
  const trees = (await readCommits(git, parents)).map(({ tree }) => tree);
  if ([index, stopped?.tree].some((one) => one && !trees.includes(one))) return 'index';
  const named = [lineage.baseCommit, recordedBase, lineage.baseline ?? head, ...lineage.takenIn].map(
    (one) => `${one}^{commit}`,
  );
  const outside = await listCommits(git, ['-1', ...named, '--not', ...parents]).catch((error: unknown) => {
    if (!hasCode(error, 'GIT_FAILED')) throw error;
    return named;
  });
  if (outside.length > 0) return 'base';
  return (await isStoppedSound(git, note)) ? undefined : 'stopped command';
}

async function isStoppedSound(git: Git, note: CheckpointNote): Promise<boolean> {
  try {
    const { files, stages } = await readStopped(git, note, note.branch);
    const isStage = ({ path, mode, oid, stage }: (typeof stages)[number]): boolean =>
      typeof path === 'string' &&
      !path.includes('\0') &&
      /^[0-7]{6} [0-9a-f]{40,64} [0-3]$/.test(`${mode} ${oid} ${stage}`);
    return Object.values(files).every((text) => typeof text === 'string') && stages.every(isStage);
  } catch (error) {
    // It is absent, no JSON, or JSON of another shape.
    if (hasCode(error, 'CANCELLED')) throw error;
    return false;
  }
}
