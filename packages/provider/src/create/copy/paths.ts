import { join } from 'node:path';
import { UNREADABLE } from '@coppice/capture';
import { encodeBytes, ignoreCodes, isPresent, listNames, removeFile } from '@coppice/core';
import type { Run } from '@coppice/store';
import { listItems } from '../../pool/paths/listing.ts';
import { findMention } from '../../pool/paths/mentions.ts';
import { replacePaths, rewriteFile, spellingsOf } from '../../pool/paths/rewrite.ts';

/** A larger file is data, which would take as long to search as to copy. */
const LARGEST_SEARCHED = 32 << 20;

/** The files in which package managers and users name a checkout. */
const KNOWN_TO_NAME =
  /(^|\/)(\.?bin\/[^/]+|[^/]+\.(pth|egg-link)|pyvenv\.cfg|__editable__[^/]+|direct_url\.json|\.modules\.yaml|\.env[^/]*)$/;

/** Makes copied files name the worktree where they named the source, and warns of those that still name the source. */
export function renameCopiedPaths({ record, warnings }: Run, source: string, roots: readonly string[]): void {
  const names = [...new Set(spellingsOf(source))].map(encodeBytes);
  // A path such as /app also occurs by chance, as a route or in an example.
  const isCommon = source.lastIndexOf('/') === 0;
  const stuck = new Set<string>();
  for (const { path, kind, size } of listItems(record.path, roots)) {
    if (kind !== 'file' || size > LARGEST_SEARCHED || (isCommon && !KNOWN_TO_NAME.test(path))) continue;
    const file = join(record.path, path);
    const shouldMove = (rest: string): boolean => {
      // What did not come along is better found in the source than not at all.
      const isOnlyInSource = ignoreCodes(UNREADABLE, () => isPresent(source + rest) && !isPresent(record.path + rest));
      if (isOnlyInSource) stuck.add(path);
      return !isOnlyInSource;
    };
    const isMoved = ignoreCodes(UNREADABLE, () => {
      const mention = findMention(file, names);
      if (mention === 'disposable') removeFile(file);
      if (mention === 'text') return rewriteFile(file, file, replacePaths(source, record.path, shouldMove));
      return mention !== 'binary';
    });
    if (!isMoved) stuck.add(path);
  }
  if (stuck.size === 0) return;
  warnings.push(
    `These copied files still name your checkout, so the run may use or change files there: ${listNames([...stuck])}. ` +
      'Copy what they name too, or make them with `install` in .coppice.yaml.',
  );
}
