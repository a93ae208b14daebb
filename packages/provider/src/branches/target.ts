import { branchRef, isAncestor, listRefs, readLocalName, readSymbolicRef } from '@coppice/git';
import { deliveryRecords, type Source, worktreeRecords } from '@coppice/store';

/** The branch that a run's work is meant for, as it is now. */
export interface Target {
  /** A full name, under `refs/heads` or `refs/remotes`. */
  ref: string;
  /** As people say it: `main` or `origin/main`. */
  name: string;
  commit: string;
  /** The local branch that a landing moves. For a remote's branch it is behind `commit`, or does not exist yet. */
  local: string;
}

/**
 * Reads the refs once, and returns the function that decides a branch's target. That is the first that exists of the
 * branch that its run started from, the branch of `source`, and the remote's default branch. A remote's branch gives
 * way to the local one of its name, unless that is only behind it.
 */
export async function openTargets(source: Source): Promise<(branch: string) => Promise<Target | undefined>> {
  const { clone } = source;
  const refs = await listRefs(clone.git, ['refs/heads', 'refs/remotes']);
  const known = new Map<string, Promise<Target>>();

  const describe = async (ref: string): Promise<Target> => {
    const local = await readLocalName(clone.git, ref);
    const [commit = '', localCommit] = [refs.get(ref), refs.get(branchRef(local))];
    const isLocal = localCommit && (localCommit === commit || !(await isAncestor(clone.git, localCommit, commit)));
    if (isLocal) return { ref: branchRef(local), name: local, commit: localCommit, local };
    return { ref, name: ref.slice('refs/remotes/'.length), commit, local };
  };
  return async (branch) => {
    const recorded = (worktreeRecords.read(clone, branch) ?? deliveryRecords.read(clone, branch))?.target;
    const ifUsable = async (ref: string | null | undefined): Promise<Target | undefined> => {
      if (!ref || !refs.has(ref)) return undefined;
      if (!known.has(ref)) known.set(ref, describe(ref));
      const target = await known.get(ref);
      // A branch that was only pushed is not its own target.
      return target?.local === branch ? undefined : target;
    };
    return (
      (await ifUsable(recorded)) ??
      (await ifUsable(source.branch && branchRef(source.branch))) ??
      ifUsable(await readSymbolicRef(clone.git, 'refs/remotes/origin/HEAD'))
    );
  };
}
