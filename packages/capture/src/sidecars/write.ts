import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { allOf, ifPresent, isInside, isPresent, realPath, removeFile, statIfPresent } from '@coppice/core';
import { indexHasPath, readAttribute, treeHasPath } from '@coppice/git';
import { gitIn, type Run, saveRecord } from '@coppice/store';
import { appendBlock, damagedBlock, invalidSidecar, removeBlocks, toLatin1 } from './blocks.ts';
import { recordSidecars, sidecarMatcher } from './matcher.ts';

export async function writeSidecar(run: Run, name: string, content: string | Uint8Array): Promise<void> {
  const { record } = run;
  const path = resolveInside(run, name);
  const file = join(record.path, path);
  const git = gitIn(run.clone, record.path);
  const known = sidecarMatcher(record)(path);
  const [inTree, inIndex] = await allOf([treeHasPath(git, record.initialCommit, path), indexHasPath(git, path)]);
  const hint = 'Pick another path, or add to the file with writeSidecarBlock().';
  if (inTree || (inIndex && !known)) throw invalidSidecar(name, 'the repository tracks it', hint);
  if (!known && isPresent(file)) throw invalidSidecar(name, "a file that may be a run's work is there", hint);
  // Recorded first, so that a crash in between cannot leave a file that looks like the run's.
  recordSidecars(run, [path]);
  mkdirSync(dirname(file), { recursive: true });
  // A new file, in case the old one is a hard link.
  removeFile(file);
  writeFileSync(file, content);
  recordSidecars(run, [path]);
}

/** A second call for the same file replaces the block. */
export async function writeSidecarBlock(run: Run, name: string, text: string): Promise<void> {
  const { id, blocks, path: top } = run.record;
  const path = resolveInside(run, name);
  const file = join(top, path);
  const hint = 'Give the text a file of its own with writeSidecar().';
  if (await readAttribute(gitIn(run.clone, top), 'filter', path)) {
    throw invalidSidecar(name, 'git stores it through a filter, where a block could not be found again', hint);
  }
  const before = ifPresent(() => readFileSync(file, 'latin1'));
  if (before?.includes('\0')) throw invalidSidecar(name, 'it is binary or UTF-16', hint);
  const stripped = removeBlocks(before ?? '', id);
  if (!stripped) throw damagedBlock(path);
  const content = appendBlock(stripped.rest, id, toLatin1(text));
  if (!removeBlocks(content, id))
    throw invalidSidecar(name, 'the text holds a marker of the block itself', 'Take the marker out.');

  const createdFile = blocks.find((block) => block.path === path)?.createdFile ?? before === undefined;
  saveRecord(run, { blocks: [...blocks.filter((block) => block.path !== path), { path, text, createdFile }] });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, 'latin1');
}

/** Follows links, as from `CLAUDE.md` to `AGENTS.md`, and returns the path as git spells it. */
function resolveInside({ record }: Run, name: string): string {
  const hint = 'Name a file by its path from the top of the worktree.';
  if (typeof name !== 'string' || name.includes('\0')) throw invalidSidecar(String(name), 'that is not a path', hint);
  const top = realPath(record.path);
  const file = realPath(resolve(top, name));
  if (!isInside(top, file)) throw invalidSidecar(name, 'it lies outside the worktree', hint);
  const parts = relative(top, file).split(sep);
  if (parts.some((part) => part.toLowerCase() === '.git'))
    throw invalidSidecar(name, "it is one of git's own files", hint);
  if (statIfPresent(file)?.isFile() === false) throw invalidSidecar(name, 'a folder or a dangling link is there', hint);
  if (parts.slice(1).some((_part, depth) => isPresent(join(top, ...parts.slice(0, depth + 1), '.git')))) {
    throw invalidSidecar(name, 'it lies in a submodule or a nested repository', hint);
  }
  return parts.join('/');
}
