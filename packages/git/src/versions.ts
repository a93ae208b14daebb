// Reading a few files as commits have them.
import { type Git, readFields, readLines, runGit, toLines } from './run.ts';

export interface Version {
  mode: string;
  oid: string;
}

/** More paths than this are picked from a listing of the whole tree. */
const FEW_PATHS = 200;
const LARGEST_TEXT_BYTES = 1024 * 1024;

/** Those of `paths` that `commit` has as a file, a link or a submodule. */
export async function readVersions(git: Git, commit: string, paths: readonly string[]): Promise<Map<string, Version>> {
  const versions = new Map<string, Version>();
  if (paths.length === 0) return versions;
  // An argument cannot carry a name that is not UTF-8.
  const named = paths.length <= FEW_PATHS && !paths.some((path) => /\p{Cs}/u.test(path)) ? paths : [];
  const wanted = new Set(paths);
  for (const entry of await readFields(git, ['ls-tree', '-r', '-z', '--full-tree', commit, '--', ...named])) {
    const tab = entry.indexOf('\t');
    const [mode = '', , oid = ''] = entry.slice(0, tab).split(' ');
    if (wanted.has(entry.slice(tab + 1))) versions.set(entry.slice(tab + 1), { mode, oid });
  }
  return versions;
}

/** The blobs as Latin-1 text, by id. Large and missing ones are left out. */
export async function readSmallBlobs(git: Git, oids: readonly string[]): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  if (oids.length === 0) return blobs;
  const listed = await readLines(git, ['cat-file', '--batch-check'], { input: toLines([...new Set(oids)]) });
  const small = listed
    .map((line) => line.split(' '))
    .filter(([, type, size]) => type === 'blob' && Number(size) <= LARGEST_TEXT_BYTES);
  const { stdout } = await runGit(git, ['cat-file', '--batch'], { input: toLines(small.map(([oid = '']) => oid)) });
  let at = 0;
  for (const [oid = '', , size] of small) {
    const start = stdout.indexOf('\n', at) + 1;
    at = start + Number(size) + 1;
    blobs.set(oid, stdout.toString('latin1', start, at - 1));
  }
  return blobs;
}

/** The commits that a checkout's HEAD has been at since a time in milliseconds, newest first. */
export async function listHeadsSince(git: Git, since: number): Promise<string[]> {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gD', '-100', 'HEAD', '--'];
  const entries = (await readLines(git, args, { allow: [128] })).map((line) => /^(\w+) .*@\{(\d+)\}$/.exec(line) ?? []);
  return entries
    .filter(([, , seconds]) => Number(seconds) >= Math.floor(since / 1000))
    .map(([, commit = '']) => commit);
}

/** The remote-tracking branches that reach `commit`, with their tips. */
export async function listRemoteBranchesWith(git: Git, commit: string): Promise<Map<string, string>> {
  const args = ['for-each-ref', '--format=%(refname) %(objectname) %(symref)', `--contains=${commit}`, 'refs/remotes'];
  const rows = (await readLines(git, args)).map((line) => line.split(' '));
  return new Map(rows.filter(([, , target]) => !target).map(([ref = '', oid = '']) => [ref, oid]));
}

/** The ids that the files would get. Nothing is stored. */
export async function hashFiles(git: Git, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const quoted = paths.map((path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`);
  return readLines(git, ['hash-object', '--stdin-paths'], { input: toLines(quoted) });
}
