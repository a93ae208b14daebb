import { copyFileSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, ifPresent, isPresent, listFolder, messageOf, randomId, readIfPresent } from '@coppice/core';
import { configVariables, type Git, type GitConfig, isEnabled, stagePaths } from '@coppice/git';
import type { ScanJob } from './scan.ts';

/**
 * As `stagePaths`. If a clean filter fails that is not `required`, git takes the file as it is, with whatever the
 * filter was to take out or encrypt. So filters are first tried as required, and a failure is noted in `job`.
 */
export async function stageFiltered(git: Git, config: GitConfig, paths: string[], job: ScanJob): Promise<string[]> {
  const optional = listOptionalFilters(config);
  try {
    return await stagePaths(requiring(git, optional), paths);
  } catch (error) {
    if (optional.length === 0 || !hasCode(error, 'GIT_FAILED')) throw error;
    const refused = await stagePaths(git, paths);
    job.filterFailures.push(...(await tryFilters(git, config, paths, job.scratch)));
    return refused;
  }
}

/** What git says of each optional clean filter that fails on `paths`. Starts no process if there is no such filter. */
export async function tryFilters(git: Git, config: GitConfig, paths: string[], scratch: string): Promise<string[]> {
  const failures: string[] = [];
  for (const filter of listOptionalFilters(config)) {
    // On an empty index, since git also filters other recent entries when it writes one.
    const indexFile = join(scratch, `index-${randomId()}`);
    const trace = `${indexFile}.trace`;
    const probe = requiring({ ...git, indexFile, env: { ...git.env, GIT_TRACE_PACKET: trace } }, [filter]);
    await stagePaths(probe, paths).catch((error: unknown) => {
      if (!hasCode(error, 'GIT_FAILED')) throw error;
      // A required process also fails by not offering to clean, which only the trace of its greeting shows.
      const packets = config.has(`${filter}.process`) ? readIfPresent(trace) : undefined;
      const greeting = packets?.split('git-filter-client').at(-1) ?? '';
      const onlySmudges = greeting.includes('< capability=smudge') && !greeting.includes('< capability=clean');
      if (!onlySmudges) failures.push(messageOf(error));
    });
  }
  return failures;
}

/** Their sections in the config, such as `filter.lfs`. */
function listOptionalFilters(config: GitConfig): string[] {
  const filters = [...config].map(([key, command]) => command && /^(filter\..+)\.(clean|process)$/.exec(key)?.[1]);
  return [...new Set(filters)].flatMap((filter) => (filter && !isEnabled(config, `${filter}.required`) ? filter : []));
}

function requiring(git: Git, filters: readonly string[]): Git {
  const entries = filters.map((filter) => [`${filter}.required`, 'true'] as const);
  return { ...git, env: { ...git.env, ...configVariables(git.env, entries) } };
}

// git-crypt and its like keep their key in the git directory, and a new worktree has a git directory of its own.

/** What belongs to git or to Coppice, and the stores that LFS and git-annex find in the common directory. */
const NOT_STATE =
  /^([A-Z_]+|config(\.worktree)?|(shared)?index(\..*)?|coppice(-.*)?|.*\.(lock|pid|log)|annex|branches|commondir|description|gitdir|hooks|info|lfs|locked|logs|modules|objects|packed-refs|rebase-\w+|refs|reftable|remotes|rr-cache|sequencer|shallow|worktrees)$/;

/**
 * Copies what a filter is named after or names in its command, from the first of `origins` that has it.
 * With a link instead, `git-crypt lock` in the run would delete the user's key.
 */
export function copyFilterState(config: GitConfig, origins: readonly string[], gitDir: string): void {
  const filters = [...config].flatMap(([key, command]) => {
    const name = /^filter\.(?!lfs\.)(.+)\.(clean|smudge|process)$/.exec(key)?.[1];
    return name === undefined ? [] : [{ name, command }];
  });
  if (filters.length === 0) return;
  const isState = (entry: string): boolean =>
    !NOT_STATE.test(entry) &&
    filters.some(({ name, command }) => entry.includes(name) || name.includes(entry) || command.includes(entry));
  for (const origin of new Set(origins)) {
    for (const entry of listFolder(origin).filter(isState)) {
      if (!isPresent(join(gitDir, entry))) copyState(join(origin, entry), join(gitDir, entry));
    }
  }
}

function copyState(from: string, to: string): void {
  const stats = ifPresent(() => statSync(from));
  if (stats?.isFile()) copyFileSync(from, to);
  if (!stats?.isDirectory()) return;
  // The folder's mode may be all that keeps a key private.
  mkdirSync(to, { mode: stats.mode | 0o700 });
  for (const name of listFolder(from)) copyState(join(from, name), join(to, name));
}
