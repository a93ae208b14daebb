// Every ending reports what changed outside the worktree since its run began. Nothing here can stop an ending.
//   1. Compare the shared state. That is a few file reads, unless something has changed.
//   2. Look at the source, beside the ending's own steps. If one of its uncommitted files was touched, the look comes
//      first, because the steps may delete the only copy of that work.
//   3. After the steps, when it is known whether the run left any work, warn of the other changes if it left none.
import { join } from 'node:path';
import { type CheckoutChanges, listRestamped, lookAtSource } from '@coppice/capture';
import { CoppiceError, messageOf } from '@coppice/core';
import { branchRef, changedPaths, readGitLink, readRef, readStatus } from '@coppice/git';
import {
  type ChangedFile,
  type EquipmentRecord,
  gitIn,
  locateWorktree,
  type OutsideChanges,
  type Run,
  type RunStart,
  type SharedChange,
  type SourceStart,
} from '@coppice/store';
import { readEquipment } from '../equipment/equipment.ts';
import { logFailure } from '../equipment/fallbacks.ts';
import type { Notice } from './notice.ts';
import { readOwnWrites } from './own-writes.ts';
import { findPushedBaseline } from './pushes.ts';
import { compareSharedFiles } from './shared-files.ts';
import { warnOfMisplacedWork, warnOfVanishedWork } from './source.ts';
import { copiesFolder, forgetStart, readStart } from './start.ts';
import { compareStashes } from './stashes.ts';

/** What the steps of an ending tell of the run's work. */
type Ended = object & { files?: readonly unknown[]; savedRef?: string | null };

interface SourceReport {
  changes: ChangedFile[];
  /** Less what Coppice wrote itself, and what has had a warning. */
  unexplained: CheckoutChanges[];
}

/** Runs the steps of an ending, once the run's processes have ended. The warnings go to `run.warnings`. */
export async function withNotices<T extends Ended>(run: Run, steps: () => Promise<T>): Promise<T & OutsideChanges> {
  const given = readEquipment(run);
  const start = given && readStart(run, given);
  if (!given || !start) return { ...(await steps()), sourceChanges: [], sharedChanges: [] };

  const sharedChanges = await reportShared(run, start);
  const { source } = start;
  const isSourceThere = source !== null && readGitLink(source.top) !== undefined;
  const looking = isSourceThere ? reportSource(run, given, start) : undefined;
  if (looking && source && (await hasLookedAtWork(source, looking)) && source.baseline === run.record.baseline)
    run.isBaselineAccountedFor = true;

  const result = await steps().catch(async (error: unknown) => {
    await looking;
    // The worktree may be gone, as after a push that failed, and then no later ending could tell of these.
    if (error instanceof CoppiceError && run.warnings.length > 0)
      Object.assign(error, { warnings: [...new Set([...(error.warnings ?? []), ...run.warnings])] });
    throw error;
  });
  const { changes = [], unexplained = [] } = (await looking) ?? {};
  await warnIfNoWork(run, result, unexplained).catch(
    logFailure(run.clone.context.logger, 'could not explain a change'),
  );
  forgetStart(run, given);
  return { ...result, sourceChanges: changes, sharedChanges };
}

/** For a run that ends with no step of its own, such as an abandoned one whose worktree is adopted. */
export function reportNotices(run: Run): Promise<OutsideChanges> {
  return withNotices(run, async () => ({}));
}

/** Waits for the look if uncommitted work may have been touched. No stamp shows that of a submodule. */
async function hasLookedAtWork(source: SourceStart, looking: Promise<SourceReport | undefined>): Promise<boolean> {
  if (listRestamped(source).length > 0) return (await looking) !== undefined;
  const folders = source.files.filter(({ stamp }) => stamp === 'folder').map(({ path }) => `${path}/`);
  const changes = folders.length > 0 ? ((await looking)?.changes ?? []) : [];
  return changes.some(({ path }) => folders.some((folder) => path.startsWith(folder)));
}

async function reportShared(run: Run, start: RunStart): Promise<SharedChange[]> {
  const notices: Notice[] = [];
  const log = logFailure(run.clone.context.logger, "could not look at the clone's shared state");
  for (const compare of [compareSharedFiles, compareStashes, findPushedBaseline])
    notices.push(...((await compare(run, start).catch(log)) ?? []));
  run.warnings.push(...notices.flatMap(({ warnings }) => warnings));
  return notices.flatMap(({ changes }) => changes);
}

async function reportSource(
  run: Run,
  given: EquipmentRecord,
  { source, since }: RunStart,
): Promise<SourceReport | undefined> {
  if (!source) return undefined;
  const isOwnWrite = readOwnWrites(given);
  try {
    const found = await lookAtSource(source, { run, since, copies: copiesFolder(given) });
    const unexplained: CheckoutChanges[] = [];
    for (const checkout of found) {
      const changes = checkout.changes.filter(({ path }) => !isOwnWrite(join(checkout.git.cwd, path)));
      unexplained.push(await warnOfVanishedWork(run, { ...checkout, changes }, since));
    }
    return {
      changes: found.flatMap(({ prefix, changes }) =>
        changes.map(({ path, status }) => ({ path: prefix + path, status })),
      ),
      unexplained: unexplained.filter(({ changes }) => changes.length > 0),
    };
  } catch (error) {
    run.warnings.push(`Coppice could not tell whether your checkout changed during the run: ${messageOf(error)}`);
    return undefined;
  }
}

async function warnIfNoWork(run: Run, result: Ended, unexplained: CheckoutChanges[]): Promise<void> {
  if (unexplained.length === 0 || (await hasLeftWork(run, result))) return;
  for (const checkout of unexplained) await warnOfMisplacedWork(run, checkout);
}

async function hasLeftWork({ clone, branch, record }: Run, { files, savedRef }: Ended): Promise<boolean> {
  if (savedRef || files?.length === 0) return Boolean(savedRef);
  const tip = await readRef(clone.git, branchRef(branch));
  if (tip !== undefined && tip !== record.initialCommit) return true;
  const isPresent = locateWorktree(clone, record).kind === 'present';
  return isPresent && changedPaths(await readStatus(gitIn(clone, record.path))).length > 0;
}
