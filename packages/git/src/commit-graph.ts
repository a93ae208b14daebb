import { type CommitNode, listCommits } from './history.ts';
import { type Git, readGit, toLines } from './run.ts';

/** Keeps a command line within what every system allows. */
const MOST_ARGUMENTS = 400;

/** A part of history in memory, so that many questions about it take no process each. */
export class CommitGraph {
  /** Parents before children. */
  readonly #nodes: readonly CommitNode[];
  readonly #places: Map<string, number>;
  readonly #parentPlaces: number[][];
  readonly #reached = new Map<string, Uint8Array>();

  constructor(nodes: readonly CommitNode[]) {
    this.#nodes = nodes;
    this.#places = new Map(nodes.map(({ commit }, at) => [commit, at]));
    this.#parentPlaces = nodes.map(({ parents }) => parents.flatMap((parent) => this.#places.get(parent) ?? []));
  }

  /** Undefined for a commit that is not in this part. */
  parentsOf(commit: string): readonly string[] | undefined {
    return this.#nodes[this.#places.get(commit) ?? -1]?.parents;
  }

  /** Whether `commit` is `tip` or in its history. The answers for `tip` are kept, so ask about few tips. */
  reaches(tip: string, commit: string): boolean {
    const reached = this.#reached.get(tip) ?? this.#mark(tip);
    this.#reached.set(tip, reached);
    return reached[this.#places.get(commit) ?? -1] === 1;
  }

  /** The commits of `from..to`, parents first. */
  between(from: string, to: string): string[] {
    const excluded = this.#mark(from);
    return this.#nodes
      .filter(({ commit }, at) => !excluded[at] && this.reaches(to, commit))
      .map(({ commit }) => commit);
  }

  /** The newest commit that both have. Its cost is that of the commits which only `tip` has. */
  findFork(tip: string, target: string): string | undefined {
    const seen = new Set([tip]);
    let newest = -1;
    for (const commit of seen) {
      if (this.reaches(target, commit)) newest = Math.max(newest, this.#places.get(commit) ?? -1);
      else for (const parent of this.parentsOf(commit) ?? []) seen.add(parent);
    }
    return this.#nodes[newest]?.commit;
  }

  /** Whether `tip` follows `from` by commits that are no merges. */
  isStraight(from: string, tip: string): boolean {
    let commit: string | undefined = tip;
    while (commit !== undefined && commit !== from) {
      const parents = this.parentsOf(commit);
      commit = parents?.length === 1 ? parents[0] : undefined;
    }
    return commit === from;
  }

  #mark(tip: string): Uint8Array {
    const marks = new Uint8Array(this.#nodes.length);
    const start = this.#places.get(tip) ?? -1;
    marks[start] = 1;
    for (let at = start; at >= 0; at--) {
      if (marks[at]) for (const parent of this.#parentPlaces[at] ?? []) marks[parent] = 1;
    }
    return marks;
  }
}

/** The history of `tips` and `bases`, down to a commit that all of `bases` have. */
export async function readGraph(git: Git, tips: readonly string[], bases: readonly string[]): Promise<CommitGraph> {
  const unique = [...new Set(bases)];
  let floor = unique[0];
  for (let at = 1; floor && at < unique.length; at += MOST_ARGUMENTS) {
    const some = unique.slice(at, at + MOST_ARGUMENTS);
    floor = await readGit(git, ['merge-base', '--octopus', floor, ...some], { allow: [1] });
  }
  const revisions = ['--stdin', ...(floor ? ['--not', `${floor}^@`] : [])];
  return new CommitGraph(await listCommits(git, revisions, { input: toLines([...tips, ...unique]) }));
}
