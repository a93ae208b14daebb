// How users name a checkpoint. No branch has a colon in its name, so `BRANCH:2` and `BRANCH:label` are never a branch.
import { findWork, joinCommits, readCheckpoints, type StoredCheckpoint } from '@coppice/capture';
import { CoppiceError, invalidArgument, printable, shellWord } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import { type BranchWork, CHECKPOINT_REFS, type Clone, type DiffOptions, type Source } from '@coppice/store';

const LONGEST_LABEL = 200;
const COMMIT = /^[0-9a-f]{7,}$/;

export function checkLabel(label: unknown): void {
  if (label === undefined || isLabel(label)) return;
  throw invalidArgument(
    `A checkpoint's label must be one line of at most ${LONGEST_LABEL} characters, and not a number.`,
    'Give a few words, as in --label "tests pass".',
  );
}

export function isLabel(label: unknown): boolean {
  const isLine = typeof label === 'string' && label.trim() !== '' && printable(label) === label;
  return isLine && label.length <= LONGEST_LABEL && !/^\d+$/.test(label);
}

/** Of several with one label, the latest. */
export function pickCheckpoint(branch: string, all: readonly StoredCheckpoint[], name: string): StoredCheckpoint {
  const short = name.startsWith(`${branch}:`) ? name.slice(branch.length + 1) : name;
  const picked =
    all.find(({ number }) => String(number) === short) ??
    all.findLast(({ note }) => note.label === name || note.label === short) ??
    all.find((one) => isNamedByGit(one, short));
  if (picked) return picked;
  throw noCheckpoint(branch, `${printable(branch)} has no checkpoint "${printable(short)}".`);
}

export function noCheckpoint(branch: string, message: string): CoppiceError {
  const hint = `\`coppice checkpoint ${printable(shellWord(branch))} --list\` shows those that it has.`;
  return new CoppiceError('NO_CHECKPOINT', message, { hint, branch });
}

/** Takes an id, a ref or a commit. Undefined for any other name, such as a branch or a path. */
export async function findCheckpoint({ git }: Clone, name: string): Promise<StoredCheckpoint | undefined> {
  if (typeof name !== 'string') return undefined;
  const [, branch, rest] = /^([^:/.][^:]*):(?![\\/])(.*)$/s.exec(name) ?? [];
  if (branch !== undefined && rest !== undefined)
    return pickCheckpoint(branch, await readCheckpoints(git, branch), rest);
  const isCommit = COMMIT.test(name) && !(await readRef(git, branchRef(name)));
  if (!isCommit && !name.startsWith(`${CHECKPOINT_REFS}/`)) return undefined;
  return (await readCheckpoints(git)).find((one) => isNamedByGit(one, name));
}

/** As `findWork`, for a reader that also takes a checkpoint. */
export async function findWorkOrCheckpoint(source: Source, name: string, options: DiffOptions): Promise<BranchWork> {
  const checkpoint = await findCheckpoint(source.clone, name);
  if (!checkpoint) return findWork(source, name, options, 'warn');
  const { commit, note } = checkpoint;
  return { branch: note.branch, baseCommit: await findBaseOf(source.clone, checkpoint), commit, warnings: [] };
}

/** The commit that has everything of a checkpoint but its run's work. */
export async function findBaseOf({ git }: Clone, { note: { lineage, head } }: StoredCheckpoint): Promise<string> {
  return (await joinCommits(git, lineage.baseCommit, lineage.takenIn, head)).commit;
}

function isNamedByGit({ ref, commit }: StoredCheckpoint, name: string): boolean {
  return ref === name || (COMMIT.test(name) && commit.startsWith(name));
}
