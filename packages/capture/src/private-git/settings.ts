// The run's own git config, and the little of it that Coppice must know in order to read the worktree from outside.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { digest, expandHome, isPresent, readIfPresent, removeFile } from '@coppice/core';
import {
  formatConfig,
  type GitConfig,
  isSparse,
  readConfig,
  readConfigEntries,
  replaceConfigValue,
} from '@coppice/git';
import { SANDBOX_CONFIG } from '@coppice/store';
import { gitAt } from '../tree/submodule-repositories.ts';
import type { PrivateDirectory } from './layout.ts';

const URL_KEYS = /^(remote|submodule)\..+\.(push)?url$/;
const INCLUDE_KEYS = /^include(if\..+)?\.path$/;

/** What `git lfs install` sets. No other filter of the run's is taken over, since it would run outside the sandbox. */
export const LFS_FILTER = [
  ['filter.lfs.clean', 'git-lfs clean -- %f'],
  ['filter.lfs.smudge', 'git-lfs smudge -- %f'],
  ['filter.lfs.process', 'git-lfs filter-process'],
  ['filter.lfs.required', 'true'],
] as const;

/** Returns a digest of the copy, and the paths that it names and git must be able to read. */
export async function copyConfig(
  { clone, commonDir }: PrivateDirectory,
  source: string | null,
): Promise<{ config: string; reads: string[] }> {
  const [original, file] = [join(clone.commonDir, 'config'), join(commonDir, 'config')];
  const content = readFileSync(original);
  writeFileSync(`${file}.new`, content);
  renameSync(`${file}.new`, file);
  const namesPaths = /\b(path|url|pushurl|hookspath)\s*=(?!\s*"?(https?:|ssh:|git@))/i.test(content.toString());
  const reads: string[] = [];
  for (const [key, value] of namesPaths ? await readConfigEntries(clone.git, ['--local', '--includes']) : []) {
    if (INCLUDE_KEYS.test(key)) {
      reads.push(resolve(clone.commonDir, expandHome(value)));
      // The run has a home of its own.
      if (value.startsWith('~/')) await replaceConfigValue(clone.git, file, key, value, expandHome(value));
    } else if (key === 'core.hookspath' && isAbsolute(value)) {
      reads.push(value);
    } else if (URL_KEYS.test(key) && value.startsWith('file:///')) {
      reads.push(fileURLToPath(value));
    } else if (URL_KEYS.test(key) && /^[^:]*(\/|$)/.test(value)) {
      // Git would look for a relative one beside the worktree.
      const places = [source ?? clone.root, clone.root].map((top) => resolve(top, expandHome(value)));
      const path = places.flatMap((place) => [place, `${place}.git`]).find(isPresent);
      if (path) reads.push(path);
      if (path && !isAbsolute(value)) await replaceConfigValue(clone.git, file, key, value, path);
    }
  }
  return { config: digestConfig(commonDir), reads };
}

export function digestConfig(commonDir: string): string {
  return digest(readIfPresent(join(commonDir, 'config')) ?? '');
}

/**
 * Comes before the run's index reaches the clone. Without these settings, the files that its sparse checkout leaves
 * out would be delivered as deleted, and its large files as plain ones.
 */
export async function noteRunSettings(own: PrivateDirectory, cloneGitDir: string): Promise<void> {
  const file = join(cloneGitDir, SANDBOX_CONFIG);
  const mayDiffer = [file, join(own.gitDir, 'info', 'sparse-checkout'), join(own.commonDir, 'lfs')].some(isPresent);
  if (!mayDiffer) return;
  const [inside, outside] = [await readConfig(own.git), await readConfig(gitAt(own.clone.git, cloneGitDir))];
  const sparse = (config: GitConfig): (readonly [string, string])[] => [
    ['core.sparseCheckout', String(isSparse(config))],
    ['core.sparseCheckoutCone', config.get('core.sparsecheckoutcone') ?? 'false'],
  ];
  const entries = [
    ...(String(sparse(inside)) === String(sparse(outside)) ? [] : sparse(inside)),
    ...(inside.has('filter.lfs.clean') && !outside.has('filter.lfs.clean') ? LFS_FILTER : []),
  ];
  writeConfigFile(file, entries);
}

/** With no entries, there is no file. */
export function writeConfigFile(file: string, entries: readonly (readonly [string, string])[]): void {
  if (entries.length === 0) removeFile(file);
  if (entries.length === 0 || readIfPresent(file) === formatConfig(entries)) return;
  writeFileSync(`${file}.lock`, formatConfig(entries), { flush: true });
  renameSync(`${file}.lock`, file);
}
