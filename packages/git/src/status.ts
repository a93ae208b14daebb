import { decodeBytes } from '@coppice/core';
import type { IndexEdit } from './index-file.ts';
import { type Git, runGit } from './run.ts';

export interface Status {
  /** Null on a branch that has no commit. */
  head: string | null;
  /** Tracked paths whose file differs from the index, or is in conflict. */
  modified: string[];
  /** Tracked paths whose file is gone, or has turned into a folder. */
  deleted: string[];
  /** Paths whose index entry differs from HEAD. */
  staged: string[];
  /** What the index has for each of the paths above, unless it is in conflict. */
  entries: IndexEdit[];
  /** A nested repository is one path that ends in a slash. */
  untracked: string[];
  /** Only if asked for. A folder that is ignored as a whole is one path that ends in a slash. */
  ignored: string[];
  /** Git wrote to stderr, which is all that it does about a folder that it cannot read. */
  complained: boolean;
}

export interface StatusOptions {
  ignored?: boolean;
  /** Also looks for changes inside submodules, at the cost of a git process for each. */
  insideSubmodules?: boolean;
  /** Lets git store what it has learnt in `git.indexFile`, which must be a private copy. */
  refresh?: boolean;
}

/** How many fields stand before the path in each kind of line. */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1, '!': 1 };

export async function readStatus(git: Git, options: StatusOptions = {}): Promise<Status> {
  const { ignored, insideSubmodules, refresh } = options;
  const args = [
    ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'],
    `--ignored=${ignored ? 'matching' : 'no'}`,
    `--ignore-submodules=${insideSubmodules ? 'none' : 'dirty'}`,
  ];
  const { stdout, stderr } = await runGit(git, args, refresh ? { env: { GIT_OPTIONAL_LOCKS: '1' } } : {});
  const status: Status = {
    head: null,
    modified: [],
    deleted: [],
    staged: [],
    entries: [],
    untracked: [],
    ignored: [],
    complained: stderr !== '',
  };
  for (const line of decodeBytes(stdout).split('\0').slice(0, -1)) {
    const [kind = '', , inIndex, inTree] = line.slice(0, 4);
    if (kind === '#') {
      status.head ??= /^# branch\.oid ([0-9a-f]+)$/.exec(line)?.[1] ?? null;
      continue;
    }
    const fields = line.split(' ');
    const path = fields.slice(FIELDS[kind]).join(' ');
    if (kind === '?') status.untracked.push(path);
    else if (kind === '!') status.ignored.push(path);
    else if (kind === 'u') status.modified.push(path);
    else {
      status.entries.push({ path, mode: fields[4] ?? '', oid: fields[7] ?? '' });
      if (inIndex !== '.') status.staged.push(path);
      if (inTree !== '.') status[inTree === 'D' ? 'deleted' : 'modified'].push(path);
    }
  }
  return status;
}

/** Every path that is not as HEAD has it. */
export function changedPaths({ modified, deleted, staged, untracked }: Status): string[] {
  return [...new Set([...modified, ...deleted, ...staged, ...untracked])];
}
