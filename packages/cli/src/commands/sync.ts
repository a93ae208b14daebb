import { CoppiceError, invalidArgument, shellWord } from '@coppice/core';
import type { SyncConflict, Synced } from '@coppice/provider';
import { cancelOnInterrupt, DELIVERY_GRACE_MS, leaveInterruptsToCommand } from '../invocation/interrupts.ts';
import type { CommandSpec, Invocation } from '../invocation/invocation.ts';
import { note, shortPath } from '../terminal/print.ts';
import { findShell } from '../terminal/shell.ts';

interface SyncFlags {
  onto?: string;
  replay?: boolean;
  resolve?: boolean;
}

const INTERRUPTED = 130;

export const sync: CommandSpec<SyncFlags> = {
  name: 'sync',
  summary: "move a run's commits onto today's target",
  description:
    "Moves only the run's own commits onto its target, with your uncommitted work of today as the baseline. On a conflict it changes nothing and names the files, unless --resolve is given.",
  define: (command) =>
    command
      .usage('[options] <branch> [--resolve [-- <command...>]]')
      .argument('<branch>', 'a delivered branch, or one whose worktree no run holds')
      .argument('[command...]', 'the program that settles conflicts, taken as it is (default: your shell)')
      .option('--onto <ref>', 'move them here; a branch becomes the target')
      .option('--replay', "bring your uncommitted work along, also on a pull request's branch or your own")
      .option('--no-replay', 'leave your uncommitted work out')
      .option('--resolve', 'open each conflict in the worktree, and carry on once no marker is left'),
  examples: [
    'coppice sync fix/issue-123',
    'coppice sync fix/issue-123 --onto origin/main --no-replay',
    'coppice sync fix/issue-123 --resolve -- my-agent "Settle the conflicts"',
  ],
  async handle(invocation, { onto, replay, resolve }, [branch = '', ...words]) {
    const { provider, repo, onProgress } = invocation;
    if (words.length > 0 && !resolve)
      throw invalidArgument(
        'sync takes one branch, and a command only with --resolve.',
        `Write \`coppice sync ${shellWord(branch)} --resolve -- <command>\`.`,
      );
    const shell =
      resolve && words.length === 0 ? findShell(`coppice sync ${shellWord(branch)} --resolve -- my-agent`) : undefined;
    const cancelling = new AbortController();
    const listen = (graceMs?: number): void =>
      cancelOnInterrupt(graceMs).addEventListener('abort', () => cancelling.abort());
    const settle = (conflict: SyncConflict): Promise<void> =>
      runResolver(invocation, conflict, shell ? [shell] : words, shell !== undefined).finally(() =>
        listen(DELIVERY_GRACE_MS),
      );
    listen();
    const options = {
      repo,
      onto,
      replay,
      onProgress,
      signal: cancelling.signal,
      resolve: resolve ? settle : undefined,
    };
    const synced = await provider.sync(branch, options);
    return { document: synced, warnings: synced.warnings, print: () => printSynced(synced) };
  },
};

/** A shell ends with the status of whatever was typed last, so there only the files count. */
async function runResolver(
  { json }: Invocation,
  conflict: SyncConflict,
  [file = '', ...args]: string[],
  isShell: boolean,
): Promise<void> {
  note(conflict.message, [
    `The conflict is open in ${shortPath(conflict.path)}`,
    ...(isShell ? ['`git status` shows it. Edit the files, commit nothing, and `exit` to carry on.'] : []),
  ]);
  const options = { stdoutToStderr: json, reject: false, onStart: leaveInterruptsToCommand };
  const { exitCode, signal } = await conflict.exec(file, args, { ...options, stdio: 'foreground' });
  if (!signal && (exitCode === 0 || isShell)) return;
  const message = `The command ${signal ? `was ended by ${signal}` : `exited with status ${exitCode}`}.`;
  // A program that catches Ctrl-C ends with this status too.
  const code = exitCode === INTERRUPTED ? 'CANCELLED' : 'COMMAND_FAILED';
  throw new CoppiceError(code, message, { hint: 'Try again.', exitCode });
}

function printSynced({ branch, onto, baseline, baseCommit, commit, savedRef, path }: Synced): void {
  const name = shellWord(branch);
  const take = baseCommit === commit ? [] : [`Land it:   coppice land ${name}`];
  const next = path ? [`Go on:     coppice run --branch ${name} -- <command>`] : take;
  if (!savedRef) note(`${branch} is up to date with ${onto}`, next);
  else
    note(`moved ${branch} onto ${onto}${baseline ? ', with your uncommitted work as its baseline' : ''}`, [
      `As it was: ${savedRef}`,
      ...next,
    ]);
}
