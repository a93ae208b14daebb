// The lines that commits add, for telling whose they are.
import { type Git, readLines, toLines } from './run.ts';

export interface FileLines {
  /** The blob that the file became. */
  oid: string;
  /** Without the white space at their ends. A binary file has none. */
  added: string[];
  removed: string[];
  isBinary: boolean;
}

/** One entry for each file that each of `commits` changes. None of them may be a merge. */
export async function readChangedLines(git: Git, commits: readonly string[]): Promise<FileLines[]> {
  if (commits.length === 0) return [];
  const flags = [
    '-r',
    '--root',
    '-U0',
    '--full-index',
    '--no-commit-id',
    '--no-renames',
    '--no-ext-diff',
    '--no-textconv',
  ];
  const files: FileLines[] = [];
  let isInHunk = false;
  for (const line of await readLines(git, ['diff-tree', '--stdin', '-p', ...flags], { input: toLines(commits) })) {
    const file = files.at(-1);
    if (line.startsWith('diff --git ')) {
      files.push({ oid: '', added: [], removed: [], isBinary: false });
      isInHunk = false;
    } else if (line.startsWith('@@')) isInHunk = true;
    else if (isInHunk && line.startsWith('+')) file?.added.push(line.slice(1).trim());
    else if (isInHunk && line.startsWith('-')) file?.removed.push(line.slice(1).trim());
    else if (file && line.startsWith('index ')) file.oid = /\.\.(\w+)/.exec(line)?.[1] ?? '';
    else if (file && line.startsWith('Binary files ')) file.isBinary = true;
  }
  return files;
}

/** Those of `texts` that no text file of `tree` has. */
export async function findAbsentTexts(git: Git, tree: string, texts: readonly string[]): Promise<string[]> {
  if (texts.length === 0) return [];
  const flags = ['--fixed-strings', '-h', '-I', '--no-line-number', '--no-column', '--no-color', '--no-textconv'];
  const lines = await readLines(git, ['grep', ...flags, '-f', '-', tree, '--'], { input: toLines(texts), allow: [1] });
  const found = [...new Set(lines)].join('\n');
  return texts.filter((text) => !found.includes(text));
}
