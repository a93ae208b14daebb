import { decodeBytes, parentOf } from '@coppice/core';
import { type Git, readFields, runGit, toFields } from './run.ts';

/** The entries of an index that need special handling. */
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
  return parseListing(decodeBytes(stdout), stderr !== '');
}

// Each entry is `<tag> <mode> <oid> <stage>\t<path>`, or `? <path>`. Most are skipped without being cut out.
function parseListing(text: string, complained: boolean): FileListing {
  const listing: FileListing = {
    size: 0,
    assumeUnchanged: [],
    skipWorktree: [],
    unmerged: [],
    empty: [],
    gitlinks: new Map(),
    folders: new Set(),
    untracked: [],
    complained,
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

/** The files that are gone, or whose stat data, ctime and inode included, are not those in the index. */
export function listStaleEntries(git: Git): Promise<string[]> {
  return readFields(git, ['diff-files', '-z', '--name-only', '--no-renames', '--ignore-submodules=all']);
}

/** Those of `paths` that go through a filter driver, by the attributes in the index. */
export async function listFilteredPaths(git: Git, paths: readonly string[]): Promise<string[]> {
  const input = toFields(paths);
  const fields = await readFields(git, ['check-attr', '--cached', '-z', '--stdin', 'filter'], { input });
  return paths.filter((_path, at) => !['unspecified', 'unset'].includes(fields[at * 3 + 2] ?? ''));
}

export async function listIgnoredPaths(git: Git, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // This command takes no pathspec magic, not even "literal", so `./` keeps a leading colon from reading as such.
  const input = toFields(paths.map((path) => `./${path}`));
  const options = { input, env: { GIT_LITERAL_PATHSPECS: '0' }, allow: [1] };
  return (await readFields(git, ['check-ignore', '-z', '--stdin'], options)).map((path) => path.slice(2));
}

/** The files of a checkout, tracked or not, that have a line which matches an extended regular expression. */
export function findFilesWithText(git: Git, pattern: string): Promise<string[]> {
  return readFields(git, ['grep', '--untracked', '--no-color', '-l', '-z', '-E', '-e', pattern], { allow: [1] });
}
