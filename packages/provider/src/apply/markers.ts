import { diffTrees, editTree, type IndexEdit, readAttribute, readBlob, writeBlob } from '@coppice/git';
import type { ApplyJob } from './plan.ts';

/** Git labels each side with the id of a commit that was made for the merge. */
const LABEL = /^(<{7,}|>{7,}) [0-9a-f]{40,}(?=[:\r\n])/gm;

/** Finds the conflicts that the merged tree shows as markers, and gives those markers labels that a person can read. */
export async function labelMarkers(
  { git, branch, scratch }: ApplyJob,
  before: string,
  merged: { tree: string; conflicts: readonly string[] },
): Promise<{ tree: string; marked: string[] }> {
  const theirs = Buffer.from(branch).toString('latin1');
  const edits: IndexEdit[] = [];
  for (const change of await diffTrees(git, before, merged.tree)) {
    if (!merged.conflicts.includes(change.path) || change.status !== 'modified' || !change.mode.startsWith('100'))
      continue;
    // Markers in what a filter stores, such as a pointer of Git LFS, would replace the file's real content.
    if (await readAttribute(git, 'filter', change.path)) continue;
    const text = (await readBlob(git, change.oid)).toString('latin1');
    // Markers within markers cannot be read, so a conflict from an earlier apply must be settled first.
    if (/^<{7,} yours[:\r\n]/m.test(text)) continue;
    const labelled = text.replace(
      LABEL,
      (_line, marker: string) => `${marker} ${marker.startsWith('<') ? 'yours' : theirs}`,
    );
    if (labelled !== text) edits.push({ ...change, oid: await writeBlob(git, Buffer.from(labelled, 'latin1')) });
  }
  return { tree: await editTree(git, merged.tree, edits, scratch), marked: edits.map(({ path }) => path) };
}
