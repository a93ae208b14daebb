import { join } from 'node:path';
import { hasCode, isInside, mapLimited, realPath, toCoppiceError } from '@coppice/core';
import { requireGit, scrubEnvironment } from '@coppice/git';
import {
  type Clone,
  type Config,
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
import { checkGitLocks, checkOwnCheckout, checkReachable } from './clone.ts';
import { checkKnownClones, checkRemains, checkStorage } from './home.ts';
import { checkLinks } from './links.ts';
import { checkMissingObjects, checkObjectFiles } from './objects.ts';
import { checkPrivateGits } from './private-git.ts';
import type { Problem } from './problem.ts';
import { checkLeases, checkNotes, checkRecords, checkTrash } from './records.ts';
import { checkRefFiles, checkRefTables, checkWorktreeBranches } from './refs.ts';
import { checkSandboxSetting, findSandboxObstacle, refuseInsideSandbox } from './sandbox.ts';
import { checkSharedState } from './shared.ts';
import { checkStrayFolders, checkUnrecorded, checkWorktrees } from './worktrees.ts';

type Check = () => Problem[] | Promise<Problem[]>;
/** Runs a check and, with `fix`, its repairs. `name` is the problem if the check itself fails. */
type Examine = (name: string, check: Check) => Promise<Finding[]>;

/** In this order, because a later repair may need an earlier one. */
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
  checkPrivateGits,
  checkMissingObjects,
  checkIndexes,
  checkUnrecorded,
  checkOwnCheckout,
  checkSharedState,
  checkStrayFolders,
];

export async function diagnose(context: Context, options: DoctorOptions): Promise<Diagnosis> {
  refuseInsideSandbox(context.home);
  const warnings: string[] = [];
  const examine: Examine = async (name, check) => {
    try {
      return await mapLimited(await check(), 1, (problem) => repairIfAsked(problem, Boolean(options.fix), warnings));
    } catch (error) {
      // A check that fails has found a problem too.
      const { message, hint, path = null } = toCoppiceError(error);
      return [{ problem: name, message, hint, path, branch: null, fixable: false, fixed: false }];
    }
  };

  let gitVersion: string | null = null;
  const findings = await examine('git', async () => {
    gitVersion = await requireGit({ cwd: '/', env: scrubEnvironment(process.env), logger: context.logger });
    return [];
  });
  findings.push(...(await examine('home', () => checkStorage(context.home))));
  const { clones, source } = gitVersion ? await findClones(context, options) : { clones: [], source: undefined };
  let config: Config | undefined;
  const readSettings = async (): Promise<Problem[]> => {
    config = await loadConfig(context, source ? await findTrustedCheckout(source) : null);
    return [];
  };
  findings.push(...(await examine('settings', readSettings)));
  const sandboxObstacle = findSandboxObstacle(config);
  findings.push(...(await examine('settings', () => checkSandboxSetting(config, sandboxObstacle))));
  for (const clone of clones) findings.push(...(await examineClone(clone, examine)));
  findings.push(
    ...(await examine('home', () => checkKnownClones(context, options.all || !source?.top ? undefined : clones))),
    ...(await examine('home', () => [...checkTrash(context.home), ...checkRemains(context.home, options)])),
  );
  const repos = clones.map(({ root }) => root);
  return {
    healthy: findings.every(({ fixed }) => fixed),
    gitVersion,
    home: context.home,
    repos,
    sandboxObstacle,
    findings,
    warnings,
  };
}

/** A repair can uncover a problem, or need a later repair, so the checks run again after any repair. */
async function examineClone(clone: Clone, examine: Examine): Promise<Finding[]> {
  const blocking = await examine('clone', () => checkReachable(clone));
  if (blocking.length > 0) return blocking;
  const first = await runChecks(clone, examine);
  const fixed = first.filter((finding) => finding.fixed);
  return fixed.length === 0 ? first : [...fixed, ...(await runChecks(clone, examine))];
}

async function runChecks(clone: Clone, examine: Examine): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const check of CLONE_CHECKS) {
    // While a branch waits for a repair, its other problems may only follow from that one.
    const waiting = findings.flatMap(({ branch, fixable, fixed }) => (fixable && !fixed && branch) || []);
    const isWorthTelling = ({ repair, branch }: Problem): boolean => !!repair || !waiting.includes(branch ?? '');
    findings.push(...(await examine('clone', async () => (await check(clone)).filter(isWorthTelling))));
  }
  return findings;
}

/** Outside a repository there is still git and the home to examine. */
async function findClones(
  context: Context,
  { repo, all }: DoctorOptions,
): Promise<{ clones: Clone[]; source?: Source }> {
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

async function repairIfAsked({ repair, ...problem }: Problem, fix: boolean, warnings: string[]): Promise<Finding> {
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
