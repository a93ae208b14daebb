// The small files that tie a worktree to its clone.

import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { findRepositories, foldersAbove, gitAt } from '@coppice/capture';
import {
  CoppiceError,
  isInside,
  isPresent,
  listNames,
  printable,
  randomId,
  readIfPresent,
  realPath,
  shellWord,
  statIfPresent,
} from '@coppice/core';
import {
  addWorktree,
  type Git,
  listFiles,
  listIndexPaths,
  misleadsWorktrees,
  pinWorkTree,
  readConfig,
  readGitLink,
  readRegistration,
  readWorktreeOf,
  resetIndex,
  setLockReason,
  setRegisteredPath,
} from '@coppice/git';
import {
  type Broken,
  type Clone,
  gitIn,
  lockReasonFor,
  lockRegistration,
  makeScratch,
  markRegistration,
  type Run,
  rememberClone,
  saveRecord,
  type WorktreeRecord,
  withRepositoryLock,
  worktreeRecords,
} from '@coppice/store';
import { recoverWorktree } from '../recovery/recover.ts';
import { removeRegistration } from '../removal/folders.ts';
import { type Examined, listExamined, readWholeMark } from './examined.ts';
import { type Problem, setAside, underLease } from './problem.ts';

const REFTABLE_HEAD = 'ref: refs/heads/.invalid\n';

/** Each file has only one right content, so writing it can lose nothing. */
export async function checkLinks(clone: Clone): Promise<Problem[]> {
  const needsPin = misleadsWorktrees(await readConfig(clone.git));
  return (await listExamined(clone)).flatMap((worktree) => {
    const damaged = Object.entries(listRepairs(clone, worktree, needsPin)).flatMap(([name, write]) =>
      write ? { name, write } : [],
    );
    if (damaged.length === 0) return [];
    const { branch, path } = worktree;
    return {
      problem: 'broken-registration',
      message: `These files, which tie the worktree for ${printable(branch)} to its clone, are damaged or gone: ${damaged.map(({ name }) => name).join(', ')}.`,
      hint: "`coppice doctor --fix` writes them again, and leaves the worktree's files as they are.",
      path,
      branch,
      repair: async (): Promise<undefined> => {
        for (const { write } of damaged) await write();
      },
    };
  });
}

/** For each file its repair, or false if it is whole. */
function listRepairs(clone: Clone, worktree: Examined, needsPin: boolean): Record<string, false | (() => unknown)> {
  const { path, gitDir, record } = worktree;
  const read = (name: string): string | undefined => readIfPresent(join(gitDir, name));
  const writing = (name: string, text: string) => (): void => writeFileSync(join(gitDir, name), text);
  const common = /^[^\0\r\n]+/.exec(read('commondir') ?? '')?.[0] ?? '';
  const { lockReason, path: registered } = readRegistration(gitDir);
  const isRegistered =
    registered !== undefined && !registered.includes('\0') && realPath(registered) === realPath(path);
  const isReftable = isPresent(join(clone.commonDir, 'reftable'));
  const isSparse = isPresent(join(gitDir, 'info', 'sparse-checkout'));
  const config = read('config.worktree');
  return {
    '.git': readGitLink(path) !== realPath(gitDir) && (() => writeGitLink(path, gitDir)),
    gitdir: !isRegistered && (() => setRegisteredPath(gitDir, path)),
    commondir: realPath(resolve(gitDir, common)) !== clone.commonDir && writing('commondir', '../..\n'),
    'coppice-id': !readWholeMark(gitDir) && (() => markRegistration(gitDir, record?.id ?? randomId())),
    // `git worktree lock` writes an empty file too, but cannot while a run has the lock.
    locked:
      record?.state === 'active' &&
      /^\0*$/.test(lockReason ?? 'none') &&
      (() => setLockReason(gitDir, lockReasonFor(record.runId))),
    HEAD: isReftable && read('HEAD') !== REFTABLE_HEAD && writing('HEAD', REFTABLE_HEAD),
    reftable: isReftable && !isPresent(join(gitDir, 'reftable')) && (() => mkdirSync(join(gitDir, 'reftable'))),
    // Without its settings, all that a sparse checkout leaves out would be delivered as deleted.
    'config.worktree':
      config !== undefined &&
      (config.includes('\0') || !/^\s*([[#;]|$)/.test(config) || ((isSparse || needsPin) && config === '')) &&
      (async () => {
        setAside(clone, join(gitDir, 'config.worktree'));
        writing('config.worktree', isSparse ? '[core]\n\tsparseCheckout = true\n' : '')();
        if (needsPin) await pinWorkTree(clone.git, gitDir, path);
      }),
  };
}

/** Its `.git` file names a git directory that is not there. */
export function isOrphaned(checkout: string): boolean {
  const link = readGitLink(checkout);
  return link !== undefined && !isPresent(link);
}

/** A `.git` that leads to any repository was put there on purpose, and is never overwritten. */
export function canRelink({ path, commonDir, registration }: WorktreeRecord, { gitDir }: Broken): boolean {
  if (!statIfPresent(path)?.isDirectory()) return false;
  if (!isPresent(join(path, '.git'))) return gitDir !== undefined;
  const wasOurs = isOrphaned(path) && readGitLink(path) === join(commonDir, 'worktrees', registration ?? '');
  // The repositories of submodules were lost with the registration.
  return wasOurs && (gitDir !== undefined || !readIfPresent(join(path, '.gitmodules')));
}

/** Writes links and nothing else, unless the registration has to be made anew. */
export async function relinkWorktree(clone: Clone, record: WorktreeRecord, { gitDir }: Broken): Promise<string[]> {
  if (!gitDir) {
    return underLease(clone, record.branch, async (hold) => {
      if (worktreeRecords.read(clone, record.branch)?.id !== record.id) return;
      await registerAnew({ ...hold, record });
      await recoverWorktree(hold);
    });
  }
  // This needs no lease: a run that holds the worktree needs these links too.
  for (const submodule of findRepositories(join(gitDir, 'modules'))) {
    const checkout = await readWorktreeOf(gitAt(clone.git, submodule));
    if (checkout && isInside(record.path, checkout) && isOrphaned(checkout)) writeGitLink(checkout, submodule);
  }
  writeGitLink(record.path, gitDir);
  rememberClone(clone);
  return [];
}

/** Git only registers an empty folder, so it is given a temporary one, and the links are then pointed at the real one. */
async function registerAnew(run: Run): Promise<void> {
  const { clone, branch, runId, record } = run;
  const temporary = join(makeScratch(run), basename(record.path));
  await withRepositoryLock(clone, runId, () => addWorktree(clone.git, temporary, branch, lockReasonFor(record.id)));
  const gitDir = readGitLink(temporary) ?? temporary;
  await resetIndex(gitIn(clone, temporary));
  const lacking = await findLackingFolders(gitIn(clone, temporary), run);
  if (lacking.length > 0) {
    await removeRegistration(run, gitDir);
    throw mayBeSparse(record, lacking);
  }
  setRegisteredPath(gitDir, record.path);
  markRegistration(gitDir, record.id);
  if (misleadsWorktrees(await readConfig(clone.git))) await pinWorkTree(clone.git, gitDir, record.path);
  saveRecord(run, { registration: basename(gitDir) });
  writeGitLink(record.path, gitDir);
  if (record.state === 'released') lockRegistration(gitDir, undefined);
}

/** The lost registration said which files a sparse checkout left out. Without it they would be delivered as deleted. */
async function findLackingFolders(git: Git, { record, warnings }: Run): Promise<string[]> {
  const skipped = new Set((await listFiles(git, { untracked: false })).skipWorktree);
  const isLacking = (path: string): boolean => !isPresent(join(record.path, path));
  const files = (await listIndexPaths(git)).filter((path) => !skipped.has(path) && isLacking(path));
  if (files.length > 0) warnings.push(`The worktree lacks ${listNames(files)}, which a finalize delivers as deleted.`);
  return [...new Set(files.flatMap((file) => foldersAbove(file).find(isLacking) ?? []))];
}

function mayBeSparse({ path, branch }: WorktreeRecord, folders: readonly string[]): CoppiceError {
  const message = `The worktree lacks ${listNames(folders)}. The run may have deleted that, or left it out of a sparse checkout.`;
  const [name, top] = [branch, path].map((word) => printable(shellWord(word)));
  return new CoppiceError('WORKTREE_BROKEN', message, {
    hint: `Make each deleted folder again, empty. Fill each other one with \`git archive ${name} FOLDER | tar -x -C ${top}\`. Then try again.`,
  });
}

export function writeGitLink(checkout: string, gitDir: string): void {
  writeFileSync(join(checkout, '.git'), `gitdir: ${gitDir}\n`);
}
