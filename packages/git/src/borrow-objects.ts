// Gives a second repository hard links to a clone's objects. Unlike an alternate, they outlive a gc in the clone.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  attemptOrLog,
  ifPresent,
  isPresent,
  listFolder,
  readIfPresent,
  realPath,
  removeFile,
  statIfPresent,
} from '@coppice/core';
import { looseObjectFile } from './objects.ts';
import { type Git, readGit, runGit, toLines } from './run.ts';
import { linkFile } from './submodules.ts';

/** Each loose object costs a link and an unlink, so more than these are packed first, as `git maintenance` does. */
const FEW_LOOSE_OBJECTS = 500;
/** Packing a larger one costs more than linking it. */
const LARGEST_PACKED = 256 * 1024;
/** Git takes a pack to be there once its index is, so that comes last. */
const PACK_PARTS = ['pack', 'promisor', 'mtimes', 'rev', 'idx'];

/** Fills the object folder `to`, or adds what it lacks. Read the clone's refs first, so that their objects are here. */
export async function borrowObjects(git: Git, commonDir: string, to: string): Promise<void> {
  const from = join(commonDir, 'objects');
  let loose = listLooseObjects(from);
  if (loose.length > FEW_LOOSE_OBJECTS && (await packLooseObjects(git, commonDir, loose)))
    loose = listLooseObjects(from);

  for (const folder of new Set(['info', 'pack', ...loose.map((oid) => oid.slice(0, 2))]))
    mkdirSync(join(to, folder), { recursive: true });
  for (const name of loose.map((oid) => `${oid.slice(0, 2)}/${oid.slice(2)}`))
    ifPresent(() => linkFile(join(from, name), join(to, name)));
  // Packs last, and until no new one turns up: a repack writes its pack before it deletes what that replaces.
  const seen = new Set<string>();
  for (let packs = listPacks(from); packs.length > 0; packs = listPacks(from).filter((pack) => !seen.has(pack))) {
    for (const pack of packs) linkPack(from, to, pack);
    for (const pack of packs) seen.add(pack);
  }
  const alternates = readAlternates(from);
  if (alternates.length > 0) writeFileSync(join(to, 'info', 'alternates'), toLines(alternates));
}

/** The object folders that the one at `objects` borrows from, directly or not. */
export function listAlternates(objects: string): string[] {
  const all = new Set(readAlternates(objects));
  for (const folder of all) for (const next of readAlternates(folder)) all.add(next);
  return [...all];
}

/** The names of the packs in an object folder, without an extension. */
export function listPacks(objects: string): string[] {
  return listFolder(join(objects, 'pack')).flatMap((name) => /^([^.].*)\.idx$/.exec(name)?.[1] ?? []);
}

export function linkPack(from: string, to: string, pack: string): void {
  mkdirSync(join(to, 'pack'), { recursive: true });
  for (const name of PACK_PARTS.map((part) => `pack/${pack}.${part}`)) {
    if (isPresent(join(from, name))) ifPresent(() => linkFile(join(from, name), join(to, name)));
  }
}

function readAlternates(objects: string): string[] {
  const lines = readIfPresent(join(objects, 'info', 'alternates'))?.split('\n') ?? [];
  return lines.filter((line) => /^[^#]/.test(line)).map((line) => resolve(realPath(objects), line));
}

function listLooseObjects(objects: string): string[] {
  return listFolder(objects)
    .filter((start) => /^[0-9a-f]{2}$/.test(start))
    .flatMap((start) => listFolder(join(objects, start)).map((rest) => start + rest))
    .filter((oid) => /^[0-9a-f]{40,}$/.test(oid));
}

/** False if nothing was packed, as when a gc takes one of them meanwhile. Then they are linked one by one. */
async function packLooseObjects(git: Git, commonDir: string, loose: readonly string[]): Promise<boolean> {
  const small = loose.filter((oid) => (statIfPresent(looseObjectFile(commonDir, oid))?.size ?? 0) <= LARGEST_PACKED);
  if (small.length <= FEW_LOOSE_OBJECTS) return false;
  const args = ['pack-objects', '--quiet', '--window=0', join(commonDir, 'objects', 'pack', 'pack')];
  const { exitCode, stderr } = await runGit(git, args, { input: toLines(small), allow: [128] });
  if (exitCode === 0) await removePackedCopies(git, commonDir);
  else git.logger.warn({ error: stderr }, 'could not pack the loose objects');
  return exitCode === 0;
}

/** `git prune-packed` would remove the emptied folders too, and so fail any git that is about to write in one. */
async function removePackedCopies(git: Git, commonDir: string): Promise<void> {
  const commands = await readGit(git, ['prune-packed', '--quiet', '--dry-run']);
  for (const [, start, rest] of commands.matchAll(/\/([0-9a-f]{2})\/([0-9a-f]{38,})$/gm)) {
    const remove = (): void => removeFile(looseObjectFile(commonDir, `${start}${rest}`));
    attemptOrLog(git.logger, 'could not remove a loose object that is packed', remove);
  }
}
