import { join } from 'node:path';
import { isPresent, readIfPresent } from '@coppice/core';
import { type Git, readGit, readLines, runGit, toFields } from './run.ts';

export interface RefUpdate {
  ref: string;
  /** Null deletes the ref. */
  to: string | null;
  /** The value that the ref must have; null if it must not exist. Left out, any will do. */
  from?: string | null;
}

export function branchRef(branch: string): string {
  return `refs/heads/${branch}`;
}

export interface ListedRef {
  oid: string;
  /** The ref that a symbolic ref points to; empty for any other. */
  target: string;
}

/** The refs named by `prefixes` or lying below them. */
export async function describeRefs(git: Git, prefixes: readonly string[]): Promise<Map<string, ListedRef>> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const rows = (await readLines(git, ['for-each-ref', format, '--', ...prefixes])).map((line) => line.split(' '));
  return new Map(rows.map(([ref = '', oid = '', target = '']) => [ref, { oid, target }]));
}

/** As `describeRefs`, with only the object ids. */
export async function listRefs(git: Git, prefixes: readonly string[]): Promise<Map<string, string>> {
  return new Map(Array.from(await describeRefs(git, prefixes), ([ref, { oid }]) => [ref, oid]));
}

/** Takes a full name and matches it exactly, also where the file system folds case. */
export async function readRef(git: Git, ref: string): Promise<string | undefined> {
  return (await listRefs(git, [ref])).get(ref);
}

export async function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  const resolve = (name: string): Promise<string> =>
    readGit(git, ['rev-parse', '--quiet', '--verify', '--end-of-options', name], { allow: 'any' });
  // In two steps, because a suffix would become part of a revision such as `:/text`.
  const object = await resolve(revision);
  return (/^[0-9a-f]+$/.test(object) && (await resolve(`${object}^{commit}`))) || undefined;
}

/** Makes all of the updates or none. */
export async function updateRefs(git: Git, updates: readonly RefUpdate[], reason: string): Promise<void> {
  if (updates.length === 0) return;
  const input = toFields(['start', ...updates.flatMap(toCommand), 'commit']);
  await runGit(git, ['update-ref', '--no-deref', '-m', `coppice: ${reason}`, '-z', '--stdin'], { input });
}

/** False if the files show that there is no stash and no ref under `refs/worktree/`, which git never packs. */
export function mayHaveSideRefs(commonDir: string, gitDir: string): boolean {
  const places = [join(commonDir, 'reftable'), join(commonDir, 'logs/refs/stash'), join(gitDir, 'refs/worktree')];
  return places.some(isPresent);
}

function toCommand({ ref, to, from }: RefUpdate): string[] {
  if (to === null) return [`delete ${ref}`, from ?? ''];
  return from === null ? [`create ${ref}`, to] : [`update ${ref}`, to, from ?? ''];
}

/** The full name of the branch or remote branch that `revision` names, if it names one. */
export async function resolveBranchRef(git: Git, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--quiet', '--verify', '--symbolic-full-name', '--end-of-options', revision];
  return /^refs\/(heads|remotes)\/.*$/.exec(await readGit(git, args, { allow: 'any' }))?.[0];
}

/** The full name of the ref that a local branch follows. */
export async function readUpstream(git: Git, ref: string): Promise<string | undefined> {
  const lines = await readLines(git, ['for-each-ref', '--format=%(refname) %(upstream)', '--', ref]);
  return lines.find((line) => line.startsWith(`${ref} `))?.slice(ref.length + 1) || undefined;
}

/** The ref that a symbolic one, such as `HEAD`, stands for. */
export async function readSymbolicRef(git: Git, name: string): Promise<string | undefined> {
  return (await readGit(git, ['symbolic-ref', '--quiet', name], { allow: 'any' })) || undefined;
}

/** Starts no process where the files of the refs show that it is. */
export async function isHeadAt(
  git: Git,
  { gitDir, commonDir }: { gitDir: string; commonDir: string },
  commit: string,
): Promise<boolean> {
  const head = readIfPresent(join(gitDir, 'HEAD'));
  const ref = /^ref: (.*)\n$/.exec(head ?? '')?.[1];
  const loose = ref === undefined ? head : readIfPresent(join(commonDir, ref));
  if (loose === `${commit}\n`) return true;
  if (loose === undefined && readIfPresent(join(commonDir, 'packed-refs'))?.includes(`${commit} ${ref}\n`)) return true;
  return (await readPseudoRef(git, 'HEAD')) === commit;
}

/** For a name outside `refs/`, such as `HEAD`. Empty if it does not exist. */
export function readPseudoRef(git: Git, name: string): Promise<string> {
  return readGit(git, ['rev-parse', '--quiet', '--verify', name], { allow: [1] });
}
