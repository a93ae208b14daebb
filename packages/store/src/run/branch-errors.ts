import { CoppiceError, printable, shellWord } from '@coppice/core';

export function invalidBranch(branch: string, why: string, hint: string): CoppiceError {
  return new CoppiceError('INVALID_BRANCH', `"${printable(branch)}" cannot be a branch's name: ${why}.`, {
    hint,
    branch,
  });
}

export function branchInUse(branch: string, path: string): CoppiceError {
  return new CoppiceError('BRANCH_IN_USE', `${printable(branch)} is checked out in ${path}.`, {
    hint: `Use another branch (--from ${printable(shellWord(branch))} starts it at this one), or switch that checkout away from it.`,
    branch,
    path,
  });
}
