import { join } from 'node:path';
import { hasCode, isInside, realPath, toCoppiceError } from '@coppice/core';
import { requireGit, scrubEnvironment } from '@coppice/git';
import {
  type Clone,
  type Context,
  type Diagnosis,
  type DoctorOptions,
  type Finding,
  findTrustedCheckout,
  listKnownClones,
  loadConfig,
  openSource,
  type Source,
} from '@coppice/store';
import { checkHeads, checkIndexes } from './checkouts.ts';
import { checkLinks } from './links.ts';
import { checkNotes, checkTrash } from './notes.ts';
import { checkMissingObjects, checkObjectFiles } from './objects.ts';
import { checkGitLocks, checkKnownClones, checkOwnCheckout, checkStorage } from './places.ts';
import type { Problem } from './problem.ts';
import { checkLeases, checkRecords } from './records.ts';
import { checkRefFiles, checkRefTables, checkWorktreeBranches } from './refs.ts';
import { checkRemains } from './remains.ts';
import { checkReachable } from './unreachable.ts';
import { checkStrayFolders, checkUnrecorded, checkWorktrees } from './worktrees.ts';

/** In this order, because one repair clears the way for the next. */
const CLONE_CHECKS: ((clone: Clone) => Problem[] | Promise<Problem[]>)[] = [
  ({ commonDir }) => checkStorage(commonDir),
  checkGitLocks,
  checkLeases,
  checkRefTables,
  checkLinks,
  checkObjectFiles,
  checkRefFiles,
  checkHeads,
  checkWorktreeBranches,
  checkRecords,
  checkNotes,
  checkWorktrees,
  checkMissingObjects,
  checkIndexes,
  checkUnrecorded,
  checkOwnCheckout,
  checkStrayFolders,
];

export async function diagnose(context: Context, options: DoctorOptions): Promise<Diagnosis> {
  const findings: Finding[] = [];
  const warnings: string[] = [];
  const examine = async (name: string, check: () => Problem[] | Promise<Problem[]>): Promise<void> => {
    for (const problem of await findProblems(name, check))
      findings.push(await repairIfAsked(problem, options, warnings));
  };

  let gitVersion: string | null = null;
  await examine('git', async () => {
    gitVersion = await requireGit({ cwd: '/', env: scrubEnvironment(process.env), logger: context.logger });
    return [];
  });
  await examine('home', () => checkStorage(context.home));
  const { clones, source } = gitVersion ? await chooseClones(context, options) : { clones: [], source: undefined };
  await examine('settings', async () => {
    await loadConfig(context, source ? await findTrustedCheckout(source) : null);
    return [];
  });
  for (const clone of clones) findings.push(...(await examineClone(clone, options, warnings)));
  await examine('home', () => checkKnownClones(context, options.all || !source?.top ? undefined : clones));
  await examine('home', () => [...checkTrash(context.home), ...checkRemains(context.home, options)]);
  const repos = clones.map(({ root }) => root);
  return { healthy: findings.every(({ fixed }) => fixed), gitVersion, home: context.home, repos, findings, warnings };
}

/** A repair can uncover a problem, or need a later repair, so the checks run again after any repair. */
async function examineClone(clone: Clone, options: DoctorOptions, warnings: string[]): Promise<Finding[]> {
  const blocking = await findProblems('clone', () => checkReachable(clone));
  if (blocking.length > 0) return Promise.all(blocking.map((problem) => repairIfAsked(problem, options, warnings)));
  const first = await runChecks(clone, options, warnings);
  const fixed = first.filter((finding) => finding.fixed);
  return fixed.length === 0 ? first : [...fixed, ...(await runChecks(clone, options, warnings))];
}

async function runChecks(clone: Clone, options: DoctorOptions, warnings: string[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const check of CLONE_CHECKS) {
    // While a branch waits for a repair, what cannot be repaired there may be only an effect.
    const waiting = findings.flatMap(({ branch, fixable, fixed }) => (fixable && !fixed && branch) || []);
    for (const problem of await findProblems('clone', () => check(clone))) {
      if (problem.repair || !waiting.includes(problem.branch ?? ''))
        findings.push(await repairIfAsked(problem, options, warnings));
    }
  }
  return findings;
}

/** Outside a repository there is still git and the home to examine. */
async function chooseClones(
  context: Context,
  { repo, all }: DoctorOptions,
): Promise<{ clones: Clone[]; source: Source | undefined }> {
  const known = listKnownClones(context);
  // Damage can keep git from finding the clone, above all from inside a worktree.
  const isAround = ({ root, key }: Clone): boolean =>
    [root, join(context.home, 'worktrees', key)].some((folder) => isInside(realPath(folder), realPath(repo ?? '.')));
  const source = await openSource(context, repo).catch((error: unknown) => {
    if (!hasCode(error, 'NOT_A_REPOSITORY') || (repo !== undefined && !known.some(isAround))) throw error;
    return undefined;
  });
  const others = known.filter(
    (clone) => clone.commonDir !== source?.commonDir && (all || (!source && isAround(clone))),
  );
  return { clones: source ? [source.clone, ...others] : others, source };
}

/** A check that fails has found a problem too. */
async function findProblems(name: string, check: () => Problem[] | Promise<Problem[]>): Promise<Problem[]> {
  try {
    return await check();
  } catch (error) {
    const { message, hint, path = null } = toCoppiceError(error);
    return [{ problem: name, message, hint, path }];
  }
}

async function repairIfAsked(
  { repair, ...problem }: Problem,
  { fix }: DoctorOptions,
  warnings: string[],
): Promise<Finding> {
  const finding = { ...problem, branch: problem.branch ?? null, fixable: repair !== undefined, fixed: false };
  if (!fix || !repair) return finding;
  try {
    warnings.push(...((await repair()) ?? []));
    return { ...finding, fixed: true };
  } catch (error) {
    const { message, hint } = toCoppiceError(error);
    return { ...finding, fixable: false, hint: `It could not be repaired: ${message} ${hint}` };
  }
}
