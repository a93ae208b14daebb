import { CoppiceError, type ErrorCode, toCoppiceError } from '@coppice/core';

type Verb = 'adopt' | 'destroy' | 'release' | 'read';

const REFUSALS: ErrorCode[] = ['WORKTREE_HELD', 'WORKTREE_BROKEN', 'PATH_OCCUPIED', 'BRANCH_IN_USE', 'NOT_A_WORKTREE'];
const PHRASES: Partial<Record<ErrorCode, string>> = {
  NOT_A_REPOSITORY: 'Not a git repository',
  INVALID_REF: 'Branch not found',
};

/** Archon takes an error with the worktree's path and one of these for a worktree that is gone already. */
const MEANS_GONE_TO_ARCHON = /No such file or directory|does not exist|is not a working tree/g;

/** Archon sorts errors by phrases in their messages, and shows no hint. */
export async function withArchonErrors<T>(verb: Verb, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (thrown) {
    const cause = toCoppiceError(thrown);
    const { code, message, hint: usualHint, stderr: _stderr, ...fields } = cause.toJSON();
    const hint = code === 'WORKTREE_HELD' ? 'Wait until that run has ended, or use another branch.' : usualHint;
    const phrase = REFUSALS.includes(code) ? `Cannot ${verb} the worktree` : PHRASES[code];
    const text = `${phrase ? `${phrase}: ` : ''}${message} ${hint}`;
    const shown = verb === 'destroy' ? text.replace(MEANS_GONE_TO_ARCHON, 'is not there') : text;
    throw new CoppiceError(code, shown, { ...fields, hint, cause });
  }
}

export function otherClone(path: string, commonDir: string): CoppiceError {
  return new CoppiceError('PATH_OCCUPIED', `${path} belongs to a different clone (${commonDir}).`, {
    hint: 'Nothing in it was touched. Remove it from that clone.',
    path,
  });
}
