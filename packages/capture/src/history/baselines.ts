import { findByMessage, type Git } from '@coppice/git';

export const TRAILER = 'Coppice-Baseline';

/** The baselines among `revisions`, newest first. */
export function findBaselines(git: Git, revisions: readonly string[]): Promise<string[]> {
  return findByMessage(git, `^${TRAILER}: [0-9a-z]*$`, revisions);
}
