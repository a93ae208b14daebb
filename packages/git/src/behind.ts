import { listCommits } from './history.ts';
import { type Git, readLines, toLines } from './run.ts';

type Parents = Map<string, string[]>;

/** Keeps the arguments of one git well within any system's limit. */
const MOST_ARGUMENTS = 500;

/** How many commits of `target` each of `tips` lacks. It starts about three gits, however many tips there are. */
export async function countBehind(git: Git, target: string, tips: readonly string[]): Promise<number[]> {
  const ahead = await readParents(git, [...tips, `^${target}`]);
  const forks = tips.map((tip) => [...walk(ahead, [tip])].filter((commit) => !ahead.has(commit)));
  // A tip that shares no history lacks all of it.
  const shared = forks.some(({ length }) => length === 0) ? [] : await findCommonAncestor(git, forks.flat());
  const recent = await readParents(git, [target, ...shared.map((commit) => `^${commit}`)]);
  const counts = new Map<string, number>();
  return forks.map((starts) => {
    const key = starts.join();
    const behind = counts.get(key) ?? recent.size - [...walk(recent, starts)].filter((one) => recent.has(one)).length;
    counts.set(key, behind);
    return behind;
  });
}

async function readParents(git: Git, revisions: readonly string[]): Promise<Parents> {
  const nodes = await listCommits(git, ['--stdin'], { input: toLines(revisions) });
  return new Map(nodes.map(({ commit, parents }) => [commit, parents]));
}

/** `starts`, and all that they reach through `parents`. */
function walk(parents: Parents, starts: readonly string[]): Set<string> {
  const reached = new Set(starts);
  for (const commit of reached) for (const parent of parents.get(commit) ?? []) reached.add(parent);
  return reached;
}

/** One commit that all of `commits` reach, or none. */
async function findCommonAncestor(git: Git, commits: readonly string[]): Promise<string[]> {
  const rest = [...new Set(commits)];
  while (rest.length > 1) {
    const [shared] = await readLines(git, ['merge-base', '--octopus', ...rest.splice(0, MOST_ARGUMENTS)], {
      allow: [1],
    });
    if (!shared) return [];
    rest.push(shared);
  }
  return rest;
}
