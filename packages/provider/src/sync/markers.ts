// Conflict markers: naming their sides, and telling whether a conflict is settled.
import {
  diffTrees,
  editTree,
  type Git,
  type IndexEdit,
  isFileMode,
  isSetAside,
  readBlob,
  treeHasPath,
  writeBlob,
} from '@coppice/git';
import type { Stop } from './plan.ts';

const MARKER = /^(?:([<>|])\1{6,}(?: .*)?|={7})\r?$/gm;
/** Git names each side by the id of a commit that was made for the merge. */
const LABEL = /^(([<>|])\2{6,}) [0-9a-f]{7,}(?=:|\r?$)/gm;

export interface Unsettled {
  withMarkers: string[];
  /** Conflicts that have no markers, such as a deletion against an edit, and that nobody has answered. */
  unanswered: string[];
}

/** The conflict's tree, with names in its markers. */
export async function labelMarkers(
  git: Git,
  stop: Stop,
  names: { ours: string; theirs: string },
  scratch: string,
): Promise<string> {
  const labels: Record<string, string> = { '<': names.ours, '|': 'base', '>': names.theirs };
  const edits: IndexEdit[] = [];
  for (const change of await diffTrees(git, stop.onto, stop.tree)) {
    if (!stop.files.includes(change.path) || !change.mode.startsWith('100')) continue;
    const own = await readOwnMarkers(git, stop, change.path);
    const text = await readText(git, change.oid);
    const labelled = text.replace(LABEL, (line, marker: string, kind: string) =>
      own.some((other) => other.startsWith(line))
        ? line
        : `${marker} ${Buffer.from(labels[kind] ?? '').toString('latin1')}`,
    );
    if (labelled !== text) edits.push({ ...change, oid: await writeBlob(git, Buffer.from(labelled, 'latin1')) });
  }
  return editTree(git, stop.tree, edits, scratch);
}

/** `tree` is what a command has left, and `unmerged` the paths that it has not given to `git add` or `git rm`. */
export async function findUnsettled(
  git: Git,
  stop: Stop,
  tree: string,
  unmerged: readonly string[],
): Promise<Unsettled> {
  const changes = await diffTrees(git, stop.tree, tree);
  const changed = new Set(changes.map(({ path }) => path));
  const withMarkers: string[] = [];
  const present = await diffTrees(git, stop.onto, tree);
  for (const { path, mode, oid } of present) {
    // A command may have moved the markers into another file.
    if (!isFileMode(mode) || !(stop.files.includes(path) || changed.has(path))) continue;
    const markers = findMarkers(await readText(git, oid));
    const own = markers.length > 0 ? await readOwnMarkers(git, stop, path) : [];
    const added = markers.filter(
      (line) => own.splice(own.includes(line) ? own.indexOf(line) : own.length, 1).length === 0,
    );
    if (added.some((line) => stop.files.includes(path) || !line.startsWith('='))) withMarkers.push(path);
  }
  const untouched = stop.files.filter((path) => !isSetAside(path) && !changed.has(path) && unmerged.includes(path));
  const setAside = present.filter(({ path, status }) => status === 'added' && isSetAside(path)).map(({ path }) => path);
  return { withMarkers, unanswered: [...untouched, ...setAside].filter((path) => !withMarkers.includes(path)) };
}

/** The lines that look like markers and that either side had already, as a document about merging has. */
async function readOwnMarkers(git: Git, stop: Stop, path: string): Promise<string[]> {
  const staged = stop.stages.filter((one) => one.path === path && one.stage > 1 && isFileMode(one.mode));
  const versions =
    staged.length > 0
      ? staged.map(({ oid }) => oid)
      : (await treeHasPath(git, stop.tree, path))
        ? [`${stop.tree}:${path}`]
        : [];
  const markers: string[] = [];
  for (const version of versions) markers.push(...findMarkers(await readText(git, version)));
  return markers;
}

function findMarkers(text: string): string[] {
  return (text.match(MARKER) ?? []).map((line) => line.trimEnd());
}

async function readText(git: Git, object: string): Promise<string> {
  return (await readBlob(git, object)).toString('latin1');
}
