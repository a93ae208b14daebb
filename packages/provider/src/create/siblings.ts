import { existsSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreCodes, printable, realPath, removeFile, statIfPresent } from '@coppice/core';
import { type Clone, type Config, worktreeRecords } from '@coppice/store';

/**
 * Makes each of the setting `siblings` resolve from `folder` as it does from the checkout at `top`, by a link beside
 * `folder`. The folders beside it share those links, so they stay. Returns warnings.
 */
export function linkSiblings(clone: Clone, { siblings }: Config, top: string | null, folder: string): string[] {
  if (!top) return [];
  return siblings.flatMap((sibling) => {
    const [target, link] = [realPath(join(top, sibling)), join(realPath(folder), sibling)];
    const notLinked = (why: string): string => `${printable(sibling)}, in siblings, is not linked: ${why}.`;
    if (!existsSync(target)) return notLinked(`there is nothing at ${printable(target)}`);
    if (target === top) return notLinked('it is the checkout itself');
    if (realPath(link) === target) return [];
    const stats = statIfPresent(link);
    const isShared = worktreeRecords.list(clone).records.some(({ path }) => path !== folder);
    if (stats?.isSymbolicLink() && (!isShared || !existsSync(link))) removeFile(link);
    // Another create may be making the same link.
    ignoreCodes(['EEXIST'], () => symlinkSync(target, link, 'junction'));
    if (realPath(link) === target) return [];
    const isLink = statIfPresent(link)?.isSymbolicLink();
    return notLinked(
      isLink ? `other worktrees use it for ${printable(readlinkSync(link))}` : `${printable(link)} is in the way`,
    );
  });
}
