// Which of a clone's remotes a run is published on. A remote can be renamed, have two names, or get another URL.
import { digest } from '@coppice/core';
import { type GitConfig, listRemotes } from '@coppice/git';
import type { PublishedRecord } from '@coppice/store';

/** A digest, since a URL may have a password. */
export function addressOf(config: GitConfig, remote: string): string {
  return digest([config.get(`remote.${remote}.pushurl`) ?? config.get(`remote.${remote}.url`) ?? remote]);
}

/** The names that it has now, the recorded one first. The URL decides, and the name only if no remote has that URL. */
export function listClaimRemotes(config: GitConfig, { remote, address }: PublishedRecord): string[] {
  const all = listRemotes(config);
  const named = all.filter((name) => name === remote);
  const same = [...new Set([...named, ...all])].filter((name) => addressOf(config, name) === address);
  return same.length > 0 ? same : named;
}
