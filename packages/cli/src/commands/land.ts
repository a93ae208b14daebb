import { count, invalidArgument } from '@coppice/core';
import type { Landing, LandOptions, Progress } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { note, shortPath } from '../terminal/print.ts';

type LandFlags = Omit<LandOptions, 'push'> & { push?: boolean; remote?: string };

export const land: CommandSpec<LandFlags> = {
  name: 'land',
  summary: "put runs' commits on their target branch, checked",
  description:
    "Takes each branch in turn: puts the run's own commits on the target, runs the check on exactly that tree, moves the " +
    'target and removes the branch. Your checkout follows, and your uncommitted work stays uncommitted. A branch that ' +
    'cannot land is skipped, and the status is then 1.',
  define: (command) =>
    command
      .argument('<branch...>', 'delivered branches, or ones whose worktree is not in use')
      .option('--onto <branch>', 'the branch to land on (default: the one that each run started from)')
      .option('--check <command>', 'must pass on the tree that would land (default: the setting land.check)')
      .option('--no-check', 'run no check')
      .option('--check-timeout <duration>', 'fail a check that takes longer (default: the setting land.checkTimeout)')
      .option('--batch', 'check the branches together, and halve a group that fails')
      .option('--squash', 'make one commit of each branch')
      .option('-m, --message <text>', 'the message of that commit, or of the one that Coppice made for the run')
      .option('--push', 'push the target, never by force')
      .option('--remote <name>', 'where to push (default: the remote that you push to)')
      .option('--push-timeout <seconds>', 'give up on a push that is silent this long (default: 120)')
      .option('--allow-undo', 'land a branch even if it undoes commits that its run did not make')
      .option('--dry-run', 'change nothing and run no check, and say what would land'),
  examples: [
    'coppice land fix/issue-123',
    'coppice land fix/a fix/b fix/c --check "npm test" --batch',
    'coppice land fix/issue-123 --squash --message "Fix the login" --push',
  ],
  async handle(invocation, flags, branches) {
    const { onto, check, checkTimeout, batch, squash, message, push, remote, pushTimeout, allowUndo, dryRun } = flags;
    if (remote !== undefined && !push) throw invalidArgument('--remote is for a push.', 'Add --push, or leave it out.');
    const onProgress = (progress: Progress): void =>
      progress.step === 'check' ? note(progress.message) : invocation.onProgress(progress);
    const options = { onto, check, batch, squash, message, push: remote ?? push, pushTimeout, allowUndo, dryRun };
    const call = { repo: invocation.repo, onProgress, signal: cancelOnInterrupt() };
    const landing = await invocation.provider.land(branches, { ...options, checkTimeout, ...call });
    const status = landing.skipped.length > 0 ? 1 : 0;
    return { document: landing, warnings: landing.warnings, print: () => printLanding(landing), status };
  },
};

function printLanding({ landed, skipped, checks, pushedTo, dryRun }: Landing): void {
  for (const { branch, onto, commit, commits } of landed) {
    const gained = commits > 0 ? count(commits, 'commit') : 'it has that work already';
    const verb = { text: dryRun ? 'would land' : 'landed', style: 'green' } as const;
    note([verb, ` ${branch} on ${onto}: ${gained}${dryRun || commits === 0 ? '' : `, up to ${commit.slice(0, 10)}`}`]);
  }
  if (pushedTo) note(`pushed to ${pushedTo}`);
  for (const { branch, reason, message, hint, log, output } of skipped) {
    const lastLines = output.slice(-10).map((line) => ({ text: `| ${line}`, style: 'dim' }) as const);
    note(
      [{ text: dryRun ? 'would skip' : 'skipped', style: 'yellow' }, ` ${branch} (${reason})`],
      [message, ...lastLines.map((line) => [line]), ...(log ? [`Its output is in ${shortPath(log)}`] : []), hint],
    );
  }
  if (dryRun) note('this was a dry run: nothing was changed, and no check was run');
  else if (landed.length + skipped.length > 1) {
    note(`${landed.length} landed, ${skipped.length} skipped, ${checks > 0 ? count(checks, 'check') : 'no check'} run`);
  }
}
