// Many questions of one kind, answered by one git process.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CoppiceError } from '@coppice/core';
import { readConfig } from './config.ts';
import type { MergeSides } from './merge.ts';
import { type Git, readGit, readLines, runGit, toFields, toLines, withSettings } from './run.ts';
import type { TreeChange } from './trees.ts';

export interface FoundObject {
  oid: string;
  type: string;
  size: number;
}

/** `names` are such as `COMMIT^{tree}` and `COMMIT:path`. Those that name nothing are left out. */
export async function lookUpObjects(git: Git, names: Iterable<string>): Promise<Map<string, FoundObject>> {
  const unique = [...new Set(names)];
  const found = new Map<string, FoundObject>();
  if (unique.length === 0) return found;
  const text = await readGit(git, ['cat-file', '--batch-check', '--buffer', '-z'], { input: toFields(unique) });
  const answer = /(\w+) (\w+) ?(\d*)\n?/y;
  for (const name of unique) {
    // Git repeats a missing name, which may have line breaks in it.
    if (text.startsWith(`${name} missing`, answer.lastIndex)) answer.lastIndex += `${name} missing\n`.length;
    else {
      const [, oid = '', type = '', size] = answer.exec(text) ?? [];
      found.set(name, { oid, type, size: Number(size) });
    }
  }
  return found;
}

/** The tree of each of `commits` that exists. */
export async function lookUpTrees(git: Git, commits: readonly string[]): Promise<Map<string, string>> {
  const found = await lookUpObjects(
    git,
    commits.map((commit) => `${commit}^{tree}`),
  );
  return new Map(Array.from(found, ([name, { oid }]) => [name.slice(0, name.indexOf('^')), oid]));
}

export async function readBlobs(git: Git, oids: Iterable<string>): Promise<Map<string, Buffer>> {
  const unique = [...new Set(oids)];
  const blobs = new Map<string, Buffer>();
  if (unique.length === 0) return blobs;
  const { stdout } = await runGit(git, ['cat-file', '--batch', '--buffer'], { input: toLines(unique) });
  for (let at = 0; at < stdout.length; ) {
    const start = stdout.indexOf('\n', at) + 1;
    const [oid = '', , size] = stdout.toString('latin1', at, start - 1).split(' ');
    if (size) blobs.set(oid, stdout.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}

export type CommitPair = readonly [from: string, to: string];

/** Runs a `diff-tree -z` on each pair of commits, and returns the fields of each. */
export async function diffEach(git: Git, args: readonly string[], pairs: readonly CommitPair[]): Promise<string[][]> {
  if (pairs.length === 0) return [];
  const trees = await lookUpTrees(git, pairs.flat());
  const headers = pairs.map((pair) => `${pair.map((commit) => trees.get(commit) ?? commit).join(' ')}\n`);
  const text = `${await readGit(git, [...args, '-z', '--stdin'], { input: headers.join('') })}\n`;
  let at = 0;
  return headers.map((header, place) => {
    if (!text.startsWith(header, at))
      throw new CoppiceError('OBJECTS_MISSING', `Git could not compare ${pairs[place]?.join(' with ')}.`, {
        hint: 'Run `coppice doctor`.',
      });
    at += header.length;
    const fields: string[] = [];
    for (
      let end = text.indexOf('\0', at);
      end >= 0 && !text.startsWith(headers[place + 1] ?? '\0', at);
      end = text.indexOf('\0', at)
    ) {
      fields.push(text.slice(at, end));
      at = end + 1;
    }
    return fields;
  });
}

/** As `diffTrees`, for each pair. */
export async function diffTreesOfEach(git: Git, pairs: readonly CommitPair[]): Promise<TreeChange[][]> {
  const args = ['diff-tree', '-r', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];
  return (await diffEach(git, args, pairs)).map((fields) =>
    fields.flatMap((field, at): TreeChange[] => {
      if (at % 2 === 1) return [];
      const [oldMode = '', mode = '', oldOid = '', oid = '', letter] = field.slice(1).split(' ');
      const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
      return [{ path: fields[at + 1] ?? '', status, oldMode, oldOid, mode, oid }];
    }),
  );
}

/** For each merge of three commits, whether it is clean and leaves `ours` as it is. Writes objects, and files in `scratch`. */
export async function findEmptyMerges(git: Git, merges: readonly MergeSides[], scratch: string): Promise<boolean[]> {
  if (merges.length === 0) return [];
  const trees = await lookUpTrees(
    git,
    merges.flatMap(({ ours, theirs }) => [ours, theirs]),
  );
  const folder = mkdtempSync(join(scratch, 'sides-'));
  // Git 2.39 cannot be told the merge base, so each side becomes a child of it. The late date ends git's search there.
  const person = 'Coppice <coppice@localhost> 4000000000 +0000';
  const files = merges.flatMap(({ base, ours, theirs }, at) =>
    [ours, theirs].map((side, which) => {
      const file = join(folder, `${at}-${which}`);
      writeFileSync(file, `tree ${trees.get(side)}\nparent ${base}\nauthor ${person}\ncommitter ${person}\n\nside\n`);
      return file;
    }),
  );
  const sides = await readLines(git, ['hash-object', '-w', '-t', 'commit', '--no-filters', '--stdin-paths'], {
    input: toLines(files),
  });
  const input = toLines(merges.map((_merge, at) => `${sides[2 * at]} ${sides[2 * at + 1]}`));
  const text = await readGit(await withStrictMerges(git), ['merge-tree', '--stdin', '--name-only', '--no-messages'], {
    input,
  });
  const results = text.split('\0\0');
  return merges.map(({ ours }, at) => results[at] === `1\0${trees.get(ours)}`);
}

/** A driver such as `merge=ours`, or git's own `union`, drops one side without a conflict, which would pass for "already there". */
async function withStrictMerges(git: Git): Promise<Git> {
  const drivers = [...(await readConfig(git)).keys()].filter((key) => /^merge\..+\.driver$/.test(key));
  const off = [...drivers, 'merge.union.driver', 'merge.directoryRenames', 'merge.renormalize'].map(
    (key) => `${key}=false`,
  );
  return withSettings(git, 'merge.renames=true', ...off);
}

/** Every branch and remote branch, with the ref that it follows and, if it is symbolic, the one that it stands for. */
export async function listBranchRefs(
  git: Git,
): Promise<Map<string, { oid: string; upstream: string; target: string }>> {
  const format = '--format=%(refname) %(objectname) %(upstream) %(symref)';
  const rows = (await readLines(git, ['for-each-ref', format, 'refs/heads', 'refs/remotes'])).map((line) =>
    line.split(' '),
  );
  return new Map(rows.map(([ref = '', oid = '', upstream = '', target = '']) => [ref, { oid, upstream, target }]));
}
