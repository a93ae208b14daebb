import { CoppiceError } from '@coppice/core';
import { type Git, readGit } from './run.ts';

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
