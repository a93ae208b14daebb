import { invalidArgument, parseDuration } from '@coppice/core';
import { committerFor, withScratchObjects } from '@coppice/git';
import {
  type Context,
  findOwnRecord,
  findTrustedCheckout,
  type LandOptions,
  loadConfig,
  openSourceWithConfig,
  type ScriptCommand,
  settingsSchema,
} from '@coppice/store';
import { CHECK_CLIENT } from './check.ts';
import type { LandJob } from './job.ts';

/** Checks a call, and reads all that it needs before its turn. */
export async function prepareJob(
  context: Context,
  names: readonly string[],
  options: LandOptions,
): Promise<Omit<LandJob, 'scratch'>> {
  checkValues(names, options);
  const [source, gitConfig] = await openSourceWithConfig(context, options.repo);
  const { clone } = source;
  const own = findOwnRecord(source);
  if (own?.client === CHECK_CLIENT) {
    throw invalidArgument(
      'A check cannot land: it would wait for the landing that runs it.',
      'Take `coppice land` out of the check.',
    );
  }
  const config = await loadConfig(context, await findTrustedCheckout(source));
  const warnings: string[] = [];
  return {
    clone,
    source,
    options,
    gitConfig,
    config,
    // The checkout's own git directory decides conditional includes, and so who signs.
    git: { ...clone.git, gitDir: own ? clone.commonDir : source.gitDir, signal: options.signal },
    committer: committerFor(source.git, gitConfig),
    check: chooseCheck(options.check ?? config.land.check),
    checkTimeout: options.checkTimeout ?? config.land.checkTimeout,
    // A run's worktree may be removed by this very landing.
    checkSource: own || !source.top ? clone.root : source.top,
    record: { branches: [] },
    warnings,
    result: { landed: [], skipped: [], checks: 0, pushedTo: null, dryRun: Boolean(options.dryRun), warnings },
  };
}

/** A dry run leaves no object behind. */
export function withScratch(job: Omit<LandJob, 'scratch'>, scratch: string): LandJob {
  const git = job.options.dryRun ? withScratchObjects(job.git, job.clone.commonDir, scratch) : job.git;
  return { ...job, git, scratch };
}

function chooseCheck(check: NonNullable<LandOptions['check']>): ScriptCommand[] {
  return typeof check === 'string' ? [check] : check || [];
}

function checkValues(names: readonly string[], options: LandOptions): void {
  const { onto, check, checkTimeout, message, push, pushTimeout } = options;
  const isText = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '' && !value.includes('\0');
  if (!Array.isArray(names) || names.length === 0 || !names.every(isText)) {
    throw invalidArgument('Name the branches to land.', '`coppice status` shows the runs of this clone.');
  }
  if (onto !== undefined && !isText(onto))
    throw invalidArgument('--onto must name a branch.', 'Name one, or leave it out.');
  if (message !== undefined && !isText(message)) {
    throw invalidArgument('A commit message must be text that is not empty.', 'Give one, or leave the option out.');
  }
  const isCommand = Array.isArray(check) ? settingsSchema.safeParse({ land: { check } }).success : isText(check);
  if (check !== undefined && check !== false && !isCommand) {
    throw invalidArgument(
      'A check must be a command, or a list of commands.',
      'Give one, or use --no-check to run none.',
    );
  }
  parseDuration(checkTimeout ?? 0, 'checkTimeout');
  if (push === '') throw invalidArgument("A remote's name cannot be empty.", 'Name one, or leave it out.');
  if (pushTimeout === undefined) return;
  if (!push) throw invalidArgument('--push-timeout is for a push.', 'Add --push, or leave it out.');
  parseDuration(pushTimeout, 'pushTimeout');
}
