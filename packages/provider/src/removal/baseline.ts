// A baseline is a copy of the user's uncommitted work. Once they have lost or changed that, it may be the only one.

import { join } from 'node:path';
import { listKnownChanges } from '@coppice/capture';
import { isPresent, listNames, randomId } from '@coppice/core';
import {
  diffTrees,
  GITLINK_MODE,
  type Git,
  isFileMode,
  listStaleEntries,
  readGitLink,
  refreshIndex,
  setEntries,
  type TreeChange,
} from '@coppice/git';
import { findUnreachable, gitIn, makeScratch, type Run, saveCommit } from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';

/** Saves a baseline that its branch is losing, if the checkout no longer has that work. Returns whether it is needed. */
export async function keepLastCopy(run: Run): Promise<boolean> {
  const { clone, branch, record, warnings } = run;
  const { baseline, initialCommit, source } = record;
  // One from an earlier run was on the branch before, and is saved with the other commits that were.
  if (baseline !== initialCommit || !record.madeBranch) return false;
  const checkout = source && isPresent(join(source, '.git')) && gitIn(clone, source);
  const lost = checkout ? await findLost(run, checkout, baseline).catch(ifGitFails(null)) : null;
  if (lost?.length === 0) return false;
  if ((await findUnreachable(clone.git, [baseline], branch)).length === 0) return true;
  const ref = await saveCommit(clone.git, branch, 'baseline', baseline);
  warnings.push(
    `Your checkout no longer has the uncommitted work that the run began with${lost ? ` in ${listNames(lost)}` : ''}. ` +
      `It is saved: \`git restore --source ${ref} -- <file>\` puts a file back.`,
  );
  return true;
}

/** The baseline's files that the checkout has neither in its working tree nor at its HEAD. */
async function findLost(run: Run, git: Git, baseline: string): Promise<string[]> {
  const changes = await diffTrees(git, `${baseline}^`, baseline);
  const known = new Set(listKnownChanges(run.clone, git.cwd).map(({ mode, oid, path }) => mode + oid + path));
  const files = changes.filter(({ mode, oid, path }) => isFileMode(mode) && !known.has(mode + oid + path));
  const differing = new Set(files.length > 0 ? await findDiffering(run, git, files) : []);
  const uncommitted = differing.size > 0 ? await diffTrees(git, 'HEAD', baseline) : [];
  const lost = uncommitted.map(({ path }) => path).filter((path) => differing.has(path));

  if (run.record.submoduleBaselines.length === 0) return lost;
  for (const { path, oid } of changes.filter(({ mode }) => mode === GITLINK_MODE)) {
    const cwd = join(git.cwd, path);
    const gitDir = readGitLink(cwd);
    if (!gitDir) lost.push(path);
    else if (run.record.submoduleBaselines.includes(gitDir))
      lost.push(...(await findLost(run, { ...git, cwd }, oid)).map((file) => `${path}/${file}`));
  }
  return lost;
}

async function findDiffering(run: Run, git: Git, files: TreeChange[]): Promise<string[]> {
  const own = { ...git, indexFile: join(makeScratch(run), `index-${randomId()}`) };
  await setEntries(own, files);
  const isSame = (await refreshIndex(own)) && files.every(({ path }) => isPresent(join(git.cwd, path)));
  return isSame ? [] : listStaleEntries(own);
}
