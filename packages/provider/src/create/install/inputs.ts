import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { readEntriesIfAllowed, UNREADABLE } from '@coppice/capture';
import { fsPath, ignoreCodes } from '@coppice/core';
import { readIndexFile, readStatus } from '@coppice/git';
import { gitIn, type Matcher, matcherFor, type Run } from '@coppice/store';
import { listCopiedPackages } from './copied-packages.ts';
import type { InstallJob } from './job.ts';

// biome-ignore format: a list of names
const DEFAULT_INPUTS = [
  'package.json', 'package-lock.json', 'npm-shrinkwrap.json', '.npmrc', 'pnpm-lock.yaml', 'pnpm-workspace.yaml',
  '.pnpmfile.cjs', 'yarn.lock', '.yarnrc', '.yarnrc.yml', 'bun.lock', 'bun.lockb', 'bunfig.toml', '*.patch',
  'pyproject.toml', 'uv.lock', 'poetry.lock', 'requirements*.txt', 'requirements/', 'setup.py', 'setup.cfg', 'Pipfile',
  'Pipfile.lock', 'Cargo.toml', 'Cargo.lock', 'go.mod', 'go.sum', 'Gemfile', 'Gemfile.lock', '*.gemspec', 'composer.json',
  'composer.lock',
];
const GLOB = /[*?[\\]/;

/** A submodule's path ends in a slash. */
export function listTracked({ record }: Run, gitDir: string): string[] {
  const index = readIndexFile(join(gitDir, 'index'), record.initialCommit);
  // Only git can read a split index. The files that are there come close.
  if (!index) return listFilesBelow(record.path, '', matcherFor(record.cachePatterns));
  return index.entries.map(({ path, kind }) => (kind === 'other' ? `${path}/` : path));
}

interface Inputs {
  /** The inputs that exist, each with a hash of its content as the run sees it. */
  hashed: [path: string, hash: string][];
  /** Those of them that are a copied package's files, other than its manifests and lock files. */
  copied: Map<string, string>;
}

export async function readInputs(job: InstallJob, made: readonly string[]): Promise<Inputs> {
  const { path: top, cachePatterns } = job.run.record;
  const { inputs, run } = job.request.config.install;
  const isCache = matcherFor(cachePatterns);
  const files = [...job.tracked, ...(await listUntracked(job, made, isCache))].flatMap((path) =>
    path.endsWith('/') ? listFilesBelow(top, path, isCache) : path,
  );
  // `./name` is the one at the top.
  const given = (inputs ?? DEFAULT_INPUTS).map((one) => one.replace(/^(!?)\.\//, '$1/'));
  const named = listMatching(top, files, given, isCache);
  const copied = listCopiedPackages(top, named, run.flat().join(' '));
  // The given patterns come last, so that one with `!` can leave a package's files out.
  const paths = copied.length > 0 ? listMatching(top, files, [...copied, ...given], isCache) : named;
  const hashed = paths.flatMap((path): [string, string][] => {
    const file = resolve(top, path);
    const hash = hashFile(file);
    return hash ? [[path, isExecutable(file) ? `${hash} executable` : hash]] : [];
  });
  const isNamed = new Set(named);
  // The given patterns may name the package too, as those of `init` do.
  const [isInPackage, isManifest] = [matcherFor(copied), matcherFor(DEFAULT_INPUTS)];
  const isCopied = (path: string): boolean => !isNamed.has(path) || (isInPackage(path) && !isManifest(path));
  return { hashed, copied: new Map(hashed.filter(([path]) => isCopied(path))) };
}

/** Sorted. A path that a pattern spells out is listed even if it is not among the `files`. */
function listMatching(top: string, files: readonly string[], all: readonly string[], isCache: Matcher): string[] {
  const patterns = all.filter((pattern) => !pattern.startsWith('../'));
  const matches = matcherFor(patterns);
  // Matching costs far more than this search for the longest plain part of a pattern.
  const parts = patterns.map(longestPlainPart);
  const mayMatch = (path: string): boolean => parts.some((part) => path.includes(part));

  const named = patterns.filter((one) => !GLOB.test(one) && !one.startsWith('!')).map((one) => one.replace(/^\//, ''));
  const inside = files.concat(named).filter((path) => path !== '' && mayMatch(path) && matches(path));
  const outside = all.filter((one) => one.startsWith('../')).flatMap((one) => listOutside(top, one, isCache));
  return [...new Set([...inside, ...outside])].sort();
}

/** Follows a link. Undefined for anything but a file. */
export function hashFile(file: string): string | undefined {
  return ignoreCodes(UNREADABLE, () => {
    if (!statSync(fsPath(file), { throwIfNoEntry: false })?.isFile()) return undefined;
    return createHash('sha256')
      .update(readFileSync(fsPath(file)))
      .digest('base64url');
  });
}

/** A package manager's copy of a file keeps this. */
function isExecutable(file: string): boolean {
  return ((statSync(fsPath(file), { throwIfNoEntry: false })?.mode ?? 0) & 0o100) !== 0;
}

/** A new worktree has only the untracked files that are on its record. The folders that the install `made` hold no input. */
async function listUntracked(
  { run, adopted }: InstallJob,
  made: readonly string[],
  isCache: Matcher,
): Promise<string[]> {
  const { clone, record } = run;
  const ofLastRun = adopted ? (await readStatus(gitIn(clone, record.path))).untracked : [];
  const results = new Set(made.filter((path) => path.endsWith('/')));
  const paths = [...record.sidecars.map(({ path }) => path), ...ofLastRun];
  return paths.filter((path) => !results.has(path) && !isCache(path));
}

/** For a pattern such as `../library/*.json`. */
function listOutside(top: string, pattern: string, isCache: Matcher): string[] {
  const steps = posix.normalize(pattern).replace(/\/$/, '').split('/');
  const first = steps.findIndex((step) => GLOB.test(step));
  const base = steps.slice(0, first < 0 ? undefined : first).join('/');
  const matches = first < 0 ? () => true : matcherFor([`/${steps.slice(first).join('/')}`]);
  const below = listFilesBelow(resolve(top, base), '', isCache).filter((path) => matches(path));
  return [base, ...below.map((path) => `${base}/${path}`)];
}

function listFilesBelow(top: string, folder: string, isCache: Matcher): string[] {
  return readEntriesIfAllowed(join(top, folder)).flatMap(({ name, isFolder }) => {
    const path = folder + name;
    if (basename(path) === '.git' || (isFolder && isCache(`${path}/`))) return [];
    return isFolder ? listFilesBelow(top, `${path}/`, isCache) : path;
  });
}

function longestPlainPart(pattern: string): string {
  const parts = pattern.includes('[') ? [''] : pattern.split(/[*?\\/!\s]/);
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}
