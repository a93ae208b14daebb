// Whether a target has a copy of a branch's work, as after a squash, a rebase or an apply that the user committed.
//   1. The candidates are the target's tip and its first commits that touch the work's files.
//   2. A look at a few of those files settles most: they are the branch's own, or they lack what it added.
//   3. For the rest, the work is there if merging it would change nothing.
//   4. Work that was applied is also there, edited, if the candidate gained most of it.
import {
  type CommitGraph,
  diffTreesOfEach,
  findEmptyMerges,
  type Git,
  isFileMode,
  type TreeChange,
} from '@coppice/git';
import { type Question, SampledFiles, type Trial } from './sampled-files.ts';

const MOST_CANDIDATES = 20;
const MOST_SAMPLED = 10;

/** Writes objects, and files in `scratch`. */
export async function findCopies(
  git: Git,
  graph: CommitGraph,
  questions: readonly Question[],
  scratch: string,
): Promise<('exact' | 'edited' | undefined)[]> {
  const trials = await listTrials(git, graph, questions);
  const files = await SampledFiles.read(git, trials.flat());
  const same = new Set(trials.flat().filter((trial) => files.isSame(trial)));
  const isAtFork = ({ commit, question }: Trial): boolean => commit === question.fork;
  const toMerge = trials.flatMap((some) =>
    (some.some((trial) => same.has(trial)) ? some.filter(isAtFork) : some).filter((trial) => files.mayHave(trial)),
  );
  const merges = toMerge.map(({ question, commit }) => ({ base: question.base, ours: commit, theirs: question.tip }));
  const isEmpty = await findEmptyMerges(git, merges, scratch);
  for (const [at, trial] of toMerge.entries()) if (isEmpty[at]) same.add(trial);

  return trials.map((some) => {
    // Work that only undoes its base, such as part of a baseline, seems to be in every commit.
    if (some.some((trial) => same.has(trial) && isAtFork(trial))) return undefined;
    if (some.some((trial) => same.has(trial))) return 'exact';
    return some.some((trial) => trial.question.isApplied && files.hasMostOf(trial)) ? 'edited' : undefined;
  });
}

async function listTrials(git: Git, graph: CommitGraph, questions: readonly Question[]): Promise<Trial[][]> {
  const spans = new Map<string, string[]>();
  const spanOf = ({ fork, target }: Question): string[] => {
    const span = spans.get(fork + target) ?? graph.between(fork, target);
    spans.set(fork + target, span);
    return span;
  };
  const commits = new Set<string>();
  for (const question of questions)
    if (!spans.has(question.fork + question.target)) for (const commit of spanOf(question)) commits.add(commit);
  const steps = [...commits].flatMap(
    (commit) =>
      graph
        .parentsOf(commit)
        ?.slice(0, 1)
        .map((parent) => [parent, commit] as const) ?? [],
  );
  const diffs = await diffTreesOfEach(git, [...questions.map(({ base, tip }) => [base, tip] as const), ...steps]);
  const changers = new Map<string, string[]>();
  for (const [at, [, commit]] of steps.entries()) {
    for (const { path } of diffs[questions.length + at] ?? []) {
      if (!changers.get(path)?.push(commit)) changers.set(path, [commit]);
    }
  }
  return questions.map((question, at) => {
    const changes = diffs[at] ?? [];
    const touching = new Set(changes.flatMap(({ path }) => changers.get(path) ?? []));
    if (touching.size === 0) return [];
    const first = spanOf(question)
      .filter((commit) => touching.has(commit))
      .slice(0, MOST_CANDIDATES);
    if (first.length === 0) return [];
    const sample = spreadOver(changes.filter(isContentChange), MOST_SAMPLED);
    return [...new Set([question.fork, ...first, question.target])].map((commit) => ({
      question,
      commit,
      changes,
      sample,
    }));
  });
}

/** Evenly, so that one folder does not speak for all. */
function spreadOver<T>(items: T[], most: number): T[] {
  if (items.length <= most) return items;
  const places = new Set(Array.from({ length: most }, (_, at) => Math.floor(((at + 0.5) * items.length) / most)));
  return items.filter((_item, at) => places.has(at));
}

function isContentChange({ status, mode, oldMode }: TreeChange): boolean {
  return isFileMode(status === 'deleted' ? oldMode : mode) && (status !== 'modified' || mode === oldMode);
}
