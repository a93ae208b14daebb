// A command that backs out of a conflict leaves no markers either. Taken for an answer, its files would drop the run's
// commit, or undo the target's.
import { type CurrentFiles, isAncestorIfPresent } from '@coppice/capture';
import { diffTrees, isSetAside, resolveCommit } from '@coppice/git';
import type { Stop } from './plan.ts';

/** Says how the command backed out. Undefined if `tree`, which it left, is its answer. */
export async function findBackingOut({ git }: CurrentFiles, stop: Stop, tree: string): Promise<string | undefined> {
  const head = await resolveCommit(git, 'HEAD');
  if (!head || !(await isAncestorIfPresent(git, stop.onto, head)))
    return 'The command left the conflict for another commit. It must stay on the detached HEAD.';
  if (head !== stop.onto) return undefined;
  const shown = (await diffTrees(git, stop.onto, stop.tree)).map(({ path }) => path);
  // Other files say nothing, since a reset or a stash leaves untracked ones.
  const ofRun = new Set([...shown, ...stop.files]);
  if ((await diffTrees(git, stop.onto, tree)).some(({ path }) => ofRun.has(path))) return undefined;
  // To keep the target's side of each conflict is an answer. Only a reset or a stash sets ORIG_HEAD here.
  const hadMore = shown.some((path) => !stop.files.includes(path) && !isSetAside(path));
  if (!hadMore && !(await resolveCommit(git, 'ORIG_HEAD'))) return undefined;
  return "The command threw away all of the run's change. If that is meant, end it with `git commit --allow-empty`.";
}
