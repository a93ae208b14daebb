// Makes a tree from a commit and a few changed paths, with no index. Only the folders on the way to those paths are
// read and written, so the cost does not grow with the repository. It takes one git to read and one to write.
import { createHash } from 'node:crypto';
import { encodeBytes, parentOf } from '@coppice/core';
import type { IndexEdit } from './index-file.ts';
import { foldersOf } from './list-files.ts';
import { type Git, readLines, runGit, toFields } from './run.ts';
import { GITLINK_MODE, NO_MODE, type TreeChange } from './trees.ts';

/** The entries of a folder, by the bytes of their names as Latin-1. */
type Folder = Map<string, { mode: string; oid: string }>;

/** Some folders of a commit, by path. One that the commit lacks is empty. */
export type Folders = ReadonlyMap<string, Folder>;

const FOLDER_MODE = '40000';

/** Reads the folders of `commit` that lie on the way to `paths`. */
export async function readFolders(git: Git, commit: string, paths: readonly string[]): Promise<Folders> {
  const wanted = ['', ...foldersOf(paths)];
  // With the slash, a file of that name is missing, and no end of a name is read as part of a revision.
  const nameOf = (folder: string): string => `${commit}:${folder && `${folder}/`}`;
  const { stdout } = await runGit(git, ['cat-file', '--batch', '-z'], { input: toFields(wanted.map(nameOf)) });
  const folders = new Map<string, Folder>();
  let at = 0;
  for (const folder of wanted) {
    const missing = encodeBytes(`${nameOf(folder)} missing\n`);
    const isMissing = missing.equals(stdout.subarray(at, at + missing.length));
    const start = isMissing ? at + missing.length : stdout.indexOf('\n', at) + 1;
    const size = isMissing ? 0 : Number(stdout.toString('latin1', at, start).split(' ')[2]);
    folders.set(folder, parseTree(stdout.subarray(start, start + size), commit.length / 2));
    at = isMissing ? start : start + size + 1;
  }
  return folders;
}

/** What the edits change, in git's order. Of two edits of a path, the later counts. */
export function applyEdits(folders: Folders, edits: readonly IndexEdit[]): TreeChange[] {
  const changes = [...new Map(edits.map((edit) => [edit.path, edit])).values()].flatMap((edit): TreeChange[] => {
    const { path } = edit;
    const none = { mode: NO_MODE, oid: '0'.repeat(edit.oid.length) };
    const found = folders.get(parentOf(path))?.get(nameIn(path));
    const { mode: oldMode, oid: oldOid } = found && found.mode !== FOLDER_MODE ? found : none;
    const { mode, oid } = edit.mode === NO_MODE ? none : edit;
    const status = oldMode === NO_MODE ? 'added' : mode === NO_MODE ? 'deleted' : 'modified';
    return mode === oldMode && oid === oldOid ? [] : [{ path, status, oldMode, oldOid, mode, oid }];
  });
  const named = changes.map((change) => ({ change, name: encodeBytes(change.path) }));
  return named.sort((one, other) => one.name.compare(other.name)).map(({ change }) => change);
}

/**
 * Returns the tree that has these changes. Undefined if a file and a folder would have one name, or if a folder could
 * not be read.
 */
export async function writeChangedTree(
  git: Git,
  folders: Folders,
  changes: readonly TreeChange[],
  anyOid: string,
): Promise<string | undefined> {
  // The deepest come first, and the top last.
  const order = ['', ...foldersOf(changes.map(({ path }) => path))].sort((one, other) => other.length - one.length);
  const edited = new Map(order.map((path) => [path, new Map(folders.get(path))]));
  const isFolder = (path: string, among: Folders): boolean =>
    among.get(parentOf(path))?.get(nameIn(path))?.mode === FOLDER_MODE;
  if (order.some((path) => isFolder(path, folders) && folders.get(path)?.size === 0)) return undefined;
  // Whatever changes is taken out first, so that a name which is still taken afterwards is a clash.
  const leaving = changes.filter(({ oldMode }) => oldMode !== NO_MODE).map(({ path }) => path);
  for (const path of [...leaving, ...order.filter((one) => isFolder(one, edited))])
    edited.get(parentOf(path))?.delete(nameIn(path));
  const put = (path: string, mode: string, oid: string): boolean => {
    const parent = edited.get(parentOf(path));
    if (!parent || parent.has(nameIn(path))) return false;
    parent.set(nameIn(path), { mode, oid });
    return true;
  };
  if (!changes.every(({ path, mode, oid }) => mode === NO_MODE || put(path, mode, oid))) return undefined;

  const [written, hashes]: [string[], string[]] = [[], []];
  for (const [path, folder] of edited) {
    if (path !== '' && folder.size === 0) continue;
    const oid = hashTree(folder, anyOid);
    hashes.push(oid);
    written.push(describeTree(folder));
    if (path !== '' && !put(path, FOLDER_MODE, oid)) return undefined;
  }
  const input = Buffer.from(written.join(''), 'latin1');
  const made = await readLines(git, ['mktree', '--batch', '-z', '--missing'], { input });
  return made.join() === hashes.join() ? made.at(-1) : undefined;
}

function nameIn(path: string): string {
  return encodeBytes(path.slice(path.lastIndexOf('/') + 1)).toString('latin1');
}

// Each entry is `<mode> <name>\0<object id as bytes>`.
function parseTree(bytes: Buffer, hashLength: number): Folder {
  const folder: Folder = new Map();
  for (let at = 0; at < bytes.length; ) {
    const [space, end] = [bytes.indexOf(' ', at), bytes.indexOf(0, at)];
    const mode = bytes.toString('latin1', at, space).replace(/^0/, '');
    at = end + 1 + hashLength;
    folder.set(bytes.toString('latin1', space + 1, end), { mode, oid: bytes.toString('hex', end + 1, at) });
  }
  return folder;
}

/** A parent must name its folders before git has written them. */
function hashTree(folder: Folder, anyOid: string): string {
  const entries = [...folder].map(([name, { mode, oid }]) => ({
    key: mode === FOLDER_MODE ? `${name}/` : name,
    text: `${mode} ${name}\0${Buffer.from(oid, 'hex').toString('latin1')}`,
  }));
  const content = entries
    .sort((one, other) => (one.key < other.key ? -1 : 1))
    .map(({ text }) => text)
    .join('');
  const hash = createHash(anyOid.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`tree ${content.length}\0${content}`, 'latin1').digest('hex');
}

function describeTree(folder: Folder): string {
  const typeOf = (mode: string): string => (mode === FOLDER_MODE ? 'tree' : mode === GITLINK_MODE ? 'commit' : 'blob');
  return toFields([...[...folder].map(([name, { mode, oid }]) => `${mode} ${typeOf(mode)} ${oid}\t${name}`), '']);
}
