// Finishes a landing that was killed. Its commit had passed the check before anything was recorded, so it goes on.
import { dirname, join, resolve } from 'node:path';
import { isAncestorIfPresent } from '@coppice/capture';
import {
  deleteTree,
  isPresent,
  listNames,
  messageOf,
  printable,
  readIfPresent,
  realPath,
  removeFile,
} from '@coppice/core';
import { areObjectsWhole, branchRef, readGitLink, readRef, updateRefs } from '@coppice/git';
import type { Lease } from '@coppice/lease';
import { type Context, holdBriefly, type LandedBranch, openSource, storeOf } from '@coppice/store';
import { withHold } from '../equipment/with-hold.ts';
import { waitForGitsOf } from '../recovery/recover.ts';
import { advanceTarget } from './advance.ts';
import { clearCheckRuns } from './check.ts';
import { clearIndexLocks } from './index-lock.ts';
import { landingFile, landingFolder, type Mover, readLanding, saveLanding, type TargetMove } from './job.ts';
import { ifTurnIsFree, wasTurnAbandoned } from './queue.ts';
import { describeLanded, removeLanded } from './remove.ts';

/** Those that only read do not finish a landing, and `land` does so in its own turn. */
const FINISHING_METHODS = ['create', 'finalize', 'release', 'discard', 'destroy', 'prune', 'apply', 'sync', 'warm'];

/** Runs a method of the provider. If that changes the clone, a landing that was killed is finished first. */
export async function afterKilledLanding<T>(
  context: Context,
  method: string,
  { repo, dryRun, fix }: { repo?: string; dryRun?: boolean; fix?: boolean },
  step: () => Promise<T>,
): Promise<T> {
  if (dryRun || !(FINISHING_METHODS.includes(method) || (method === 'doctor' && fix))) return step();
  const warnings = await finishKilledLanding(context, repo);
  const result = await step();
  (result as { warnings?: string[] }).warnings?.unshift(...warnings);
  return result;
}

/** Starts no process unless there is one to finish. Never fails: the method itself says what is wrong with a clone. */
async function finishKilledLanding(context: Context, repo = '.'): Promise<string[]> {
  const warnings: string[] = [];
  try {
    const store = storeOf(findCommonDir(realPath(repo)));
    if (!isPresent(landingFile({ store })) && !wasTurnAbandoned({ store })) return [];
    const source = await openSource(context, repo);
    const mover = { clone: source.clone, source, record: { branches: [] }, warnings };
    await ifTurnIsFree(source.clone, async (turn) => {
      await finishLanding(mover, turn);
      saveLanding(mover, { branches: [] });
    });
  } catch (error) {
    context.logger.warn({ error: messageOf(error) }, 'could not finish a landing');
  }
  return warnings;
}

/** For the holder of the turn. Returns the branches that the killed landing had landed. */
export async function finishLanding(mover: Mover, turn: Lease): Promise<LandedBranch[]> {
  const { clone } = mover;
  const record = readLanding(clone);
  const killed = turn.previous?.holder.pid;
  if (killed) await waitForGitsOf(killed);
  await clearCheckRuns(clone);
  if (!killed && !record) return [];
  clearIndexLocks(clone);
  deleteTree(join(landingFolder(clone), 'scratch'));
  if (!record) return [];

  mover.record = record;
  if (record.move) await finishMove(mover, record.move);
  const landed: LandedBranch[] = [];
  for (const entry of record.branches) {
    if (!(await isAncestorIfPresent(clone.git, entry.commit, branchRef(entry.onto)))) continue;
    const hold = holdBriefly(clone, entry.branch, 'coppice land');
    if (hold) landed.push(...(await withHold(hold, () => removeLanded(mover, [{ hold, entry }]))));
    else landed.push(describeLanded(entry, false));
  }
  const names = landed.map(({ branch }) => branch);
  saveLanding(mover, { move: undefined, branches: record.branches.filter(({ branch }) => names.includes(branch)) });
  if (names.length > 0) mover.warnings.push(`A landing of ${listNames(names)} was cut off, and is now finished.`);
  return landed;
}

async function finishMove(mover: Mover, move: TargetMove): Promise<void> {
  const { git, commonDir } = mover.clone;
  const ref = branchRef(move.branch);
  const backup = move.files?.ref;
  if (await isAncestorIfPresent(git, move.to, ref)) {
    if (backup) await updateRefs(git, [{ ref: backup, to: null }], 'landed');
    return;
  }
  // Coppice was moving the target, so a lock that names this commit is the one that its killed git left.
  const lock = join(commonDir, `${ref}.lock`);
  if (readIfPresent(lock)?.trim() === move.to) removeFile(lock);
  const isStill =
    ((await readRef(git, ref)) ?? null) === move.from && (await areObjectsWhole(git, [move.to, '--not', '--all']));
  const result = isStill ? await advanceTarget(mover, move, []) : 'again';
  if (result === 'done') return;
  mover.warnings.push(
    `A landing on ${printable(move.branch)} was cut off, and cannot be finished. ` +
      `${result === 'again' ? 'That branch has moved since.' : result.message} ` +
      'Its checkout may have some of the work as uncommitted changes. The branches are still there to land again.' +
      (backup ? ` Your files as they were are saved as ${backup}.` : ''),
  );
}

/** A guess that needs no git. Outside a checkout it is the top of the file system, where there is no store. */
function findCommonDir(folder: string): string {
  const gitDir = readGitLink(folder);
  if (gitDir) return resolve(gitDir, readIfPresent(join(gitDir, 'commondir'))?.trim() ?? '');
  return isPresent(join(folder, 'HEAD')) || dirname(folder) === folder ? folder : findCommonDir(dirname(folder));
}
