import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CreateOptions, type Outcome, type Worktree, WorktreeProvider } from 'coppice';
import { expect } from 'vitest';
import {
  inside,
  killAll,
  makeRepo,
  type Repo,
  readCheckout,
  readFiles,
  sandbox,
  start,
  until,
} from '../../fixtures/index.ts';

/** Set by `npm run sweep`, which takes minutes where `npm test` takes a sample. */
export const THOROUGH = import.meta.env.MODE === 'thorough';

export function provider(): WorktreeProvider {
  return new WorktreeProvider();
}

export function create(repo: Repo, branch = 'work', options: CreateOptions = {}): Promise<Worktree> {
  return provider().create({ repo: repo.path, branch, ...options });
}

/** A worktree whose holder has died. */
export async function abandoned(repo: Repo, branch: string, prepare?: (worktree: Worktree) => unknown): Promise<Repo> {
  const owner = start('sleep', ['600']);
  const worktree = await create(repo, branch, { ownerPid: owner.pid });
  await prepare?.(worktree);
  await killAll(owner.pid);
  return inside(worktree);
}

export async function released(repo: Repo, branch: string, work?: (tree: Repo) => unknown): Promise<Repo> {
  const worktree = await create(repo, branch);
  work?.(inside(worktree));
  await worktree.release();
  return inside(worktree);
}

export async function delivered(
  repo: Repo,
  branch: string,
  work: (tree: Repo) => unknown,
  options?: CreateOptions,
): Promise<Outcome> {
  const worktree = await create(repo, branch, options);
  work(inside(worktree));
  return worktree.finalize();
}

/** From create to finalize: the run sees the source's files, the branch has its one edit, and the source is as it was. */
export async function expectRoundTrip(source: Repo, branch = 'work'): Promise<Outcome> {
  const before = readCheckout(source);
  const worktree = await create(source, branch);
  const tree = inside(worktree);
  expect(readFiles(tree.path)).toEqual(readFiles(source.path));
  expect(tree.status()).toEqual([]);

  tree.write({ 'by-the-run.txt': 'new\n' });
  const outcome = await worktree.finalize();
  expect(outcome).toMatchObject({ branch, files: [{ path: 'by-the-run.txt', status: 'added' }], warnings: [] });
  expect(source.changed(outcome.baseCommit, `refs/heads/${branch}`)).toEqual(['by-the-run.txt']);
  expect(source.worktrees()).not.toContain(tree.path);
  expect(readCheckout(source)).toEqual(before);
  return outcome;
}

/** Creates until the snapshot is one that the next create can reuse: files that have only just changed prove nothing. */
export function untilSnapshotHolds(repo: Repo): Promise<void> {
  const cold = new WorktreeProvider({ config: { pool: { size: 0 } } });
  return until(async () => {
    await (await cold.create({ repo: repo.path })).discard();
    const { index, stamps } = JSON.parse(repo.read('.git/coppice/snapshot.json'));
    return ![index, ...stamps].includes(null);
  });
}

/** A repository with the submodule `lib`, which has the submodule `deep`. Their remotes are gone. */
export function makeSuperproject(): Repo {
  const deep = makeRepo({ 'deep.txt': 'deep\n' });
  const lib = makeRepo({ 'lib.txt': 'lib\n', '.gitignore': '*.log\n' });
  lib.git('submodule', '-q', 'add', deep.path, 'deep');
  lib.commit();
  const repo = makeRepo();
  repo.git('submodule', '-q', 'add', lib.path, 'lib');
  repo.git('submodule', '-q', 'update', '--init', '--recursive');
  repo.commit();
  for (const remote of [deep, lib]) remote.write({ '.git': null });
  return repo;
}

export function addGitConfig(text: string): void {
  appendFileSync(sandbox().gitConfig, `${text}\n`);
}

/** The file of the one record of this kind whose name starts with the branch's. */
export function recordFile(repo: Repo, branch: string, kind = 'worktrees'): string {
  const folder = repo.file(`.git/coppice/${kind}`);
  return join(folder, readdirSync(folder).find((name) => name.startsWith(`${branch}-`)) ?? 'none');
}

export function editJson(file: string, change: object): void {
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...change }));
}

export function daysAgo(days: number): Date {
  return new Date(Date.now() - days * 86_400_000);
}
