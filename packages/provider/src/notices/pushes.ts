// A push shows in the remote-tracking branch that it moves. One to a URL, or to a branch that the clone does not track,
// leaves no trace here.
import { join } from 'node:path';
import { readEntriesIfAllowed } from '@coppice/capture';
import { isPresent, printable, statIfPresent } from '@coppice/core';
import {
  isAncestor,
  listDatedRefs,
  listRemoteBranchesWith,
  listRemotes,
  readConfig,
  resolveCommit,
} from '@coppice/git';
import { endOfTick, type Run, type RunStart } from '@coppice/store';
import type { Notice } from './notice.ts';
import { word } from './way-back.ts';

const REMOTES = 'refs/remotes';

/** Comes before Coppice's own push, which publishes a baseline only on request. */
export async function findPushedBaseline({ clone, record: { baseline } }: Run, { since }: RunStart): Promise<Notice[]> {
  const { git, commonDir, root } = clone;
  if (!baseline || !(isPresent(join(commonDir, 'reftable')) || hasChanged(join(commonDir, REMOTES), since))) return [];
  const holding = await listRemoteBranchesWith(git, baseline);
  if (holding.size === 0) return [];
  const remotes = listRemotes(await readConfig(git)).sort((one, other) => other.length - one.length);
  const notices: Notice[] = [];
  for (const { ref, commit, setAt } of await listDatedRefs(git, REMOTES)) {
    const name = ref.slice(REMOTES.length + 1);
    const remote = remotes.find((one) => name.startsWith(`${one}/`));
    if (!remote || !holding.has(ref) || setAt < Math.floor(since / 1000) * 1000) continue;
    let earlier: string | undefined = commit;
    for (let back = 1; earlier && (await isAncestor(git, baseline, earlier)); back++)
      earlier = await resolveCommit(git, `${ref}@{${back}}`);
    const target = `refs/heads/${name.slice(remote.length + 1)}`;
    const push = [`--force-with-lease=${target}:${commit}`, remote, `${earlier ?? ''}:${target}`].map(word).join(' ');
    const warning =
      `Your uncommitted work, which the run had as its baseline, was pushed to ${printable(name)}. ` +
      `\`git -C ${word(root)} push ${push}\` ${earlier ? 'moves that branch back' : 'deletes that branch there'}. ` +
      'Others may have fetched it, so replace any secret that was in it.';
    notices.push({ changes: [{ kind: 'push', name }], warnings: [warning] });
  }
  return notices;
}

/** Git moves a ref by a rename, which shows in the time of its folder. */
function hasChanged(folder: string, since: number): boolean {
  const stats = statIfPresent(folder);
  if (!stats) return false;
  if (endOfTick(stats.mtimeMs) >= since) return true;
  return readEntriesIfAllowed(folder).some(({ name, isFolder }) => isFolder && hasChanged(join(folder, name), since));
}
