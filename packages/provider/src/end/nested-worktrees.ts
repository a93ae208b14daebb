// Agents make worktrees for their helpers inside their own. Those are registered in the clone, and go with the folder.
import { join, relative } from 'node:path';
import { captureCheckout, findLeftBehind, newScanJob, type Survey } from '@coppice/capture';
import { CoppiceError, isInside, isPresent, printable, realPath } from '@coppice/core';
import { listRegistrations, readGitLink, readOperationCommits, writeCommit } from '@coppice/git';
import { gitIn, type Present, type Run, readMark, saveCommit, saveUnreachable } from '@coppice/store';

/** Puts the work of each worktree inside this one on a ref, and returns them, to be unregistered. */
export async function saveNestedWorktrees(run: Run, { scratch, committer }: Survey): Promise<Present[]> {
  const { clone, branch, record, warnings } = run;
  const nested = findNested(run);
  for (const { path, gitDir } of nested) {
    const git = gitIn(clone, path);
    const message = `Uncommitted work in ${relative(record.path, path)}\n`;
    const unsigned = { ...committer, sign: false };
    const job = { ...newScanJob(record, scratch), committer: async () => unsigned, message, pin: false };
    const { head, tree, dirty } = await captureCheckout({ git, gitDir, prefix: '' }, job);
    const parents = head ? [head] : [];
    const loose = dirty ? await writeCommit(git, { tree, parents, message }, unsigned) : undefined;
    const refs = loose ? [await saveCommit(clone.git, branch, 'nested', loose)] : [];
    const commits = [...parents, ...(await findLeftBehind(git)), ...(await readOperationCommits(git, gitDir))];
    refs.push(...(await saveUnreachable(clone.git, branch, 'nested', commits)));
    const saved = refs.length > 0 ? ` What was on no branch there is saved as ${refs.join(' and ')}.` : '';
    warnings.push(`The worktree that the run made in ${printable(relative(record.path, path))} goes with it.${saved}`);
  }
  return nested;
}

function findNested({ clone, record }: Run): Present[] {
  const top = realPath(record.path);
  return listRegistrations(clone.commonDir).flatMap(({ gitDir, path, lockReason }): Present[] => {
    if (!path || path === top || !isInside(top, path) || readGitLink(path) !== realPath(gitDir)) return [];
    const isWanted = lockReason !== undefined || readMark(gitDir) !== undefined;
    if (!isWanted && !isPresent(join(gitDir, 'modules'))) return [{ kind: 'present', path, gitDir }];
    const why = isWanted ? "is locked or another run's" : 'has submodules';
    throw new CoppiceError('WORKTREE_DIRTY', `The worktree at ${printable(path)} lies inside this one and ${why}.`, {
      hint: 'End it, or move it out with `git worktree move`.',
      files: [relative(top, path)],
    });
  });
}
