import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CoppiceError, expandHome, isInside, listFolder, printable, realPath, statIfPresent } from '@coppice/core';
import { branchKey, type Clone, type Config, type Run, type Source, worktreePath } from '@coppice/store';

/** Where a new worktree goes: into the home, or into the folder that the setting `path` names. */
export function choosePath({ clone, top }: Source, { path }: Config, branch: string): string {
  if (path === undefined) return worktreePath(clone, branch);
  // From the main checkout, so that a run which another run starts is not inside that one's worktree.
  const anchor = clone.root === clone.commonDir ? (top ?? dirname(clone.root)) : clone.root;
  const folder = realPath(resolve(anchor, expandHome(path)));
  if (isInside(clone.commonDir, folder)) {
    throw new CoppiceError('INVALID_CONFIG', `The setting "path" (${printable(path)}) is inside the git directory.`, {
      hint: 'Name another folder, such as .worktrees.',
    });
  }
  // Other clones may name the same folder, unless it is in this one's checkout.
  const isOwn = clone.root !== clone.commonDir && isInside(clone.root, folder);
  return join(folder, isOwn ? '' : clone.key, branchKey(branch));
}

/** Makes the worktree's folder. A new folder of worktrees ignores itself, so that `git status` stays as it was. */
export function prepareFolder(clone: Clone, path: string): void {
  const parent = dirname(path);
  if (!isInside(join(clone.context.home, 'worktrees'), parent) && listFolder(parent).length === 0) {
    mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, '.gitignore'), '*\n');
  }
  mkdirSync(path, { recursive: true });
}

/** The subfolder may be one that git does not carry, such as an empty or an ignored one. */
export function enterSubfolder({ record, warnings }: Run, subfolder: string): string {
  const cwd = join(record.path, subfolder);
  if (isInside(realPath(record.path), realPath(cwd)) && statIfPresent(realPath(cwd))?.isDirectory() !== false) {
    mkdirSync(cwd, { recursive: true });
    return cwd;
  }
  warnings.push(
    `${printable(subfolder)} is not a folder on this branch, so the run starts at the top of the worktree.`,
  );
  return record.path;
}
