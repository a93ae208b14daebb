// The install step of a create:
//   1. Work out the key (key.ts). An adopted worktree whose key is the same as before needs nothing.
//   2. If the cache has an entry for it, copy that (restore.ts).
//   3. Otherwise take the key's lock, so that creates which ask at once run one install. Whoever gets the lock next finds
//      the entry. If the holder failed or was killed it finds none, and installs.
//   4. Run the install (execute.ts), and cache its result (store.ts) unless a run or a pull request could have shaped it.
import { basename, join } from 'node:path';
import { CoppiceError, type Holder, hasCode, isPresent, messageOf, staysInside } from '@coppice/core';
import { readGitLink } from '@coppice/git';
import { acquireLease, describeHolder, type Lease } from '@coppice/lease';
import { branchKey, type Installed, type Run, waitForTick } from '@coppice/store';
import { goOnIfTakenOver } from '../../equipment/scripts.ts';
import { type CacheEntry, cacheOf, readEntry } from '../../pool/installs/cache.ts';
import { noteInstalled, readInstalled } from '../../pool/installs/note.ts';
import { claimedCopyOf } from '../../pool/installs/spare.ts';
import { emptyStamps, type Stamps, takeStamps } from '../../pool/installs/stamps.ts';
import type { Item } from '../../pool/paths/listing.ts';
import { executeInstall } from './execute.ts';
import { listTracked } from './inputs.ts';
import type { InstallJob } from './job.ts';
import { entryNames, type Key, readKey } from './key.ts';
import { discardPaths, restoreEntry } from './restore.ts';
import { storeResult, uncachedMark } from './store.ts';

type Prepared = Pick<InstallJob, 'request' | 'run' | 'equipment' | 'adopted'>;

export async function installDependencies(prepared: Prepared): Promise<Installed> {
  const { request, run, adopted } = prepared;
  const job = openJob(prepared);
  const goOn = (error: unknown): null | Promise<null> =>
    adopted ? goOnAsAdopted(run, error) : goOnIfTakenOver(run, request.options, error);
  const installed = job ? await install(job).catch(goOn) : null;
  discardPaths(run, [claimedCopyOf(run)]);
  return installed;
}

/** For `warm`: returns the entry that a create would use, and runs the install first if there is none. */
export async function fillCache(prepared: Prepared): Promise<CacheEntry | undefined> {
  const job = openJob(prepared);
  if (!job || !usesCache(job)) return undefined;
  const key = await readKey(job, []);
  if (!findEntry(job, key) && !job.run.record.untrusted) await installOnce(job, key);
  return findEntry(job, key);
}

function openJob({ request, run, equipment, adopted }: Prepared): InstallJob | undefined {
  const gitDir = request.config.install.run.length > 0 && readGitLink(run.record.path);
  if (!gitDir) return undefined;
  const earlier = adopted ? readInstalled(gitDir) : undefined;
  return { request, run, equipment, adopted, gitDir, earlier, tracked: listTracked(run, gitDir) };
}

async function install(job: InstallJob): Promise<Installed> {
  const { request, run, adopted, earlier } = job;
  const key = await readKey(job, earlier?.roots ?? []);
  const isWhole = earlier?.roots.every((root) => isPresent(join(run.record.path, root)));
  if (earlier?.key === key.key && isWhole && !request.options.freshInstall) return null;
  // Until the new one is whole, the old note must not pass for it.
  if (earlier) noteInstalled(job.gitDir, { ...earlier, key: '', entry: null });
  if (!usesCache(job)) return runInstall(job, key);
  if (await useEntry(job, key)) return 'cached';
  return adopted || run.record.untrusted ? runInstall(job, key) : installOnce(job, key);
}

/** The last run may have broken an input, and only another run in that worktree can mend it. */
function goOnAsAdopted(run: Run, error: unknown): null {
  if (!hasCode(error, 'SETUP_FAILED')) throw error;
  run.warnings.push(`The dependencies here may be out of date. ${messageOf(error)}`);
  return null;
}

/** A worktree that was taken in from elsewhere may have any name, which could not be told from other text. */
function usesCache({ request: { options, config }, run }: InstallJob): boolean {
  return !options.freshInstall && config.install.cacheBytes > 0 && basename(run.record.path) === branchKey(run.branch);
}

async function installOnce(job: InstallJob, key: Key): Promise<Installed> {
  const path = join(cacheOf(job.run.clone), entryNames(job, key.key).at(-1) ?? '');
  const lock = await lockKey(job, basename(path));
  try {
    if (!findEntry(job, key) && !isPresent(uncachedMark(path))) return await runInstall(job, key, path);
  } finally {
    lock.release();
  }
  return (await useEntry(job, key)) ? 'cached' : runInstall(job, key, path);
}

function lockKey({ run, request: { options, command } }: InstallJob, name: string): Promise<Lease> {
  const onWait = (holder: Holder): void =>
    options.onProgress?.({ step: 'wait', message: `Waiting for the install of ${describeHolder(holder)}`, holder });
  const refuse = (): CoppiceError =>
    new CoppiceError('LOCK_HELD', 'Another create is running the install.', { hint: 'Try again when it has ended.' });
  const waiting = { waitMs: Number.POSITIVE_INFINITY, signal: options.signal, onWait, refuse };
  return acquireLease(join(run.clone.store, 'locks', `install-${name}`), { runId: run.runId, command }, waiting);
}

/** A less isolated install that made no file did its work in a home that this run does not have. */
function findEntry(job: InstallJob, { key }: Key): CacheEntry | undefined {
  for (const [at, name] of entryNames(job, key).toReversed().entries()) {
    const entry = readEntry(join(cacheOf(job.run.clone), name));
    if (entry && (at === 0 || entry.items.length > 0)) return entry;
  }
  return undefined;
}

async function useEntry(job: InstallJob, key: Key): Promise<boolean> {
  const entry = findEntry(job, key);
  const stamps = entry && (await restoreEntry(job, entry));
  if (!entry || !stamps) return false;
  const { roots, changesInputs } = entry.record;
  const settled = changesInputs ? await readKey(job, roots) : key;
  finish(job, { key: settled.key, roots, items: entry.items }, entry, stamps);
  return true;
}

/** `path` is the entry to write, if the result may be cached. */
async function runInstall(job: InstallJob, { key, inputs, copied }: Key, path?: string): Promise<'ran'> {
  const { request, run, earlier } = job;
  if (inputs.length === 0 && request.config.install.inputs?.length !== 0 && path !== undefined)
    run.warnings.push('No file matches install.inputs, so the install is not run again when dependencies change.');
  const result = await executeInstall(job);
  const roots = [...new Set([...result.roots, ...(earlier?.roots ?? [])])].filter((root) =>
    isPresent(join(run.record.path, root)),
  );
  // An install may rewrite its own inputs. The entry is for those it began with, and this worktree has the new ones.
  const { key: settled, copied: copiedNow } = await readKey(job, roots);
  // A copied package's files are sources too, so a worktree must not lack what the install wrote to them.
  const mayChange = inputs.filter((file) => copied.get(file) === copiedNow.get(file));
  const entry = path && (await storeResult(job, result, { path, inputs: mayChange, changesInputs: settled !== key }));
  const made = { key: settled, roots, items: result.items };
  if (!entry) finish(job, made);
  else {
    const stamps = takeStamps(emptyStamps(entry.items), run.record.path, entry.items, 'file');
    waitForTick(run.record.path);
    finish(job, made, entry, stamps);
  }
  return 'ran';
}

function finish(
  { gitDir }: InstallJob,
  { key, roots, items }: { key: string; roots: string[]; items: readonly Item[] },
  entry?: CacheEntry,
  stamps?: Stamps,
): void {
  const links = items.filter(({ path, target }) => target && !staysInside(path, target)).map(({ path }) => path);
  const from = entry ? { name: basename(entry.path), id: entry.record.id } : null;
  noteInstalled(gitDir, { key, roots, links, entry: from }, stamps);
}
