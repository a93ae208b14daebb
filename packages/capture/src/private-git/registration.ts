// The part of a registration that git changes as the run works: HEAD, its log, the index and any stopped operation.
// The run has its own, since the clone's must never name an object that the clone lacks.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  deleteTree,
  digest,
  ifPresent,
  listFolder,
  readEntries,
  readIfPresent,
  removeFile,
  statIfPresent,
  syncPaths,
} from '@coppice/core';
import { copyIndex, type Git, listRefs, readHeadLog, readOperationCommits, resolveCommit } from '@coppice/git';
import { gitAt } from '../tree/submodule-repositories.ts';
import type { PrivateDirectory } from './layout.ts';

/** Links, settings, submodules, Coppice's notes and the keys of filters are not among these. */
const WORKING_STATE = /^([A-Z_]+|(shared)?index(\.[0-9a-f]+)?|info|logs|rebase-\w+|refs|reftable|sequencer)$/;
const ATTEMPTS = 5;

/** Files, by their paths from `gitDir`. A list of reftables comes after its tables. */
export function listWorkingState(gitDir: string): string[] {
  const names = listFolder(gitDir).filter((name) => WORKING_STATE.test(name));
  return listFilesIn(gitDir, names).filter((path) => !path.endsWith('.lock'));
}

export function listFilesIn(top: string, paths: readonly string[]): string[] {
  const below = (path: string): string[] =>
    (ifPresent(() => readEntries(join(top, path))) ?? []).flatMap(({ name, isFolder }) =>
      isFolder ? below(`${path}/${name}`) : `${path}/${name}`,
    );
  return paths.flatMap((path) => (statIfPresent(join(top, path))?.isFile() ? path : below(path))).sort();
}

/** Changes whenever one of the files does. */
export function stampFiles(top: string, paths: readonly string[]): string {
  const stamps = paths.map((path) => {
    const stats = statIfPresent(join(top, path));
    return [path, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs];
  });
  return digest(JSON.stringify(stamps));
}

export function stampWorkingState(gitDir: string | undefined): string {
  return gitDir === undefined ? '' : stampFiles(gitDir, listWorkingState(gitDir));
}

/** Covers the refs that all worktrees share, the stash list, the config and the run's other worktrees. */
export function stampRefs({ commonDir, gitDir }: PrivateDirectory): string {
  const others = listFolder(join(commonDir, 'worktrees')).filter(
    (name) => join(commonDir, 'worktrees', name) !== gitDir,
  );
  const shared = listFilesIn(commonDir, ['refs', 'packed-refs', 'reftable/tables.list', 'logs/refs/stash', 'config']);
  const nested = others.map((name) => stampWorkingState(join(commonDir, 'worktrees', name)));
  return digest(JSON.stringify([stampFiles(commonDir, shared), nested]));
}

/** Each copy keeps its file's time, by which git judges whether an index can be trusted. */
export function copyFiles(from: string, to: string, paths: readonly string[]): void {
  for (const path of paths) {
    mkdirSync(dirname(join(to, path)), { recursive: true });
    copyIndex(join(from, path), join(to, path));
  }
}

/** A copy of a registration that a running git cannot change, and in which git works. */
export interface Frozen {
  gitDir: string;
  git: Git;
  /** Of the original, from just before the copy. */
  stamp: string;
}

export function freezeRegistration(git: Git, gitDir: string, commonDir: string, scratch: string): Frozen {
  const copy = join(scratch, 'registration');
  for (let attempt = 1; ; attempt++) {
    const stamp = stampWorkingState(gitDir);
    deleteTree(copy);
    mkdirSync(copy);
    copyFiles(gitDir, copy, listWorkingState(gitDir));
    writeFileSync(join(copy, 'commondir'), `${commonDir}\n`);
    if (attempt === ATTEMPTS || stampWorkingState(gitDir) === stamp)
      return { gitDir: copy, git: gitAt(git, copy), stamp };
  }
}

/** Every object that the registration names outside its index. Some may not exist. */
export async function listNamedObjects({ git, gitDir }: Pick<Frozen, 'git' | 'gitDir'>): Promise<string[]> {
  const texts = listWorkingState(gitDir)
    .filter((path) => !/^((shared)?index|reftable\/|FETCH_HEAD|COMMIT_EDITMSG)/.test(path))
    .map((path) => readIfPresent(join(gitDir, path)) ?? '');
  const head = await resolveCommit(git, 'HEAD');
  const named = texts.flatMap((text) => text.match(/\b(?!0{40})[0-9a-f]{40}([0-9a-f]{24})?\b/g) ?? []);
  if (listFolder(join(gitDir, 'reftable')).length === 0) return [...(head ? [head] : []), ...named];

  const pseudoRefs = ['ORIG_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'AUTO_MERGE', 'BISECT_HEAD'];
  const own = await listRefs(git, ['refs/worktree', 'refs/bisect', 'refs/rewritten']);
  const logged = (await readHeadLog(git, gitDir)).map(({ commit }) => commit);
  return ['HEAD', ...named, ...pseudoRefs, ...own.values(), ...logged, ...(await readOperationCommits(git, gitDir))];
}

/** Makes the working state at `to` that of the copy, which is used up. A power cut leaves no file of it empty. */
export async function installWorkingState({ gitDir: from }: Frozen, to: string): Promise<void> {
  const paths = listWorkingState(from);
  await syncPaths(
    from,
    paths.map((path) => join(from, path)),
  );
  const stale = listWorkingState(to).filter((path) => !paths.includes(path));
  // A split index needs its shared part first.
  for (const path of [...paths.filter((one) => one !== 'index'), ...paths.filter((one) => one === 'index')]) {
    mkdirSync(dirname(join(to, path)), { recursive: true });
    renameSync(join(from, path), join(to, path));
  }
  for (const path of stale) removeFile(join(to, path));
  // Git takes even an empty one for an operation that has stopped.
  for (const name of ['rebase-merge', 'rebase-apply', 'sequencer']) {
    if (!paths.some((path) => path.startsWith(`${name}/`))) deleteTree(join(to, name));
  }
  await syncPaths(to, [...new Set(paths.map((path) => dirname(join(to, path))))]);
}
