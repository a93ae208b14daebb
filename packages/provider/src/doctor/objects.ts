// Objects that a power cut left empty, or that a gc took from under a branch.

import { join } from 'node:path';
import { findRepositories } from '@coppice/capture';
import {
  CoppiceError,
  count,
  listFolder,
  listNames,
  printable,
  readIfPresent,
  shellWord,
  statIfPresent,
  withTemporaryFolder,
} from '@coppice/core';
import {
  areObjectsWhole,
  branchOf,
  branchRef,
  type Entry,
  findDamagedObjects,
  type Git,
  hashFile,
  listIndexEntries,
  listRefTargets,
  listTreeEntries,
  resolveCommit,
  setEntries,
  walkObjects,
  writeTree,
} from '@coppice/git';
import { CHECKPOINT_REFS, type Clone, deliveryRecords, gitIn, SAVED_REFS } from '@coppice/store';
import { type Examined, gitOf, listExamined } from './examined.ts';
import { type Problem, setAside } from './problem.ts';
import { rewindWorktree, type Tip } from './rewind.ts';

export async function checkObjectFiles(clone: Clone): Promise<Problem[]> {
  const submodules = (await listExamined(clone)).flatMap(({ gitDir }) => findRepositories(join(gitDir, 'modules')));
  return [clone.commonDir, ...submodules].flatMap((gitDir) => {
    const files = [...findDamagedObjects(gitDir).values()];
    if (files.length === 0) return [];
    return {
      problem: 'damaged-object',
      message: `${gitDir} has ${count(files.length, 'empty or damaged object')}, such as ${files[0]}.`,
      hint: '`coppice doctor --fix` sets each aside, so that git can write it again.',
      path: join(gitDir, 'objects'),
      repair: (): undefined => {
        for (const file of files) setAside(clone, file);
      },
    };
  });
}

export async function checkMissingObjects(clone: Clone): Promise<Problem[]> {
  const damaged = findDamagedObjects(clone.commonDir);
  const problems: Problem[] = [];
  for (const tip of await listTips(clone)) {
    const { present, missing } = await walkObjects(clone.git, tip.commit, tip.base);
    const lost = [...missing, ...present.filter((oid) => damaged.has(oid))];
    if (lost.length > 0) problems.push(await describeLoss(clone, tip, lost));
    else if (!(await areObjectsWhole(clone.git, tip.base ? [tip.commit, '--not', tip.base] : [tip.commit]))) {
      // Git lists an object in a damaged pack as present. Setting the pack aside would take the sound ones along.
      const found = describeTip(tip, 'needs an object that git cannot read, as in a damaged pack.');
      const hint = '`git fsck` names the file. Restore it from a backup or another clone.';
      problems.push({ problem: 'damaged-object', ...found, hint });
    }
  }
  return problems;
}

async function listTips(clone: Clone): Promise<Tip[]> {
  const { git } = clone;
  const refs = await listRefTargets(git, ['refs/heads', SAVED_REFS, CHECKPOINT_REFS]);
  const head = await resolveCommit(git, 'HEAD');
  const worktrees = await listExamined(clone);
  const deliveries = deliveryRecords.list(clone).records;
  const tips: Tip[] = [];
  for (const [ref, commit] of refs) {
    const worktree = worktrees.find(({ branch }) => branchRef(branch) === ref);
    const known = worktree?.record ?? deliveries.find(({ branch }) => branchRef(branch) === ref);
    if (!known && ref.startsWith('refs/heads/')) continue;
    const base = known && (await resolveCommit(git, known.baseline ? `${known.baseline}^` : known.baseCommit));
    tips.push({ ref, commit, base: base ?? head, baseline: known?.baseline ?? null, worktree });
  }
  for (const worktree of worktrees) {
    const detached = /^[0-9a-f]{40,}/.exec(readIfPresent(join(worktree.gitDir, 'HEAD')) ?? '')?.[0];
    if (detached) tips.push({ ref: 'HEAD', commit: detached, base: head, baseline: null, worktree });
  }
  return tips;
}

/** `what` goes on from the tip's name. */
function describeTip({ ref, worktree }: Tip, what: string): Pick<Problem, 'message' | 'path' | 'branch'> {
  const name = printable(ref === 'HEAD' ? `The HEAD of the worktree for ${worktree?.branch}` : (branchOf(ref) ?? ref));
  return { message: `${name} ${what}`, path: worktree?.path ?? null, branch: worktree?.branch ?? branchOf(ref) };
}

async function describeLoss(clone: Clone, tip: Tip, lost: readonly string[]): Promise<Problem> {
  const { ref, commit, base, worktree } = tip;
  const copies = await findCopies(clone, tip, new Set(lost));
  const byHand =
    'If another clone or a backup has that commit, copy its objects here. Otherwise take the files that are left with ' +
    `\`git show ${commit.slice(0, 10)}:FILE\`, and delete the ref with \`git update-ref -d ${printable(shellWord(ref))}\`.`;
  const what = `needs ${count(lost.length, 'object')} that git has lost, such as ${lost[0]}.`;
  const found = { problem: 'missing-objects', ...describeTip(tip, what) };
  if (!worktree && copies.size === 0) return { ...found, hint: byHand };
  const otherwise = worktree
    ? ' If that is not enough, it moves the branch back to a whole commit, and a finalize commits the files.'
    : '';
  const repair = async (): Promise<string[]> => {
    for (const { git, path } of copies.values()) await hashFile(git, path, { write: true });
    if (worktree) await rewriteTrees(clone, worktree);
    const { missing } = await walkObjects(clone.git, commit, base);
    if (missing.length === 0) return [];
    if (worktree) return rewindWorktree(clone, worktree, tip);
    throw new CoppiceError('GIT_FAILED', `No file has the content of ${listNames(missing)}.`, { hint: byHand });
  };
  const hint = `\`coppice doctor --fix\` writes objects again from the files that have their content.${otherwise}`;
  return { ...found, hint, repair };
}

/** Files in the worktree or the user's checkout that have the content of a lost blob, by its id. */
async function findCopies(clone: Clone, tip: Tip, lost: Set<string>): Promise<Map<string, { git: Git; path: string }>> {
  const { commit, baseline, worktree } = tip;
  const source = clone.root === clone.commonDir ? [] : [gitIn(clone, clone.root)];
  const places = worktree ? [gitOf(clone, worktree), ...source] : source;
  const entries = [await listTreeEntries(clone.git, commit)];
  if (baseline) entries.push(await listTreeEntries(clone.git, baseline));
  if (worktree) entries.push(...(await listIndexes(clone, worktree)));
  const copies = new Map<string, { git: Git; path: string }>();
  for (const { oid, path } of entries.flat().filter((entry) => lost.has(entry.oid))) {
    for (const git of places) {
      if (copies.has(oid) || !statIfPresent(join(git.cwd, path))?.isFile()) continue;
      if ((await hashFile(git, path)) === oid) copies.set(oid, { git, path });
    }
  }
  return copies;
}

/** Through a new index, since an old one remembers its trees and git would not write them again. */
async function rewriteTrees(clone: Clone, worktree: Examined): Promise<void> {
  for (const entries of await listIndexes(clone, worktree)) {
    await withTemporaryFolder(async (folder) => {
      const git = { ...gitOf(clone, worktree), indexFile: join(folder, 'index') };
      await setEntries(git, entries);
      await writeTree(git);
    });
  }
}

/** The worktree's index, and the copy of its first one that is kept for the pool. */
function listIndexes(clone: Clone, worktree: Examined): Promise<Entry[][]> {
  const files = listFolder(worktree.gitDir).filter((name) => name.endsWith('index'));
  return Promise.all(
    files.map((name) => listIndexEntries({ ...gitOf(clone, worktree), indexFile: join(worktree.gitDir, name) })),
  );
}
