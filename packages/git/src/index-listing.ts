import { isPlainIndex } from './index-entries.ts';
import { withIndexBytes } from './index-file.ts';
import { FIELD, parseIndex } from './index-format.ts';
import { type FileListing, foldersOf, listFiles } from './list-files.ts';
import type { Git } from './run.ts';

export type IndexListing = Omit<FileListing, 'empty' | 'untracked' | 'complained'>;

const SLASH = 0x2f;

/** Git is asked only about an index that has submodules, conflicts or flags. Its answer is as large as the index. */
export async function listIndex(git: Git & { indexFile: string }, anyOid: string): Promise<IndexListing> {
  return withIndexBytes(git.indexFile, (bytes) => listPlain(bytes, anyOid)) ?? listFiles(git, { untracked: false });
}

function listPlain(bytes: Buffer, anyOid: string): IndexListing | undefined {
  const index = isPlainIndex(bytes, anyOid) && parseIndex(bytes, anyOid, startsFolder(bytes, anyOid));
  if (!index) return undefined;
  const folders = foldersOf(index.entries.map(({ path }) => path));
  const none = { assumeUnchanged: [], skipWorktree: [], unmerged: [], gitlinks: new Map<string, string>() };
  return { ...none, size: bytes.readUInt32BE(8), folders };
}

/** Returns a test that passes at least each entry whose folder is not that of the entry before it. */
function startsFolder(bytes: Buffer, anyOid: string): (start: number, end: number) => boolean {
  // In version 4 a name depends on the one before it.
  if (bytes.readUInt32BE(4) === 4) return () => true;
  // Two more bytes of flags may stand here, and then count as part of the name.
  const nameAt = FIELD.oid + anyOid.length / 2 + 2;
  let [lastName, lastLength] = [0, -1];
  return (start, end) => {
    const name = start + nameAt;
    let length = end - name;
    while (length > 0 && bytes[name + length] !== SLASH) length--;
    let isSame = length === lastLength;
    for (let at = 0; isSame && at < length; at++) isSame = bytes[name + at] === bytes[lastName + at];
    [lastName, lastLength] = [name, length];
    return !isSame;
  };
}
