import { allOf, CoppiceError, decodeBytes, realPath } from '@coppice/core';
import { type Git, readGit, runGit } from './run.ts';

export interface Location {
  commonDir: string;
  /** This checkout's own git directory; `commonDir` except in a linked worktree. */
  gitDir: string;
  /** The top of the checkout; null in a bare repository or inside a git directory. */
  top: string | null;
  /** Null before the first commit. */
  head: string | null;
  /** Null when HEAD is detached. */
  branch: string | null;
}

const PATHS = ['rev-parse', '--path-format=absolute'];

/** Finds the repository around `git.cwd`. All paths are real paths. */
export async function discover(start: Git): Promise<Location> {
  const git = { ...start, isTop: false };
  const args = [...PATHS, '--git-common-dir', '--git-dir', '--show-toplevel', 'HEAD', '--symbolic-full-name', 'HEAD'];
  const { exitCode, stdout } = await runGit(git, args, { allow: 'any' });
  const lines = decodeBytes(stdout).split('\n');
  const [commonDir = '', gitDir = '', top = '', head = '', ref = ''] = lines;
  // One process answers the usual case. A bare or empty repository, or a newline in a path, needs one for each fact.
  if (exitCode !== 0 || lines.length !== 6) return discoverSlowly(git);
  return { commonDir: realPath(commonDir), gitDir: realPath(gitDir), top: realPath(top), head, branch: branchOf(ref) };
}

export function branchOf(ref: string): string | null {
  return ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : null;
}

async function discoverSlowly(git: Git): Promise<Location> {
  const { exitCode, stdout, stderr } = await runGit(git, [...PATHS, '--git-common-dir'], { allow: 'any' });
  if (exitCode !== 0) {
    // Git also gives up on a repository that another user owns, and only its own message can say so.
    const said = stderr.trim().replace(/\s*\n\s*/g, ' ');
    throw new CoppiceError('NOT_A_REPOSITORY', `${git.cwd} is not in a git repository that git can open (${said}).`, {
      hint: 'Start inside a repository, name one with --cwd, or make one with `git init`.',
      path: git.cwd,
    });
  }
  const [gitDir, top, head, ref] = await allOf([
    readGit(git, [...PATHS, '--git-dir']),
    readGit(git, [...PATHS, '--show-toplevel'], { allow: 'any' }),
    readGit(git, ['rev-parse', '--quiet', '--verify', 'HEAD^{commit}'], { allow: 'any' }),
    readGit(git, ['symbolic-ref', '--quiet', 'HEAD'], { allow: 'any' }),
  ]);
  return {
    commonDir: realPath(decodeBytes(stdout).replace(/\n$/, '')),
    gitDir: realPath(gitDir),
    top: top ? realPath(top) : null,
    head: head || null,
    branch: branchOf(ref),
  };
}

const accepted = new Map<string | undefined, string>();

/** Returns git's version, such as `2.39.5`. Asks once for each PATH. */
export async function requireGit(git: Git): Promise<string> {
  const known = accepted.get(git.env.PATH);
  if (known) return known;
  const said = await readGit(git, ['version'], { asUser: true });
  const [version = said, major, minor] = /(\d+)\.(\d+)(?:\.\d+)?/.exec(said) ?? [];
  if (!(Number(major) > 2 || (Number(major) === 2 && Number(minor) >= 39))) {
    throw new CoppiceError('GIT_TOO_OLD', `Coppice needs git 2.39 or newer, and found ${version}.`, {
      hint: 'Upgrade git, or put a newer one first on PATH.',
    });
  }
  accepted.set(git.env.PATH, version);
  return version;
}
