// Finds the objects that a repository has lost, and writes them again where their content is still at hand.
import { decodeBytes } from '@coppice/core';
import { type Git, readFields, readGit, readLines, runGit, toLines } from './run.ts';

export interface ObjectWalk {
  present: string[];
  missing: string[];
}

export interface Entry {
  mode: string;
  oid: string;
  path: string;
}

/** The objects of `tip`'s tree and of its history since `base`. What a partial clone may fetch is not missing. */
export async function walkObjects(git: Git, tip: string, base: string | undefined): Promise<ObjectWalk> {
  const walks = [await walk(git, tip, base ? [tip, '--not', base] : [tip]), await walk(git, tip, ['--no-walk', tip])];
  const all = (key: keyof ObjectWalk): string[] => [...new Set(walks.flatMap((one) => one[key]))];
  const missing = all('missing');
  const lost = new Set(missing);
  return { present: all('present').filter((oid) => !lost.has(oid)), missing };
}

/** As `listRefs`, but also those whose commit is lost, which git would refuse to list. */
export async function listRefTargets(git: Git, prefixes: readonly string[]): Promise<Map<string, string>> {
  const args = ['rev-parse', ...prefixes.map((prefix) => `--glob=${prefix}/*`)];
  const oids = await readLines(git, args);
  const names = await readLines(git, args.toSpliced(1, 0, '--symbolic'));
  // A ref may have come or gone between the two.
  if (oids.join() !== (await readLines(git, args)).join()) return listRefTargets(git, prefixes);
  return new Map(names.map((name, at) => [name, oids[at] ?? '']));
}

/** As much of a commit's files as can be read. */
export async function listTreeEntries(git: Git, commit: string): Promise<Entry[]> {
  return toEntries(await readFields(git, ['ls-tree', '-r', '-z', '--full-tree', commit], { allow: 'any' }));
}

/** None if the index cannot be read. */
export async function listIndexEntries(git: Git): Promise<Entry[]> {
  return toEntries(await readFields(git, ['ls-files', '--stage', '-z'], { allow: 'any' }));
}

/** The staged paths whose content the repository lacks. */
export async function findLostStagedPaths(git: Git): Promise<string[]> {
  const flags = ['--cached', '-z', '--no-renames', '--diff-filter=AMT', '--ita-invisible-in-index'];
  const fields = await readFields(git, ['diff-index', ...flags, 'HEAD', '--'], { allow: [128] });
  const staged = fields.flatMap((field, at) => {
    const [, mode, , oid = ''] = field.split(' ');
    return at % 2 === 0 && mode !== '160000' ? { oid, path: fields[at + 1] ?? '' } : [];
  });
  if (staged.length === 0) return [];
  const input = toLines(staged.map(({ oid }) => oid));
  const answers = await readLines(git, ['cat-file', '--batch-check=%(objectname)'], { input });
  return staged.filter(({ oid }, at) => answers[at] !== oid).map(({ path }) => path);
}

/** The id that the file at `path` in `git.cwd` has as a blob. Empty if it cannot be read. */
export function hashFile(git: Git, path: string, { write = false } = {}): Promise<string> {
  return readGit(git, ['hash-object', ...(write ? ['-w'] : []), '--', path], { allow: write ? [] : 'any' });
}

async function walk(git: Git, tip: string, revisions: readonly string[]): Promise<ObjectWalk> {
  const list = async (action: string): Promise<{ isDone: boolean; lines: string[] }> => {
    const args = ['rev-list', '--objects', '--no-object-names', `--missing=${action}`, ...revisions, '--'];
    // The commit graph would answer for a commit that is gone.
    const { exitCode, stdout } = await runGit({ ...git, settings: ['core.commitGraph=false'] }, args, { allow: 'any' });
    return { isDone: exitCode === 0, lines: decodeBytes(stdout).split('\n').filter(Boolean) };
  };
  const { isDone, lines } = await list('print');
  const missing = lines.filter((line) => line.startsWith('?')).map((line) => line.slice(1));
  if (isDone && missing.length === 0) return { present: lines, missing };
  // This fails on a lost object that no remote has promised, except for the tip.
  const strict = await list('allow-promisor');
  if (strict.isDone && strict.lines.includes(tip)) return { present: strict.lines, missing: [] };
  // Older gits stop at a lost commit without listing it, so the tip stands for it.
  return { present: lines.filter((line) => !line.startsWith('?')), missing: missing.length > 0 ? missing : [tip] };
}

function toEntries(fields: readonly string[]): Entry[] {
  return fields.map((field) => {
    const [, mode = '', oid = '', path = ''] = /^(\d+) (?:[a-z]+ )?([0-9a-f]+)[^\t]*\t(.*)$/s.exec(field) ?? [];
    return { mode, oid, path };
  });
}
