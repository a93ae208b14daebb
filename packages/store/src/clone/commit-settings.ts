// Some git settings work in the user's checkout and not in a worktree. They are carried over in a file in its git directory:
//   - Identity and signing from a conditional include that does not match the worktree.
//   - Filters and signing keys that are named by a relative path, such as one in `.git/`, which is a file in a worktree.

import { writeFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { encodeBytes, expandHome, isPresent, listNames, readIfPresent, removeFile, shellWord } from '@coppice/core';
import {
  configVariables,
  type Environment,
  formatConfig,
  type Git,
  type GitConfig,
  isEnabled,
  readConfig,
  readConfigEntries,
} from '@coppice/git';

const FILE = 'coppice-config';
/** Beside it: how a sandboxed run has set up its worktree, in a config that only it sees. */
export const SANDBOX_CONFIG = 'coppice-sandbox-config';
/** And the settings that keep Coppice from starting the programs that such a run named in its submodules. */
export const SANDBOX_OVERRIDES = 'coppice-sandbox-overrides';
const INCLUDE = `[include]\n\tpath = ${FILE}\n`;

const IDENTITY_KEYS = /^(user|author|committer)\.(name|email)$/;
const FILTER_KEYS = /^filter\..+\.(clean|smudge|process)$/;
const SIGNING_KEYS = /^(user\.signingkey|gpg\..*|(commit|tag|push)\.gpgsign|tag\.forcesignannotated)$/;
/** These decide what a commit holds and where a push goes, so the user is told of a difference. */
const NOTABLE_KEYS =
  /^((filter|url|credential)\..*|core\.(autocrlf|eol|attributesfile|excludesfile|hookspath|sshcommand))$/;

export function dependsOnCheckout(config: GitConfig): boolean {
  const isConditional = [...config.keys()].some((key) => key.startsWith('includeif.'));
  return isConditional || isEnabled(config, 'extensions.worktreeconfig') || anchorPaths(config, '/', '/').length > 0;
}

/** Starts no process unless the origin's config can depend on the checkout. Returns warnings. */
export async function carryCommitSettings(
  origin: { git: Git; config: GitConfig },
  { git, gitDir }: { git: Git; gitDir: string },
  { withIdentity }: { withIdentity: boolean },
): Promise<string[]> {
  removeFile(join(gitDir, FILE));
  if (!dependsOnCheckout(origin.config)) return [];

  const lacking = await findLackingSettings(origin.git, origin.config, git);
  const carried = lacking.filter(([key]) => SIGNING_KEYS.test(key) || (withIdentity && IDENTITY_KEYS.test(key)));
  const isWorktree = isPresent(join(gitDir, 'commondir'));
  if (isWorktree) carried.push(...anchorPaths(origin.config, origin.git.cwd, resolve(gitDir, '../..')));
  if (carried.length > 0) {
    // The run may have a home of its own.
    const entries = carried.map(([key, value]) => [key, value.startsWith('~/') ? expandHome(value) : value] as const);
    writeFileSync(join(gitDir, FILE), encodeBytes(formatConfig(entries)));
    // A submodule's config is the run's own. A worktree has a config of its own only if the clone allows that.
    const own = join(gitDir, isWorktree ? 'config.worktree' : 'config');
    const isRead = !isWorktree || isEnabled(origin.config, 'extensions.worktreeconfig');
    if (isRead && !readIfPresent(own)?.includes(INCLUDE)) writeFileSync(own, `\n${INCLUDE}`, { flag: 'a' });
  }
  const notable = lacking.map(([key]) => key).filter((key) => NOTABLE_KEYS.test(key));
  if (notable.length === 0) return [];
  return [
    `These git settings apply in ${origin.git.cwd} but not in the worktree: ${listNames(notable)}. ` +
      'If a conditional include sets them, end its `gitdir:` pattern with a slash, at the folder of the checkout.',
  ];
}

/** Makes the run's gits read the file, in this worktree and in no other repository. */
export function includeCommitSettings(gitDir: string, env: Environment): Environment {
  const files = [FILE, SANDBOX_CONFIG].map((name) => join(gitDir, name)).filter(isPresent);
  return configVariables(
    env,
    files.map((file) => [includeKeyFor(gitDir), file]),
  );
}

/** For Coppice's own commands in a worktree and its submodules. */
export function includeSandboxOverrides(gitDir: string, env: Environment): Environment {
  const file = join(gitDir, SANDBOX_OVERRIDES);
  return configVariables(env, isPresent(file) ? [['include.path', file]] : []);
}

/** The config key that includes a file for this git directory alone. */
export function includeKeyFor(gitDir: string): string {
  return `includeIf.gitdir:${gitDir.replace(/[\\*?[]/g, '\\$&').replaceAll('\n', '?')}.path`;
}

/** For an identity that is given to a worktree later, which what was carried over must not outrank. */
export function overrideCommitSettings(gitDir: string, entries: readonly (readonly [string, string])[]): void {
  const file = join(gitDir, FILE);
  if (isPresent(file)) writeFileSync(file, encodeBytes(formatConfig(entries)), { flag: 'a' });
}

/** For commits that Coppice makes, which may be after the worktree has gone. */
export async function readCommitSettings(git: Git, gitDir: string): Promise<[string, string][]> {
  const file = join(gitDir, FILE);
  return isPresent(file) ? readConfigEntries(git, ['--file', file]) : [];
}

/** The filter and signing settings that name a file by a relative path, with that path made absolute. */
function anchorPaths(config: GitConfig, checkout: string, commonDir: string): [string, string][] {
  return [...config].flatMap(([key, value]): [string, string][] => {
    let anchored = value;
    if (FILTER_KEYS.test(key)) {
      anchored = value.replace(/(?<=^|[\s=<;|&('"])(\.\/)?\.git(?=\/)/g, (_match, _dot, at: number) => {
        const path = /['"]/.test(value[at - 1] ?? '') ? commonDir : shellWord(commonDir);
        return key.endsWith('.process') ? path : path.replaceAll('%', '%%');
      });
    } else if (isSigningFile(config, key, value) && !isAbsolute(value) && !value.startsWith('~')) {
      const inGitDir = /^(?:\.\/)?\.git\/(.+)/.exec(value)?.[1];
      anchored = inGitDir ? join(commonDir, inGitDir) : join(checkout, value);
    }
    return anchored === value ? [] : [[key, anchored]];
  });
}

function isSigningFile(config: GitConfig, key: string, value: string): boolean {
  if (key === 'user.signingkey') return config.get('gpg.format') === 'ssh' && !/^(key::|ssh-|$)/.test(value);
  return /^gpg\.(\w+\.)?program$/.test(key) && /^(\.\/)?\.git\//.test(value);
}

/** A value that the origin does not have at all comes from an include that is meant for the worktree, and stands. */
async function findLackingSettings(origin: Git, config: GitConfig, git: Git): Promise<[string, string][]> {
  const own = await readConfig(git);
  const differing = [...config].filter(([key, value]) => own.get(key) !== value);
  if (!differing.some(([key]) => own.has(key))) return differing;
  const all = await readConfigEntries(origin, []);
  return differing.filter(
    ([key]) => !own.has(key) || all.some(([other, value]) => other === key && value === own.get(key)),
  );
}
