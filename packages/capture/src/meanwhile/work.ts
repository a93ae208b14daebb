// Whether a piece of uncommitted work is still somewhere. It is, in any version of its file that has one of the lines
// that it added, because people go on editing. Work that adds no line, such as a binary file, must be there exactly.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath, ignoreCodes, withTemporaryFolder } from '@coppice/core';
import {
  diffTrees,
  type Git,
  isFileMode,
  listStaleEntries,
  readSmallBlobs,
  readVersions,
  refreshIndex,
  resolveCommit,
  setEntries,
  type TreeChange,
  type Version,
} from '@coppice/git';
import { UNREADABLE } from '../sidecars/folders.ts';
import { statIfReadable } from './start.ts';

const LARGEST_READ_BYTES = 8 * 1024 * 1024;
/** Enough lines to tell an edit from a replacement. */
const MOST_LINES = 200;

/** The change that some work made to one file. */
export interface Piece extends TreeChange {
  addedLines: string[];
  /** It only took lines out, or changed the mode. */
  onlyRemoves: boolean;
}

/** What `work` adds to `base`, in the files that `isWanted` picks. A deleted file holds nothing to lose. */
export async function listPieces(
  git: Git,
  base: string,
  work: string,
  isWanted: (path: string) => boolean = () => true,
): Promise<Piece[]> {
  const changes = (await diffTrees(git, base, work)).filter(({ path, mode }) => isFileMode(mode) && isWanted(path));
  const oids = changes.flatMap(({ oid, oldOid, oldMode }) => (isFileMode(oldMode) ? [oid, oldOid] : [oid]));
  const texts = await readSmallBlobs(git, oids);
  return changes.map((change) => {
    const [text, oldText = ''] = [texts.get(change.oid), texts.get(change.oldOid)];
    if (text === undefined || text.includes('\0')) return { ...change, addedLines: [], onlyRemoves: false };
    // A line that is part of the old text, such as a lone brace, would be found in that too.
    const old = new Set(toLines(oldText));
    const added = toLines(text).filter((line) => !old.has(line));
    const addedLines = added.slice(0, MOST_LINES).filter((line) => !oldText.includes(line) && /\w|[^ -~]/.test(line));
    return { ...change, addedLines, onlyRemoves: added.length === 0 && change.status === 'modified' };
  });
}

/** A stash keeps untracked files in a third parent. */
export async function listStashedPieces(git: Git, stash: string): Promise<Piece[]> {
  const pieces = await listPieces(git, `${stash}^1`, stash);
  const untracked = await resolveCommit(git, `${stash}^3`);
  return untracked ? [...pieces, ...(await listPieces(git, `${stash}^1`, untracked))] : pieces;
}

/** The pieces that the files of the checkout at `git.cwd` lack. */
export async function findMissingInFiles(git: Git, pieces: readonly Piece[]): Promise<Piece[]> {
  const differing = await findDiffering(git, new Map(pieces.map((piece) => [piece.path, piece])));
  const removing = pieces.filter(({ onlyRemoves }) => onlyRemoves);
  const old = new Map(removing.map(({ path, oldMode, oldOid }) => [path, { mode: oldMode, oid: oldOid }]));
  const notReverted = await findDiffering(git, old);
  return pieces.filter((piece) => {
    if (!differing.has(piece.path)) return false;
    const text = readText(join(git.cwd, piece.path));
    return text === undefined || !(piece.onlyRemoves ? notReverted.has(piece.path) : hasLineOf(piece, text));
  });
}

/** The pieces that `commit` lacks. */
export async function findMissingInCommit(git: Git, commit: string, pieces: readonly Piece[]): Promise<Piece[]> {
  const versions = await readVersions(
    git,
    commit,
    pieces.map(({ path }) => path),
  );
  const texts = await readSmallBlobs(
    git,
    [...versions.values()].map(({ oid }) => oid),
  );
  return pieces.filter((piece) => {
    const { oid, mode } = versions.get(piece.path) ?? {};
    if (oid === piece.oid && mode === piece.mode) return false;
    return oid === undefined || !(piece.onlyRemoves ? oid !== piece.oldOid : hasLineOf(piece, texts.get(oid) ?? ''));
  });
}

/** The paths whose file is absent or is not that version. Git compares them, so filters and line endings play no part. */
export async function findDiffering(git: Git, versions: ReadonlyMap<string, Version>): Promise<Set<string>> {
  const files = [...versions].filter(([, { mode }]) => isFileMode(mode));
  if (files.length === 0) return new Set();
  return withTemporaryFolder(async (scratch) => {
    const own = { ...git, indexFile: join(scratch, 'index') };
    await setEntries(
      own,
      files.map(([path, { mode, oid }]) => ({ path, mode, oid })),
    );
    await refreshIndex(own);
    return new Set(await listStaleEntries(own));
  });
}

function hasLineOf({ addedLines }: Piece, text: string): boolean {
  return addedLines.some((line) => text.includes(line));
}

function toLines(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

function readText(file: string): string | undefined {
  const stats = statIfReadable(file);
  if (!stats?.isFile() || stats.size > LARGEST_READ_BYTES) return undefined;
  return ignoreCodes(UNREADABLE, () => readFileSync(fsPath(file), 'latin1'));
}
