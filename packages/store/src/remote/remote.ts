import { CoppiceError, hasCode, listNames, messageOf, parseDuration, printable, shellWord } from '@coppice/core';
import { type Connection, type GitConfig, listRemotes } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';
import type { LongCallOptions } from '../types/common.ts';
import type { CreateOptions } from '../types/create.ts';

/** One of a clone's remotes, with all that a fetch from it needs. */
export interface Remote extends Connection {
  clone: Clone;
  onProgress: LongCallOptions['onProgress'];
}

export type RemoteOptions = Pick<CreateOptions, 'remote' | 'fetchTimeout' | 'signal' | 'onProgress'>;

/** `namedBy` is how the user names the remote for this command. */
export function openRemote(clone: Clone, gitConfig: GitConfig, options: RemoteOptions, namedBy?: string): Remote {
  const { fetchTimeout = '30s', signal, onProgress } = options;
  const remote = chooseRemote(gitConfig, options.remote);
  if (remote === undefined) throw noRemote(clone, listRemotes(gitConfig), options.remote, namedBy);
  const silenceMs = parseDuration(fetchTimeout, 'fetchTimeout') || Number.POSITIVE_INFINITY;
  return { clone, remote, git: { ...clone.git, signal }, silenceMs, onProgress };
}

/** The one that is named, or else the only one, or else `origin`. */
export function chooseRemote(gitConfig: GitConfig, named: string | undefined): string | undefined {
  const remotes = listRemotes(gitConfig);
  const wanted = named ?? (remotes.length === 1 ? remotes[0] : 'origin');
  return remotes.find((remote) => remote === wanted);
}

export function trackingRef(remote: string, branch: string): string {
  return `refs/remotes/${remote}/${branch}`;
}

/** Gives a git failure in `step` the remote's name and a way out. */
export async function withFetchErrors<T>({ remote }: Remote, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    if (!hasCode(cause, 'GIT_FAILED')) throw cause;
    throw new CoppiceError('FETCH_FAILED', `Could not fetch from ${printable(remote)}: ${messageOf(cause)}`, {
      hint: `Check that \`git fetch ${printable(shellWord(remote))}\` works without a prompt: Coppice shows none.`,
      cause,
    });
  }
}

function noRemote(
  { root }: Clone,
  remotes: readonly string[],
  named: string | undefined,
  namedBy: string | undefined,
): CoppiceError {
  if (remotes.length === 0) {
    return new CoppiceError('NO_REMOTE', `${root} has no remote to fetch from.`, {
      hint: `Add one with \`git remote add origin URL\`${namedBy ? '' : ', or start at a local branch with --from'}.`,
    });
  }
  const fault = named === undefined ? 'several remotes and no origin' : `no remote "${printable(String(named))}"`;
  return new CoppiceError('NO_REMOTE', `${root} has ${fault}.`, {
    hint: `Name one of ${listNames(remotes)} with ${namedBy ?? '--remote or the setting `remote`'}.`,
  });
}
