// The HEAD and the index of each worktree, and of the submodules in it.

import { writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { findRepositories, isAncestorIfPresent } from '@coppice/capture';
import { isInside, isPresent, listNames, messageOf, printable, readIfPresent, statIfPresent } from '@coppice/core';
import {
  attachHead,
  branchRef,
  findDamagedTables,
  findLostStagedPaths,
  isIndexWhole,
  isRefFileWhole,
  listFiles,
  listIndexEntries,
  readConfigEntries,
  readGitLink,
  readHeadBranch,
  readLogFile,
  readRef,
  readSuspendedBranch,
  resetIndex,
  resolveCommit,
  stagePaths,
  unstagePaths,
  updateRefs,
  writeTableList,
} from '@coppice/git';
import { type Clone, gitIn } from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';
import { type Examined, gitOf, listExamined } from './examined.ts';
import { writeGitLink } from './links.ts';
import { type Problem, setAside } from './problem.ts';

/** A worktree, or a submodule in it. */
interface Checkout extends Pick<Examined, 'branch' | 'path' | 'gitDir'> {
  /** As a message names it. */
  name: string;
  /** Set for a submodule: its worktree. */
  outer?: Examined;
}

type Check = (clone: Clone, checkout: Checkout) => Promise<Pick<Problem, 'message' | 'hint' | 'repair'> | undefined>;

export const checkHeads = (clone: Clone): Promise<Problem[]> => checkEach(clone, checkHead);
export const checkIndexes = (clone: Clone): Promise<Problem[]> => checkEach(clone, checkIndex);

async function listCheckouts(clone: Clone): Promise<Checkout[]> {
  const checkouts: Checkout[] = [];
  for (const outer of await listExamined(clone)) {
    const name = `the worktree for ${printable(outer.branch)}`;
    checkouts.push({ ...outer, name });
    for (const gitDir of findRepositories(join(outer.gitDir, 'modules'))) {
      const path = await findCheckoutOf(clone, gitDir);
      if (!path || !isInside(outer.path, path) || !statIfPresent(join(path, '.git'))?.isFile()) continue;
      const submodule = `${printable(relative(outer.path, path))} in ${name}`;
      checkouts.push({ branch: outer.branch, path, gitDir, outer, name: submodule });
    }
  }
  return checkouts;
}

/** Its config is read as a plain file, since git opens no repository whose HEAD is damaged. */
async function findCheckoutOf({ git }: Clone, gitDir: string): Promise<string | undefined> {
  const files = ['config', 'config.worktree'].map((name) => join(gitDir, name)).filter(isPresent);
  const entries = await Promise.all(files.map((file) => readConfigEntries(git, ['--file', file])));
  const path = new Map(entries.flat()).get('core.worktree');
  return path && resolve(gitDir, path);
}

async function checkEach(clone: Clone, check: Check): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const checkout of await listCheckouts(clone)) {
    const { path, branch, gitDir, name } = checkout;
    const found = await check(clone, checkout).catch((error: unknown) => ({
      message: `Git cannot work in ${name}: ${messageOf(error)}`,
      hint: `Its files are untouched. Mend what git reports in ${gitDir}.`,
    }));
    // It may have been removed meanwhile.
    if (found && isPresent(path) && isPresent(gitDir))
      problems.push({ problem: 'broken-registration', path, branch, ...found });
  }
  return problems;
}

async function checkHead(clone: Clone, checkout: Checkout): ReturnType<Check> {
  const { path, gitDir, name } = checkout;
  const git = gitOf(clone, checkout);
  const tables = findDamagedTables(gitDir);
  const isReftable = isPresent(join(gitDir, 'reftable'));
  const hasHead = async (): Promise<boolean> =>
    isRefFileWhole(join(gitDir, 'HEAD')) &&
    // Cut short, it would name another branch.
    readIfPresent(join(gitDir, 'HEAD'))?.endsWith('\n') === true &&
    (!isReftable ||
      (await resolveCommit(git, 'HEAD')) !== undefined ||
      (await readHeadBranch(git, gitDir).catch(ifGitFails(null))) !== null);
  if (!tables && readGitLink(path) && (await hasHead())) return undefined;
  return {
    message: `The HEAD of ${name} cannot be read.`,
    hint: '`coppice doctor --fix` puts it back where it last was, and leaves the files as they are.',
    repair: async () => {
      if (!readGitLink(path)) writeGitLink(path, gitDir);
      if (tables) writeTableList(gitDir, tables.whole);
      for (const table of tables?.lost ?? []) setAside(clone, join(gitDir, 'reftable', table));
      if (await hasHead()) return [];
      const head = await findLastHead(clone, checkout);
      const isBranch = head.startsWith('refs/');
      if (!isReftable) writeFileSync(join(gitDir, 'HEAD'), `${isBranch ? 'ref: ' : ''}${head}\n`);
      else await (isBranch ? attachHead(git, head) : updateRefs(git, [{ ref: 'HEAD', to: head }], 'restore'));
      return [`The HEAD of ${name} is back at ${printable(head)}.`];
    },
  };
}

/** A branch's full name or a commit. Where the log does not agree with the branch, HEAD is detached, which moves no ref. */
async function findLastHead(clone: Clone, { branch, path, gitDir, outer }: Checkout): Promise<string> {
  const log = readLogFile(gitDir, 'HEAD');
  const last = log[0]?.commit;
  if (outer) {
    const recorded =
      last ?? (await listIndexEntries(gitIn(clone, dirname(path)))).find((entry) => entry.path === basename(path))?.oid;
    if (recorded) return recorded;
    throw new Error(`Nothing says which commit ${path} was at.`);
  }
  if (last && readSuspendedBranch(gitDir)) return last;
  const switched = log
    .map(({ subject }) => /(?:^checkout: moving from \S+ to |: returning to refs\/heads\/)(\S+)$/.exec(subject)?.[1])
    .find(Boolean);
  const ref = branchRef(switched ?? branch);
  const tip = await readRef(clone.git, ref).catch(ifGitFails(undefined));
  return !last || tip === last || (!switched && (!tip || (await isAncestorIfPresent(clone.git, last, tip))))
    ? ref
    : last;
}

async function checkIndex(clone: Clone, checkout: Checkout): ReturnType<Check> {
  const git = gitOf(clone, checkout);
  const file = join(checkout.gitDir, 'index');
  if (!isIndexWhole(file)) {
    return {
      message: `The index of ${checkout.name} is damaged or gone.`,
      hint: '`coppice doctor --fix` builds it from HEAD, and leaves the files as they are.',
      repair: async () => {
        setAside(clone, file);
        await resetIndex(git);
        return [
          `Nothing is staged in ${checkout.name} now. Look for conflicts that were open, and for ignored files that were added.`,
        ];
      },
    };
  }
  await listFiles(git, { untracked: false });
  const lost = await findLostStagedPaths(git);
  if (lost.length === 0) return undefined;
  return {
    message: `Git has lost what was staged for ${listNames(lost)} in ${checkout.name}.`,
    hint: '`coppice doctor --fix` stages those files as they are now.',
    repair: async () => {
      await unstagePaths(git, lost);
      await stagePaths(git, lost);
      return [];
    },
  };
}
