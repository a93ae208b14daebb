// Copies objects from one repository to another on the same disk, with no fetch: the sender may be shallow or partial,
// and what is sent need not be on any ref.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, statIfPresent } from '@coppice/core';
import { linkPack, listPacks } from './borrow-objects.ts';
import { SYNCED_WRITES } from './objects.ts';
import { type Git, readLines, runGit, toLines, withSettings } from './run.ts';
import { withoutLazyFetch } from './trees.ts';

/** As a fetch does, a few small objects are stored loose, so that packs do not pile up. */
const UNPACKED = { objects: 100, bytes: 1024 * 1024 };

/** The objects that `tips` and the index reach and `known` do not. A tip that is not there is passed over. */
export function listNewObjects(git: Git, tips: Iterable<string>, known: Iterable<string>): Promise<string[]> {
  const flags = [
    '--objects',
    '--no-object-names',
    '--missing=allow-promisor',
    '--single-worktree',
    '--indexed-objects',
  ];
  return walk(git, flags, tips, known);
}

/** The commits that `tips` reach and `known` do not. Both may be many, and need not be there. */
export async function listNewCommits(git: Git, tips: Iterable<string>, known: Iterable<string>): Promise<Set<string>> {
  return new Set(await walk(git, [], tips, known));
}

export async function findAbsentObjects(git: Git, objects: readonly string[]): Promise<string[]> {
  if (objects.length === 0) return [];
  // `cat-file` would fetch what a partial clone lacks. This walks no commit or tree.
  const flags = ['--objects', '--no-object-names', '--no-walk', '--filter=tree:0', '--missing=allow-any'];
  const present = new Set(await walk(git, flags, objects, []));
  return objects.filter((oid) => !present.has(oid));
}

/** The commit that each object is or is a tag of. The others are left out. */
export async function peelToCommits(git: Git, objects: readonly string[]): Promise<Map<string, string>> {
  if (objects.length === 0) return new Map();
  const input = toLines(objects.map((oid) => `${oid}^{commit}`));
  const lines = await readLines(withoutLazyFetch(git), ['cat-file', '--batch-check=%(objectname)'], { input });
  return new Map(objects.map((oid, at) => [oid, lines[at] ?? ''] as const).filter(([, line]) => /^\w+$/.test(line)));
}

interface Sending {
  /** A new folder on the receiver's file system. */
  scratch: string;
  /** Writes a pack even of objects that the receiver has, which a gc that is under way will not delete. */
  asPack: boolean;
}

/** The objects are on the disk when this returns. `to.gitDir` is the receiver's common directory. */
export async function sendObjects(from: Git, to: Git, objects: readonly string[], how: Sending): Promise<void> {
  if (objects.length === 0) return;
  const folder = join(how.scratch, 'pack');
  mkdirSync(folder, { recursive: true });
  const sender = withSettings(withoutLazyFetch(from), 'core.fsync=pack,pack-metadata', 'pack.packSizeLimit=0');
  await runGit(sender, ['pack-objects', '--quiet', join(folder, 'pack')], { input: toLines(objects) });
  const file = join(folder, listFolder(folder).find((name) => name.endsWith('.pack')) ?? '');
  if (!how.asPack && objects.length < UNPACKED.objects && (statIfPresent(file)?.size ?? 0) < UNPACKED.bytes) {
    const receiver = withSettings(withoutLazyFetch(to), ...SYNCED_WRITES);
    await runGit(receiver, ['unpack-objects', '-q'], { input: readFileSync(file) });
    return;
  }
  for (const pack of listPacks(how.scratch)) linkPack(how.scratch, join(to.gitDir ?? to.cwd, 'objects'), pack);
}

function walk(git: Git, flags: readonly string[], tips: Iterable<string>, known: Iterable<string>): Promise<string[]> {
  const input = toLines([...new Set(tips), ...Array.from(new Set(known), (revision) => `^${revision}`)]);
  const env = { GIT_NO_REPLACE_OBJECTS: '1' };
  return readLines(withoutLazyFetch(git), ['rev-list', ...flags, '--ignore-missing', '--stdin'], { input, env });
}
