// A git command that stopped halfway, such as a rebase, is a few files in the git directory and conflicts in the index.
// Both are kept in one tree: `state.json`, and beside it the blobs of the conflicts, so that a gc leaves those.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deleteTree, ifPresent, isInside, isPresent, listFolder, randomId } from '@coppice/core';
import {
  branchRef,
  type Git,
  readBlob,
  readOperationCommits,
  type Stage,
  setEntries,
  updateRefs,
  writeBlob,
  writeTree,
} from '@coppice/git';
import type { CheckpointNote } from '@coppice/store';
import { listFilesIn } from '../private-git/registration.ts';

export interface Stopped {
  /** By their paths in the git directory, as Latin-1. */
  files: Record<string, string>;
  stages: Stage[];
}

/** A bisect is not among them: it is mostly refs, and holds no work. */
const STATE = /^(MERGE_(HEAD|MSG|MODE|AUTOSTASH)|SQUASH_MSG|(CHERRY_PICK|REVERT|REBASE)_HEAD|rebase-\w+|sequencer)$/;
const NAMES_A_COMMIT = /^(CHERRY_PICK|REVERT|REBASE)_HEAD$|\/onto$/;

/** Returns the tree, and the commits that the command needs in order to go on. */
export async function storeStopped(
  git: Git,
  gitDir: string,
  stages: Stage[],
  scratch: string,
): Promise<{ tree: string; commits: string[] }> {
  const names = listFolder(gitDir).filter((name) => STATE.test(name));
  const read = (path: string): string => ifPresent(() => readFileSync(join(gitDir, path), 'latin1')) ?? '';
  const files = Object.fromEntries(listFilesIn(gitDir, names).map((path) => [path, read(path)]));
  const oid = await writeBlob(git, Buffer.from(JSON.stringify({ files, stages } satisfies Stopped)));
  const own = { ...git, indexFile: join(scratch, `index-${randomId()}`) };
  const blobs = stages.map((stage, at) => ({ ...stage, path: `stages/${at}` }));
  await setEntries(own, [{ path: 'state.json', mode: '100644', oid }, ...blobs]);
  const named = Object.entries(files).flatMap(
    ([path, text]) => (NAMES_A_COMMIT.test(path) && text.match(/^[0-9a-f]{40,}$/m)) || [],
  );
  return { tree: await writeTree(own), commits: [...named, ...(await readOperationCommits(git, gitDir))] };
}

/** As it would be in a run on `branch`: a rebase there must not return to the first branch, nor move others. */
export async function readStopped(git: Git, note: CheckpointNote, branch: string): Promise<Stopped> {
  if (!note.stopped) return { files: {}, stages: [] };
  const stopped: Stopped = JSON.parse((await readBlob(git, `${note.stopped.tree}:state.json`)).toString());
  if (branch === note.branch) return stopped;
  const files = Object.entries(stopped.files).flatMap(([path, text]) => {
    if (path.endsWith('/update-refs')) return [];
    if (path.endsWith('/head-name')) return [[path, Buffer.from(`${branchRef(branch)}\n`).toString('latin1')]];
    return [[path, path.endsWith('/git-rebase-todo') ? text.replace(/^update-ref .*\n/gm, '') : text]];
  });
  return { ...stopped, files: Object.fromEntries(files) };
}

/** Replaces whatever command has stopped in `gitDir`. */
export async function writeStoppedFiles(git: Git, gitDir: string, { files }: Pick<Stopped, 'files'>): Promise<void> {
  for (const name of listFolder(gitDir)) {
    if (STATE.test(name) || name.startsWith('BISECT_')) deleteTree(join(gitDir, name));
  }
  if (isPresent(join(gitDir, 'reftable'))) {
    const refs = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD'].map((ref) => ({ ref, to: null }));
    await updateRefs(git, refs, 'restore');
  }
  for (const [path, text] of Object.entries(files)) {
    const [name = '', file] = [path.split('/')[0], join(gitDir, path)];
    if (!STATE.test(name) || !isInside(join(gitDir, name), file)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, 'latin1');
  }
}
