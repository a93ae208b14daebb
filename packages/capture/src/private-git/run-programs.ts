// A run can name programs in a git config: filters, and what signs a commit. Coppice reads the worktree outside the
// sandbox, and must not start them there. It never reads the run's own config for that. It does read those of the run's
// submodules, so it outranks each such setting with the user's.
import { join } from 'node:path';
import { listNames, readIfPresent } from '@coppice/core';
import { type GitConfig, readConfig } from '@coppice/git';
import { includeKeyFor, readCommitSettings, SANDBOX_OVERRIDES } from '@coppice/store';
import { findRepositories, findUsersCopy, gitAt } from '../tree/submodule-repositories.ts';
import { addWarning, type PrivateDirectory, readState } from './layout.ts';
import { digestConfig, LFS_FILTER, writeConfigFile } from './settings.ts';

type Entry = readonly [string, string];

const FILTER_KEYS = /^(?:filter|lfs\.extension)\.(.+)\.(?:clean|smudge|process)$/s;
const SIGNER_KEYS = /^gpg\.(.+\.)?(program|defaultkeycommand)$/;
/** A config file without any of these words names no such program. */
const SIGNS = /filter|extension|gpg|include/i;

/** Starts no process for submodules with a plain config. */
export async function overrideSubmodulePrograms(own: PrivateDirectory, cloneGitDir: string): Promise<void> {
  const { clone } = own;
  const file = join(cloneGitDir, SANDBOX_OVERRIDES);
  const includes: Entry[] = [];
  for (const [at, gitDir] of findRepositories(join(cloneGitDir, 'modules')).entries()) {
    if (!SIGNS.test(readIfPresent(join(gitDir, 'config')) ?? '')) continue;
    const home = findUsersCopy(clone, gitDir, gitDir.slice(cloneGitDir.length + 1));
    const users = await readConfig(home ? gitAt(clone.git, home) : clone.git);
    const trusted = new Map([...users, ...(await readCommitSettings(clone.git, gitDir))]);
    const keys = findRunsKeys(await readConfig(gitAt(clone.git, gitDir)), trusted);
    if (keys.length === 0) continue;
    warnOfFilters(own, keys);
    writeConfigFile(
      `${file}-${at}`,
      keys.flatMap((key) => undo(key, trusted)),
    );
    includes.push([includeKeyFor(gitDir), `${file}-${at}`]);
  }
  writeConfigFile(file, includes);
}

/** A filter may be all that keeps a secret out of a commit, so the user is told that it does not apply. */
export async function warnOfRunFilters(own: PrivateDirectory): Promise<void> {
  if (digestConfig(own.commonDir) === readState(own).config) return;
  if (!/filter|include/i.test(readIfPresent(join(own.commonDir, 'config')) ?? '')) return;
  const outside = await readConfig(own.cloneGitDir ? gitAt(own.clone.git, own.cloneGitDir) : own.clone.git);
  warnOfFilters(own, findRunsKeys(await readConfig(own.git), outside));
}

function findRunsKeys(config: GitConfig, trusted: GitConfig): string[] {
  const isLfs = (key: string, value: string): boolean => LFS_FILTER.some(([one, its]) => one === key && its === value);
  return [...config].flatMap(([key, value]) =>
    (FILTER_KEYS.test(key) || SIGNER_KEYS.test(key)) && trusted.get(key) !== value && !isLfs(key, value) ? key : [],
  );
}

function undo(key: string, trusted: GitConfig): Entry[] {
  const users = trusted.get(key);
  if (users !== undefined) return [[key, users]];
  if (SIGNER_KEYS.test(key)) return [['commit.gpgsign', 'false']];
  const required = key.replace(/\w+$/, 'required');
  return [
    [key, ''],
    [required, trusted.get(required) ?? 'false'],
  ];
}

function warnOfFilters(own: PrivateDirectory, keys: readonly string[]): void {
  const names = [...new Set(keys.flatMap((key) => FILTER_KEYS.exec(key)?.[1] ?? []))];
  if (names.length === 0) return;
  addWarning(
    own,
    `The run set up git filters that Coppice does not start outside the sandbox: ${listNames(names)}. ` +
      'They do not apply to the files that it left uncommitted.',
  );
}
