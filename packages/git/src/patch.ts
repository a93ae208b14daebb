import { type CommitPair, diffEach } from './bulk.ts';
import { type Git, readFields, runGit } from './run.ts';

export interface FileStat {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  oldPath: string | null;
  insertions: number;
  deletions: number;
  binary: boolean;
}

type LineCounts = Pick<FileStat, 'insertions' | 'deletions'>;

const DIFF = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
const STATUSES: Record<string, FileStat['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Even this plumbing command reads these from the user's config. */
const SETTINGS = [
  'core.abbrev=auto',
  'core.quotePath=false',
  'diff.indentHeuristic=true',
  'diff.renameLimit=1000',
  'diff.suppressBlankEmpty=false',
];

/** A patch that `git apply` takes, binary files included. */
export async function readPatch(git: Git, from: string, to: string): Promise<Buffer> {
  const args = [...DIFF, '--patch', '--binary', '--diff-algorithm=myers', from, to, '--'];
  return (await runGit({ ...git, settings: SETTINGS }, args, { env: { GIT_DIFF_OPTS: '' } })).stdout;
}

export async function readFileStats(git: Git, from: string, to: string): Promise<FileStat[]> {
  const args = [...DIFF, '-z', '--raw', '--numstat', '--diff-algorithm=myers', from, to, '--'];
  return parseFileStats(await readFields({ ...git, settings: SETTINGS }, args));
}

/** As `summarizeDiff`, for each pair. */
export async function summarizeEach(
  git: Git,
  pairs: readonly CommitPair[],
): Promise<(LineCounts & { files: number })[]> {
  const args = [...DIFF, '--raw', '--numstat', '--diff-algorithm=myers'];
  const stats = (await diffEach({ ...git, settings: SETTINGS }, args, pairs)).map(parseFileStats);
  return stats.map((files) => ({ files: files.length, ...countLines(files) }));
}

function parseFileStats(output: readonly string[]): FileStat[] {
  const fields = output.toReversed();
  const next = (): string => fields.pop() ?? '';
  // Git lists every file with its status, and then every file again with its counts.
  const files: Pick<FileStat, 'path' | 'status' | 'oldPath'>[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const status = STATUSES[next().split(' ')[4]?.charAt(0) ?? ''] ?? 'modified';
    const oldPath = status === 'renamed' ? next() : null;
    files.push({ path: next(), status, oldPath });
  }
  return files.map((file) => {
    const [added, removed] = next().split('\t');
    if (file.oldPath !== null) fields.length -= 2;
    return { ...file, insertions: Number(added) || 0, deletions: Number(removed) || 0, binary: added === '-' };
  });
}

export async function summarizeDiff(git: Git, from: string, to: string): Promise<LineCounts & { files: number }> {
  const files = await readFileStats(git, from, to);
  return { files: files.length, ...countLines(files) };
}

export function countLines(files: readonly FileStat[]): LineCounts {
  return {
    insertions: files.reduce((sum, file) => sum + file.insertions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
  };
}
