import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type CoppiceError, isPresent, listFolder, printable } from '@coppice/core';
import { branchOf, findBranchNameFault, listRefs } from '@coppice/git';
import { type Hold, invalidBranch, makeScratch } from '@coppice/store';

/** A loose ref is a file, and its lock file's name is five bytes longer. */
const LONGEST_PART = 250;

export function checkBranch(branch: string): string {
  const hint = 'Pick a name such as fix/issue-123.';
  if (typeof branch !== 'string') throw invalidBranch(String(branch), 'it is not a string', hint);
  const tooLong = branch.split('/').some((part) => Buffer.byteLength(part) > LONGEST_PART);
  const fault =
    findBranchNameFault(branch) ?? (tooLong ? `a part of it is longer than ${LONGEST_PART} bytes` : undefined);
  if (fault) throw invalidBranch(branch, fault, hint);
  return branch;
}

// A loose ref is a file. Where the disk takes two names for one, git does too, but only for as long as the ref is not packed.

/** False for the usual name on a disk that tells case apart, and for refs that are not files. Starts no process. */
export function mayFold({ clone: { commonDir }, branch }: Hold): boolean {
  if (isPresent(join(commonDir, 'reftable'))) return false;
  // Some disks tell case apart, and not the forms of an accent.
  return isPresent(join(commonDir, 'refs', 'HEADS')) || /[^ -~]/.test(branch);
}

/** Refuses a branch whose file, or a folder on the way to it, the disk would take for another branch's. */
export async function refuseFoldedName(hold: Hold): Promise<void> {
  const { clone, branch } = hold;
  const others = [...(await listRefs(clone.git, ['refs/heads'])).keys()].map((ref) => branchOf(ref) ?? '');
  let folder = '';
  for (const part of branch.split('/')) {
    const inFolder = others.filter((other) => other.startsWith(folder));
    const partOf = (other: string): string => other.slice(folder.length).split('/', 1)[0] ?? '';
    // Git can leave an empty folder behind.
    const onDisk = listFolder(join(clone.commonDir, 'refs', 'heads', folder)).map((name) => folder + name);
    const clash = [...inFolder, ...onDisk].find((other) => areOneOnDisk(hold, part, partOf(other)));
    if (clash !== undefined) {
      const kind = inFolder.includes(clash) ? 'the branch' : 'the folder of branches';
      throw invalidBranch(
        branch,
        `this disk takes "${printable(part)}" for "${printable(partOf(clash))}", so git cannot keep it beside ${kind} ${printable(clash)}`,
        `Spell that part as ${printable(partOf(clash))}, or pick another name.`,
      );
    }
    folder += `${part}/`;
  }
}

/** Disks differ in what they fold, so this one is asked about names that look alike. */
function areOneOnDisk(hold: Hold, name: string, other: string): boolean {
  const fold = (text: string): string => text.normalize('NFKD').toUpperCase().toLowerCase();
  if (name === other || fold(name) !== fold(other)) return false;
  const scratch = makeScratch(hold);
  mkdirSync(join(scratch, name));
  return isPresent(join(scratch, other));
}

/** The error for a branch that is a folder of another, or has one as its folder. `fold` makes names comparable. */
export async function findNameClash(
  { clone, branch }: Pick<Hold, 'clone' | 'branch'>,
  fold: (name: string) => string = (name) => name,
): Promise<CoppiceError | undefined> {
  const others = [...(await listRefs(clone.git, ['refs/heads'])).keys()].map((ref) => branchOf(ref) ?? '');
  const isBelow = (one: string, other: string): boolean => fold(`${one}/`).startsWith(fold(`${other}/`));
  const clash = others.find((other) => other !== branch && (isBelow(branch, other) || isBelow(other, branch)));
  if (clash === undefined) return undefined;
  const name = printable(clash);
  return invalidBranch(branch, `git cannot keep it beside the branch ${name}`, `Pick another name, or rename ${name}.`);
}
