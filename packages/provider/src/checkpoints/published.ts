// Reads the runs that a remote has.
import { readCheckpoints, type StoredCheckpoint } from '@coppice/capture';
import { CoppiceError, printable, shellWord } from '@coppice/core';
import { readRef } from '@coppice/git';
import {
  type Clone,
  type Context,
  checkpointRefs,
  type ListPublishedOptions,
  moveRefDurably,
  openRemote,
  openSourceWithConfig,
  type PublishedRun,
  publishedRecords,
  type Remote,
  reportStep,
  withFetchedFences,
} from '@coppice/store';
import { forReading, isOwnValue } from '../branches/fence.ts';
import { type Fetched, readFetched } from './portable.ts';

/** `run` is what is wrong with it, if it cannot be used. */
export type FetchedRef = { ref: string; run: Fetched | string };

export async function listPublished(context: Context, options: ListPublishedOptions): Promise<PublishedRun[]> {
  const [{ clone }, gitConfig] = await openSourceWithConfig(context, options.repo);
  const remote = openRemote(clone, gitConfig, options, '--published');
  const listed = (await fetchRuns(remote, options.branch)).flatMap(({ ref, run }) => {
    if (typeof run === 'string') {
      context.logger.warn({ ref, why: run }, 'a published run cannot be read');
      return [];
    }
    const { branch, commit, runId } = run.fence;
    const { label, createdAt } = run.note;
    return { branch, remote: remote.remote, ref, commit, runId, heldHere: isHeldHere(remote, run), label, createdAt };
  });
  return listed.sort((one, other) => (one.branch < other.branch ? -1 : 1));
}

export function isHeldHere({ clone }: Remote, { fence }: Fetched): boolean {
  const record = publishedRecords.read(clone, fence.branch);
  return record !== undefined && isOwnValue(record, fence.commit);
}

/** That of one branch, or all. */
export async function fetchRuns(remote: Remote, branch?: string): Promise<FetchedRef[]> {
  reportStep(remote, 'fetch', `Fetching published runs from ${remote.remote}`);
  return withFetchedFences(await forReading(remote), branch, async (fences) => {
    const runs: FetchedRef[] = [];
    for (const fence of fences) runs.push({ ref: fence.ref, run: await readFetched(remote.git, fence) });
    return runs;
  });
}

export async function fetchRun(remote: Remote, branch: string): Promise<Fetched> {
  const [fetched] = await fetchRuns(remote, branch);
  const where = printable(shellWord(remote.remote));
  const facts = { branch, remote: remote.remote };
  if (!fetched) {
    throw new CoppiceError(
      'NOT_PUBLISHED',
      `${where} has no run on ${printable(branch)}: it was never pushed there, or has ended.`,
      {
        hint: `\`coppice list --published ${where}\` shows those that it has. --pull continues a branch that was pushed.`,
        ...facts,
      },
    );
  }
  if (typeof fetched.run !== 'string') return fetched.run;
  throw new CoppiceError('INVALID_REF', `${fetched.ref} on ${where} cannot be continued: ${fetched.run}.`, {
    hint: `Use the version of Coppice that pushed it. \`git push ${where} --delete ${fetched.ref}\` removes it.`,
    ...facts,
  });
}

/** Makes it the branch's latest checkpoint here. It keeps its number, unless this clone has got further. */
export async function keepFetched({ git }: Clone, { commit, tree, note, fence }: Fetched): Promise<StoredCheckpoint> {
  const latest = (await readCheckpoints(git, note.branch)).at(-1);
  if (latest?.commit === commit) return latest;
  const refOf = (number: number): string => `${checkpointRefs(note.branch)}/${number}`;
  let number = Math.max(fence.number, (latest?.number ?? 0) + 1);
  while (await readRef(git, refOf(number))) number++;
  await moveRefDurably(git, { ref: refOf(number), from: null, to: commit }, 'checkpoint', ['--branches', '--remotes']);
  return { ref: refOf(number), number, commit, tree, note };
}
