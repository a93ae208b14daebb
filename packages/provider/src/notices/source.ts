// The warnings about the source's files. The user edits too, so most changes get none.
import { join } from 'node:path';
import { type CheckoutChanges, findVanishedWork } from '@coppice/capture';
import { listNames, printable } from '@coppice/core';
import { readGitLink } from '@coppice/git';
import { type ChangedFile, type Run, saveCommit } from '@coppice/store';
import { savePathList, word } from './way-back.ts';

/** A command names at most this many files itself. */
const MOST_NAMED = 8;

/** Saves and warns of uncommitted work that has left a checkout. Returns the changes that are still to be explained. */
export async function warnOfVanishedWork(run: Run, checkout: CheckoutChanges, since: number): Promise<CheckoutChanges> {
  const { prefix, changes, notKept } = checkout;
  const vanished = await findVanishedWork(checkout, since);
  const lost = changes.filter(({ path, status }) => status === 'deleted' && notKept.has(path)).map(({ path }) => path);
  const names = (paths: string[]): string => listNames(paths.map((path) => prefix + path));
  if (vanished.length > 0) {
    run.warnings.push(
      `Your checkout no longer has the uncommitted work that the run began with in ${names(vanished)}. ` +
        `It is saved: \`${await restoreCommand(run, checkout, vanished)}\` puts it back.`,
    );
  }
  if (lost.length > 0)
    run.warnings.push(`Deleted from your checkout during the run: ${names(lost)}. Coppice has no copy.`);
  const explained = new Set([...vanished, ...lost]);
  return { ...checkout, changes: changes.filter(({ path }) => !explained.has(path)) };
}

/** For a run that left no work of its own, and so may have done it in the wrong place. */
export async function warnOfMisplacedWork(run: Run, checkout: CheckoutChanges): Promise<void> {
  const { git, prefix, oldHead, head, changes, notKept } = checkout;
  const pathsOf = (isWanted: (change: ChangedFile) => boolean): string[] =>
    changes.filter(isWanted).map(({ path }) => path);
  const added = pathsOf(({ status }) => status === 'added').map((path) => join(git.cwd, path));
  const restorable = pathsOf(({ path, status }) => status !== 'added' && !notKept.has(path));
  const uncopied = pathsOf(({ path, status }) => status !== 'added' && notKept.has(path));
  const remove = (): string =>
    isFew(added) ? `rm -r ${added.map(word).join(' ')}` : `xargs -0 rm -r < ${word(savePathList(run, added))}`;
  const commands = [
    ...(added.length > 0 ? [remove()] : []),
    ...(restorable.length > 0 ? [await restoreCommand(run, checkout, restorable)] : []),
  ];
  const sentences = [
    `The run left no work in its worktree, but your checkout changed meanwhile: ${listNames(changes.map(({ path }) => prefix + path))}.`,
    commands.length > 0 && `If the run did that and you do not want it, \`${commands.join('; ')}\` undoes it.`,
    uncopied.length > 0 && `Coppice has no earlier copy of ${listNames(uncopied)}.`,
    !prefix &&
      head !== oldHead &&
      `HEAD has moved too, from ${printable(oldHead.slice(0, 10))}; \`git reflog\` shows how.`,
  ];
  run.warnings.push(sentences.filter(Boolean).join(' '));
}

/** Gives the earlier files a ref first, unless they were all committed. */
async function restoreCommand(run: Run, checkout: CheckoutChanges, paths: string[]): Promise<string> {
  const { git, prefix, oldHead, before } = checkout;
  // The proof of a saved commit works on the files of its repository.
  const repository = { ...git, gitDir: prefix ? readGitLink(git.cwd) : run.clone.commonDir };
  const from = before === oldHead ? before.slice(0, 12) : await saveCommit(repository, run.branch, 'baseline', before);
  const isLiteral = paths.some((path) => /^:|[*?[\\]/.test(path));
  const named = isFew(paths)
    ? `-- ${paths.map(word).join(' ')}`
    : `--pathspec-file-nul --pathspec-from-file ${word(savePathList(run, paths))}`;
  return `git -C ${word(git.cwd)} ${isLiteral ? '--literal-pathspecs ' : ''}restore --source ${from} ${named}`;
}

/** A name with a control character cannot be typed as it is shown. */
function isFew(paths: readonly string[]): boolean {
  return paths.length <= MOST_NAMED && paths.every((path) => printable(path) === path);
}
