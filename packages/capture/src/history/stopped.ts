import { CoppiceError, hasCode, printable, shellWord, toCoppiceError } from '@coppice/core';
import { type Obstacles, refuseObstacles } from '../tree/obstacles.ts';

type Signs = Pick<Obstacles, 'operation' | 'conflicts' | 'unfinished'>;

/**
 * Why a worktree's files are not its work: git stopped halfway there, so they may hold conflict markers and lack
 * commits that are still to be replayed. Undefined if it did not.
 */
export function findStop(branch: string, path: string, signs: Signs): CoppiceError | undefined {
  try {
    refuseObstacles({ ...signs, nestedRepositories: [], submoduleWork: [] });
    return undefined;
  } catch (error) {
    if (!hasCode(error, 'FINALIZE_FAILED')) throw error;
    const { message, hint, files } = toCoppiceError(error);
    return new CoppiceError('APPLY_FAILED', `The worktree for ${printable(branch)} is not ready to apply. ${message}`, {
      hint: `It is at ${printable(path)}. ${hint} Then \`coppice apply ${printable(shellWord(branch))}\` takes the work.`,
      branch,
      path,
      ...(files && { files }),
    });
  }
}
