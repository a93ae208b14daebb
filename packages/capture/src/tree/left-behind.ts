import { allOf } from '@coppice/core';
import {
  branchRef,
  type Git,
  listRefs,
  mayHaveSideRefs,
  type ReflogEntry,
  readHeadBranch,
  readReflog,
} from '@coppice/git';
import { type Run, STASH_REF } from '@coppice/store';

const PRIVATE_REFS = 'refs/worktree/';

/** How git's log of HEAD words a commit that was made there. These words are not translated. */
const MADE_HERE =
  /^(commit|cherry-pick|revert|am)\b|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\):|: Merge made by/;

const ARRIVAL =
  /^(?:checkout: moving from \S+ to |rebase: checkout |[^:]*\((?:finish|abort)\): returning to refs\/heads\/)(.+)$/;

/** Commits that only this worktree remembers: where a detached HEAD was when the run moved on, and its private refs. */
export async function findLeftBehind(git: Git): Promise<string[]> {
  return pickLeftBehind(...(await allOf([readReflog(git, 'HEAD'), listRefs(git, [PRIVATE_REFS])])));
}

export function pickLeftBehind(reflog: readonly ReflogEntry[], refs: ReadonlyMap<string, string>): string[] {
  const detached = reflog.flatMap(
    ({ subject }) => /^checkout: moving from ([0-9a-f]{40,}) to /.exec(subject)?.[1] ?? [],
  );
  // `git rebase main other` also moves HEAD away, and its log entry does not say from where.
  const visited = listVisits(reflog).map(({ last }) => last);
  const held = [...refs].flatMap(([ref, commit]) => (ref.startsWith(PRIVATE_REFS) ? [commit] : []));
  return [...detached, ...visited, ...held];
}

/** The time that HEAD spent on a branch or a commit that the run switched to. */
interface Visit {
  /** As the run named it. */
  place: string;
  last: string;
  hasCommitted: boolean;
}

/** The visits that are over and in which the run committed, oldest first. */
export function listVisits(reflog: readonly ReflogEntry[]): Visit[] {
  const visits: Visit[] = [];
  let isRebasing = false;
  for (const entry of reflog.toReversed()) {
    const { subject, commit } = entry;
    const place = ARRIVAL.exec(subject)?.[1];
    isRebasing = /^[^:]*\(start\):/.test(subject) || (isRebasing && !/^[^:]*\((finish|abort)\):/.test(subject));
    const current = visits.at(-1);
    if (place !== undefined && place !== current?.place) visits.push({ place, last: commit, hasCommitted: false });
    else if (current && !isRebasing)
      Object.assign(current, { last: commit, hasCommitted: current.hasCommitted || wasMadeHere(entry) });
  }
  return visits.slice(0, -1).filter(({ hasCommitted }) => hasCommitted);
}

export function wasMadeHere({ subject }: ReflogEntry): boolean {
  return MADE_HERE.test(subject);
}

type Refs = { headBranch: string | null; refs: Map<string, string> };

/** The usual worktree, on its own branch and with no stash, takes no process. */
export async function readRefs({ clone, branch }: Run, git: Git, gitDir: string): Promise<Refs> {
  const headBranch = await readHeadBranch(git, gitDir);
  const isUsual = headBranch === branch && !mayHaveSideRefs(clone.commonDir, gitDir);
  return { headBranch, refs: isUsual ? new Map() : await listRefs(git, [branchRef(branch), STASH_REF, PRIVATE_REFS]) };
}
