// Merges and comparisons of many trees, each kind in a fixed number of git processes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeBytes, hasCode, messageOf, randomId } from '@coppice/core';
import type { MergeResult } from './merge.ts';
import { type Git, readFields, readLines, runGit, toLines, withSettings } from './run.ts';
import type { TreeChange } from './trees.ts';

/** Tree ids. */
export type Trial = Record<'base' | 'ours' | 'theirs', string>;
export type TrialResult = Pick<MergeResult, 'clean' | 'tree' | 'conflicts'>;
export type ChangedPath = Pick<TreeChange, 'path' | 'status'>;

/** The id of each tree-ish's tree; undefined for one that is missing. */
export async function resolveTrees(git: Git, revisions: readonly string[]): Promise<(string | undefined)[]> {
  if (revisions.length === 0) return [];
  const input = toLines(revisions.map((revision) => `${revision}^{tree}`));
  const lines = await readLines(git, ['cat-file', '--buffer', '--batch-check=%(objectname)'], { input });
  return lines.map((line) => (line.includes(' ') ? undefined : line));
}

/** What differs in each pair of tree ids. A renamed file is listed under both of its names. */
export async function diffMany(git: Git, pairs: readonly (readonly [string, string])[]): Promise<ChangedPath[][]> {
  if (pairs.length === 0) return [];
  const keys = pairs.map((pair) => pair.join(' '));
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-status', '--no-renames', '--ignore-submodules=none'];
  const { stdout } = await runGit(git, args, { input: toLines([...new Set(keys)]) });
  const found = new Map<string, ChangedPath[]>();
  let changes: ChangedPath[] = [];
  for (const [, key, letter, path = ''] of decodeBytes(stdout).matchAll(/(\w+ \w+)\n|([A-Z])\0([^\0]*)\0/gy)) {
    if (key) {
      changes = [];
      found.set(key, changes);
    } else {
      changes.push({ path, status: letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified' });
    }
  }
  return keys.map((key) => found.get(key) ?? []);
}

/**
 * As `mergeTrees` for each trial. A result is undefined if git cannot make that merge,
 * as when an object is missing. It writes objects, so `git` should have a scratch folder for those.
 */
export async function mergeMany(
  git: Git,
  trials: readonly Trial[],
  scratch: string,
): Promise<(TrialResult | undefined)[]> {
  if (trials.length === 0) return [];
  // Git 2.39 cannot be told the merge base, so each side becomes a child of it.
  const bases = await writeCommits(git, scratch, trials, ({ base }) => [`tree ${base}`]);
  const sideOf = (tree: string, base: string): string => `tree ${tree}\nparent ${bases.get(`tree ${base}`)}`;
  const sidesOf = ({ base, ours, theirs }: Trial): string[] => [sideOf(ours, base), sideOf(theirs, base)];
  const sides = await writeCommits(git, scratch, trials, sidesOf);
  const lines = trials.map((trial) =>
    sidesOf(trial)
      .map((side) => sides.get(side))
      .join(' '),
  );
  const distinct = [...new Set(lines)];
  const merger = withSettings(git, 'merge.renames=true', 'merge.directoryRenames=false', 'merge.renormalize=false');
  const results = await mergeLines(merger, distinct);
  const byLine = new Map(distinct.map((line, at) => [line, results[at]]));
  return lines.map((line) => byLine.get(line));
}

/** Git stops at the first merge that it cannot make, so after a failure each half is tried by itself. */
async function mergeLines(git: Git, lines: readonly string[]): Promise<(TrialResult | undefined)[]> {
  try {
    const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', '--stdin'];
    const fields = await readFields(git, args, { input: toLines(lines) });
    let at = 0;
    return lines.map(() => {
      const end = fields.indexOf('', at);
      const [status, tree = '', ...conflicts] = fields.slice(at, end);
      at = end + 1;
      return { clean: status === '1', tree, conflicts };
    });
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED')) throw error;
    git.logger.warn({ merges: lines.length, error: messageOf(error) }, 'a trial merge failed');
    if (lines.length === 1) return [undefined];
    const half = Math.ceil(lines.length / 2);
    return [...(await mergeLines(git, lines.slice(0, half))), ...(await mergeLines(git, lines.slice(half)))];
  }
}

/** Writes a commit for each header, which is its `tree` and `parent` lines. Returns their ids by header. */
async function writeCommits(
  git: Git,
  scratch: string,
  trials: readonly Trial[],
  headersOf: (trial: Trial) => string[],
): Promise<Map<string, string>> {
  const headers = [...new Set(trials.flatMap(headersOf))];
  const folder = join(scratch, `commits-${randomId()}`);
  mkdirSync(folder);
  const person = 'Coppice <coppice@localhost> 1 +0000';
  const files = headers.map((header, at) => {
    const file = join(folder, String(at));
    writeFileSync(file, `${header}\nauthor ${person}\ncommitter ${person}\n\nside\n`);
    return JSON.stringify(file);
  });
  const args = ['hash-object', '-w', '-t', 'commit', '--no-filters', '--stdin-paths'];
  const commits = await readLines(git, args, { input: toLines(files) });
  return new Map(headers.map((header, at) => [header, commits[at] ?? '']));
}
