import { join } from 'node:path';
import { randomId } from '@coppice/core';
import { type IndexEdit, readTree, setEntries, writeTree } from './index-file.ts';
import { type Git, readFields, readGit, runGit } from './run.ts';

export interface TreeChange {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  oldMode: string;
  oldOid: string;
  /** `000000` for a deleted path. */
  mode: string;
  oid: string;
}

export const GITLINK_MODE = '160000';
export const NO_MODE = '000000';

/** A regular file or a link. */
export function isFileMode(mode: string): boolean {
  return /^1[02]0/.test(mode);
}

export function isAttributesFile(path: string): boolean {
  return /(^|\/)\.gitattributes$/i.test(path);
}

/** `flags` narrow the result, such as a pickaxe. */
export async function diffTrees(
  git: Git,
  from: string,
  to: string,
  flags: readonly string[] = [],
): Promise<TreeChange[]> {
  if (from === to) return [];
  const args = ['diff-tree', '-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];
  const fields = await readFields(git, [...args, ...flags, from, to, '--']);
  const changes: TreeChange[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode = '', mode = '', oldOid = '', oid = '', letter] = (fields[at] ?? '').slice(1).split(' ');
    const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
    changes.push({ path: fields[at + 1] ?? '', status, oldMode, oldOid, mode, oid });
  }
  return changes;
}

/** The tracked files of a checkout that may differ from `tree`. Git goes by their stat data. */
export function listFilesUnlike(git: Git, tree: string): Promise<string[]> {
  return readFields(git, ['diff-index', '-z', '--name-only', '--no-renames', '--ignore-submodules=all', tree, '--']);
}

/** How one tree differs from another, given how each differs from a third. */
export function compareChanges(from: readonly TreeChange[], to: readonly TreeChange[]): TreeChange[] {
  const before = new Map(from.map((change) => [change.path, change]));
  const after = new Map(to.map((change) => [change.path, change]));
  return [...new Map([...before, ...after]).values()].flatMap((change) => {
    const { path } = change;
    const { mode: oldMode, oid: oldOid } = before.get(path) ?? revertOf(change);
    const { mode, oid } = after.get(path) ?? revertOf(change);
    const status = oldMode === NO_MODE ? 'added' : mode === NO_MODE ? 'deleted' : 'modified';
    return mode === oldMode && oid === oldOid ? [] : [{ path, status, oldMode, oldOid, mode, oid }];
  });
}

/** Returns a new tree. `scratch` is a folder for the index that this takes. */
export async function editTree(git: Git, tree: string, edits: readonly IndexEdit[], scratch: string): Promise<string> {
  if (edits.length === 0) return tree;
  const editor = { ...git, indexFile: join(scratch, `index-${randomId()}`) };
  await readTree(editor, tree);
  await setEntries(editor, edits);
  return writeTree(editor);
}

/** The edit that takes a change back. */
export function revertOf({ path, oldMode, oldOid }: TreeChange): IndexEdit {
  return { path, mode: oldMode, oid: oldOid };
}

export function removalOf({ path, oid }: { path: string; oid: string }): IndexEdit {
  return { path, mode: NO_MODE, oid };
}

export async function treeHasPath(git: Git, tree: string, path: string): Promise<boolean> {
  return (await readFields(git, ['ls-tree', '--full-tree', '-z', tree, '--', path])).length > 0;
}

/** For objects that may have been pruned, which a partial clone would ask its remote for. */
export function withoutLazyFetch(git: Git): Git {
  return { ...git, env: { ...git.env, GIT_NO_LAZY_FETCH: '1' } };
}

export async function hasObject(git: Git, object: string): Promise<boolean> {
  return (await runGit(git, ['cat-file', '-e', object], { allow: 'any' })).exitCode === 0;
}

export async function readBlob(git: Git, oid: string): Promise<Buffer> {
  return (await runGit(git, ['cat-file', 'blob', oid])).stdout;
}

export function writeBlob(git: Git, content: Buffer): Promise<string> {
  return readGit(git, ['hash-object', '-w', '--no-filters', '--stdin'], { input: content });
}

export async function readAttribute(git: Git, name: string, path: string): Promise<string | undefined> {
  const [, , value] = await readFields(git, ['check-attr', '-z', name, '--', path]);
  return value === 'unspecified' || value === 'unset' ? undefined : value;
}
