import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import {
  CoppiceError,
  encodeBytes,
  expandHome,
  isInside,
  isPresent,
  printable,
  realPath,
  removeFile,
  statIfPresent,
} from '@coppice/core';
import { type Environment, formatConfig, type Git, readUserConfig } from '@coppice/git';

const XDG_FOLDERS = {
  XDG_CONFIG_HOME: '.config',
  XDG_CACHE_HOME: '.cache',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
};

export function privateHomeVariables(home: string): Environment {
  return {
    HOME: home,
    ...Object.fromEntries(Object.entries(XDG_FOLDERS).map(([name, folder]) => [name, join(home, folder)])),
    ...(process.platform === 'win32' && { USERPROFILE: home }),
    ...(process.env.GIT_CONFIG_GLOBAL !== undefined && { GIT_CONFIG_GLOBAL: join(home, '.gitconfig') }),
  };
}

/** Makes the paths relative to the home, and drops those that another of them holds. */
export function resolveSharedPaths(paths: readonly string[]): string[] {
  const shared = paths.map((path) => {
    const full = resolve(homedir(), expandHome(path));
    const inHome = relative(homedir(), full);
    if (inHome !== '' && isInside(homedir(), full)) return inHome;
    throw new CoppiceError('INVALID_CONFIG', `"${printable(path)}" cannot be shared: it is not inside ${homedir()}.`, {
      hint: 'Name a file or a folder in your home, such as ~/.config/gh. What is outside it needs no sharing.',
    });
  });
  return [...new Set(shared)].filter((path) => !shared.some((other) => other !== path && isInside(other, path)));
}

/** Keeps what an earlier run left in it. `git` is the source's. Returns warnings. */
export async function makePrivateHome(home: string, shared: readonly string[], git: Git): Promise<string[]> {
  mkdirSync(home, { recursive: true });
  const warnings = shared.flatMap((path) => share(home, path) ?? []);
  for (const folder of Object.values(XDG_FOLDERS)) {
    if (staysInHome(home, folder) && !isPresent(join(home, folder))) mkdirSync(join(home, folder), { recursive: true });
  }
  if (!isPresent(join(home, '.gitconfig'))) await copyGitConfig(join(home, '.gitconfig'), git);
  return warnings;
}

/** Removes an earlier run's links, since each run shares only what it lists itself. */
export function removeSharedLinks(home: string, shared: readonly string[]): void {
  for (const path of shared) {
    if (staysInHome(home, path) && statIfPresent(join(home, path))?.isSymbolicLink()) removeFile(join(home, path));
  }
}

function share(home: string, path: string): string | undefined {
  const [real, link] = [pathInRealHome(path), join(home, path)];
  if (!isPresent(real)) return `${printable(real)} does not exist, so it is not shared with the private home.`;
  if (isPresent(link) || !staysInHome(home, path)) {
    return `An earlier run left its own ~/${printable(path)} in the private home, so the real one is not shared.`;
  }
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(real, link);
  return undefined;
}

/** The user may have moved an XDG folder. */
function pathInRealHome(path: string): string {
  const [name = '', folder = ''] = Object.entries(XDG_FOLDERS).find(([, usual]) => isInside(usual, path)) ?? [];
  const moved = process.env[name];
  return moved ? resolve(moved, relative(folder, path)) : join(homedir(), path);
}

/** False if a link on the way leads out, perhaps into the real home. */
function staysInHome(home: string, path: string): boolean {
  return isInside(realPath(home), realPath(dirname(join(home, path))));
}

/** A copy, so that `git config --global` stays private. An include would not do: its `~` would mean the new home. */
async function copyGitConfig(file: string, git: Git): Promise<void> {
  const entries = (await readUserConfig(git)).map(
    ([key, value]) => [key, value.startsWith('~/') ? homedir() + value.slice(1) : value] as const,
  );
  const implied = Object.entries({ 'core.excludesFile': 'ignore', 'core.attributesFile': 'attributes' })
    .map(([key, name]) => [key, pathInRealHome(join('.config', 'git', name))] as const)
    .filter(([, path]) => isPresent(path));
  writeFileSync(file, encodeBytes(formatConfig([...implied, ...entries])));
}
