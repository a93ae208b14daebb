import { hasCode, toCoppiceError } from '@coppice/core';
import { requireGit, scrubEnvironment } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';
import { listKnownClones } from '../clone/known-clones.ts';
import { openSource, type Source } from '../clone/source.ts';
import { loadConfig } from '../config/load.ts';
import type { Context } from '../context.ts';
import { findTrustedCheckout } from '../remote/trust.ts';
import type { Diagnosis, DoctorOptions, Finding } from '../types/prune.ts';
import { checkGitLocks, checkKnownClones, checkStorage } from './places.ts';
import type { Problem } from './problem.ts';
import { checkLeases, checkRecords } from './records.ts';
import { checkRegistrations } from './registrations.ts';
import { checkStrayFolders, checkWorktrees } from './worktrees.ts';

/** In this order, because one repair clears the way for the next. */
const CLONE_CHECKS: ((clone: Clone) => Problem[] | Promise<Problem[]>)[] = [
  ({ commonDir }) => checkStorage(commonDir),
  checkGitLocks,
  checkLeases,
  checkRecords,
  checkWorktrees,
  checkRegistrations,
  checkStrayFolders,
];

export async function diagnose(context: Context, options: DoctorOptions): Promise<Diagnosis> {
  const findings: Finding[] = [];
  const warnings: string[] = [];
  const examine = async (name: string, check: () => Problem[] | Promise<Problem[]>): Promise<void> => {
    for (const problem of await findProblems(name, check)) findings.push(await treat(problem, options, warnings));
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
  for (const clone of clones) {
    for (const check of CLONE_CHECKS) await examine('clone', () => check(clone));
  }
  await examine('home', () => checkKnownClones(context, options.all || !source?.top ? undefined : clones));
  const repos = clones.map(({ root }) => root);
  return { healthy: findings.every(({ fixed }) => fixed), gitVersion, home: context.home, repos, findings, warnings };
}

/** Outside a repository there is still git and the home to examine. */
async function chooseClones(
  context: Context,
  { repo, all }: DoctorOptions,
): Promise<{ clones: Clone[]; source: Source | undefined }> {
  const source = await openSource(context, repo).catch((error: unknown) => {
    if (repo !== undefined || !hasCode(error, 'NOT_A_REPOSITORY')) throw error;
    return undefined;
  });
  const others = all ? listKnownClones(context).filter(({ commonDir }) => commonDir !== source?.commonDir) : [];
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

async function treat({ repair, ...problem }: Problem, { fix }: DoctorOptions, warnings: string[]): Promise<Finding> {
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
