// Whether a branch has taken a file from a baseline that is not its own. It may never have seen that baseline, so one
// like line proves nothing. It must have a binary file exactly, or most of the lines that the baseline added to a text.
import { join } from 'node:path';
import { decodeBytes, readIfPresent } from '@coppice/core';
import { findAbsentTexts, listChangers, lookUpObjects, readBlobs, type TreeChange } from '@coppice/git';
import { WorkingFiles } from '../apply/working-files.ts';
import type { Tip } from '../branches/move-commits.ts';
import type { LandJob } from './job.ts';

/** A baseline's change to one file. `isInUse` is false if the branches that had it are all gone. */
export type Draft = TreeChange & { parent: string; isInUse: boolean };

interface Branch {
  /** Each version of a file that its moved commits write. */
  written: readonly TreeChange[];
  onto: Tip;
  /** Its own baselines, of which it may hold lines. */
  listOwn(): Promise<string[]>;
}

/** Anyone may write a line with fewer letters and digits than this. */
export const SAYS_SOMETHING: RegExp = /(?:[\p{L}\p{N}][^\p{L}\p{N}]*){4}/u;
/** A larger file is compared like a binary one. */
const LARGEST_TEXT = 1024 * 1024;
const MOST_LINES = 200;

/** Returns the paths. */
export async function findTakenDrafts(job: LandJob, all: readonly Draft[], branch: Branch): Promise<string[]> {
  const versions = new Map<string, string[]>();
  for (const { path, oid } of branch.written) versions.set(path, [...(versions.get(path) ?? []), oid]);
  const drafts = all.filter(({ path }) => versions.has(path));
  const texts = await readTexts(
    job,
    drafts.flatMap(({ path, oid, oldOid }) => [oid, oldOid, ...(versions.get(path) ?? [])]),
  );
  const taken = new Set<string>();
  for (const draft of drafts) {
    if (taken.has(draft.path)) continue;
    const oids = versions.get(draft.path) ?? [];
    const text = texts.get(draft.oid);
    const before = new Set(splitLines(texts.get(draft.oldOid) ?? ''));
    const lines = [...new Set(splitLines(text ?? ''))].filter((line) => !before.has(line) && SAYS_SOMETHING.test(line));
    const theirs = oids.map((oid) => texts.get(oid) ?? '');
    const isTaken =
      text === undefined
        ? oids.includes(draft.oid) && (await isUncommittedBlob(job, draft, branch))
        : await hasUncommittedLines(job, draft, branch, lines.slice(0, MOST_LINES), theirs);
    if (isTaken) taken.add(draft.path);
  }
  return [...taken];
}

async function isUncommittedBlob(job: LandJob, draft: Draft, branch: Branch): Promise<boolean> {
  const names = await listAllowed(job, draft, branch);
  const found = await lookUpObjects(job.git, [draft.oid, ...names]);
  if (names.some((name) => found.get(name)?.oid === draft.oid)) return false;
  return draft.isInUse || new WorkingFiles(job.checkSource).stat(draft.path)?.size === found.get(draft.oid)?.size;
}

async function hasUncommittedLines(
  job: LandJob,
  draft: Draft,
  branch: Branch,
  lines: readonly string[],
  versions: readonly string[],
): Promise<boolean> {
  // A draft whose branches are gone counts only while the user still has it, or nothing could ever clear it.
  const mine = draft.isInUse ? undefined : readUsersFile(job, draft.path);
  const isShared = (line: string, version: string): boolean => version.includes(line) && (mine?.includes(line) ?? true);
  if (!versions.some((version) => lines.some((line) => isShared(line, version)))) return false;
  const allowed = [...(await readTexts(job, await listAllowed(job, draft, branch))).values()];
  const fresh = lines.filter((line) => !allowed.some((text) => text.includes(line)));
  const absent = await findAbsentTexts(job.git, branch.onto.tree, fresh);
  return versions.some((version) => absent.filter((line) => isShared(line, version)).length * 2 > absent.length);
}

/** The file in the branch's own baselines, and as the target has had it since the draft, which a revert brings back. */
async function listAllowed({ git }: LandJob, { parent, path }: Draft, { onto, listOwn }: Branch): Promise<string[]> {
  const commits = await Promise.all([listChangers(git, parent, onto.commit, [path]), listOwn()]);
  return commits.flat().map((commit) => `${commit}:${path}`);
}

/** By name. What is absent, binary or too large is left out. */
async function readTexts({ git }: LandJob, names: readonly string[]): Promise<Map<string, string>> {
  const small = [...(await lookUpObjects(git, names))].filter(
    ([, { type, size }]) => type === 'blob' && size <= LARGEST_TEXT,
  );
  const blobs = await readBlobs(
    git,
    small.map(([, { oid }]) => oid),
  );
  return new Map(
    small.flatMap(([name, { oid }]) => {
      const blob = blobs.get(oid);
      return blob && !blob.includes(0) ? [[name, decodeBytes(blob)] as const] : [];
    }),
  );
}

function readUsersFile({ checkSource }: LandJob, path: string): string {
  const isReadable = new WorkingFiles(checkSource).isReadableUpTo(path, 2 * LARGEST_TEXT);
  return (isReadable && readIfPresent(join(checkSource, path))) || '';
}

function splitLines(text: string): string[] {
  return text.split('\n').map((line) => line.trim());
}
