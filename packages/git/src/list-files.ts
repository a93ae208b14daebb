import { decodeBytes, parentOf } from '@coppice/core';
import { type Git, runGit } from './run.ts';

/** The entries of an index that need more than git's usual care. */
export interface FileListing {
  /** How many entries the index has. */
  size: number;
  assumeUnchanged: string[];
  skipWorktree: string[];
  unmerged: string[];
  /** Entries whose blob is empty, which is all that tells a `git add -N` apart. */
  empty: string[];
  /** Submodules and other nested repositories, with their commits. */
  gitlinks: Map<string, string>;
  /** The folders that hold tracked files. */
  folders: Set<string>;
  /** Only if asked for. A nested repository is one path that ends in a slash. */
  untracked: string[];
  /** Git wrote to stderr, which is all that it does about a folder that it cannot read. */
  complained: boolean;
}

const EMPTY_BLOBS = [
  'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391',
  '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813',
];

export async function listFiles(git: Git, { untracked }: { untracked: boolean }): Promise<FileListing> {
  const others = untracked ? ['--others', '--exclude-standard'] : [];
  const { stdout, stderr } = await runGit(git, ['ls-files', '-z', '-v', '--stage', ...others]);
  return { ...parseListing(decodeBytes(stdout)), complained: stderr !== '' };
}

// Each entry is `<tag> <mode> <oid> <stage>\t<path>`, or `? <path>`. Most are skipped without being cut out.
function parseListing(text: string): FileListing {
  const listing: FileListing = {
    size: 0,
    assumeUnchanged: [],
    skipWorktree: [],
    unmerged: [],
    empty: [],
    gitlinks: new Map(),
    folders: new Set(),
    untracked: [],
    complained: false,
  };
  let folder = '';
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\0', start);
    const tag = text.charAt(start);
    if (tag === '?') {
      listing.untracked.push(text.slice(start + 2, end));
      continue;
    }
    listing.size++;
    const tab = text.indexOf('\t', start);
    const slash = text.lastIndexOf('/', end);
    if (slash > tab && !(slash - tab - 1 === folder.length && text.startsWith(folder, tab + 1))) {
      folder = text.slice(tab + 1, slash);
      addWithParents(listing.folders, folder);
    }
    const isGitlink = text.startsWith('16', start + 2);
    const isEmpty = EMPTY_BLOBS.some((oid) => text.startsWith(oid, start + 9));
    if (tag === 'H' && !isGitlink && !isEmpty) continue;
    const path = text.slice(tab + 1, end);
    if (tag === 'M' || tag === 'm') {
      if (listing.unmerged.at(-1) !== path) listing.unmerged.push(path);
    } else if (isGitlink) listing.gitlinks.set(path, text.slice(start + 9, tab - 2));
    if (tag === 'h' || tag === 's') listing.assumeUnchanged.push(path);
    if (tag === 'S' || tag === 's') listing.skipWorktree.push(path);
    else if (isEmpty) listing.empty.push(path);
  }
  return listing;
}

/** Every folder on the way to one of `paths`. */
export function foldersOf(paths: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) addWithParents(folders, parentOf(path));
  return folders;
}

function addWithParents(folders: Set<string>, path: string): void {
  for (let folder = path; folder && !folders.has(folder); folder = parentOf(folder)) {
    folders.add(folder);
  }
}
