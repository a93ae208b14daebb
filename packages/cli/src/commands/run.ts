import { CoppiceError, invalidArgument, messageOf, parseDuration } from '@coppice/core';
import type { ExecOptions, ExecResult, Worktree } from '@coppice/provider';
import { describeCommand } from '@coppice/runtime';
import type { Command } from 'commander';
import { isBackgroundProcess } from '../invocation/background.ts';
import { cancelOnInterrupt, DELIVERY_GRACE_MS, leaveInterruptsToCommand } from '../invocation/interrupts.ts';
import type { CommandSpec, Invocation, Report } from '../invocation/invocation.ts';
import { addDeliveryOptions, type DeliveryFlags, toFinalizeOptions } from '../options/delivery.ts';
import { addStartOptions, type StartFlags, toCreateOptions } from '../options/start.ts';
import { printOutcome, printReleased, printStart } from '../output/summaries.ts';
import { note } from '../terminal/print.ts';
import { clearProgress } from '../terminal/progress.ts';
import { findShell } from '../terminal/shell.ts';
import { type Exec, type RunEnding, recordRun, startInBackground } from './run-in-background.ts';

export interface RunFlags extends StartFlags, DeliveryFlags {
  keep?: boolean;
  timeout?: string;
  background?: boolean;
}

/** Starts a program from its words, in the worktree unless `where` names another folder. */
type Start = (words: string[], where?: Pick<ExecOptions, 'cwd' | 'env'>) => Promise<ExecResult>;

/** The program that `run`, or a command built on it, starts in the worktree. */
export interface Program {
  /** Shown to others as the holder's command. */
  command: string;
  /** Starts the program through `start`, and says whether the worktree is still needed. */
  drive(worktree: Worktree, start: Start): Promise<ExecResult & { keep?: boolean }>;
}

export const run: CommandSpec<RunFlags> = {
  name: 'run',
  summary: 'run a command in its own worktree and deliver its work',
  description: 'Creates a worktree, runs the command there, commits what it left and hands back the branch.',
  define: addRunOptions,
  examples: [
    'coppice run --branch fix/issue-123 -- my-agent "Fix issue 123"',
    'coppice run --background --branch fix/issue-123 -- my-agent "Fix issue 123"',
    'coppice run --from origin/main -- sh -c "npm ci && npm test"',
    'coppice run --branch fix/issue-123 --wait 600 --keep',
  ],
  async handle(invocation, flags, words) {
    if (words.length === 0) return runProgram(invocation, flags, shellProgram(flags));
    return runProgram(invocation, flags, { command: describeCommand(words), drive: (_, start) => start(words) });
  },
};

export function addRunOptions(command: Command): Command {
  return addDeliveryOptions(addStartOptions(command))
    .usage('[options] [-- <command...>]')
    .argument('[command...]', 'the program and its arguments, taken as they are (default: your shell)')
    .option('--keep', 'keep the worktree for a later run, and commit nothing')
    .option('--timeout <duration>', 'end the command after this long, deliver its work and exit with 124')
    .option('--background', 'return once the command has started; see `coppice logs`, `wait` and `stop`')
    .passThroughOptions();
}

export function runProgram(invocation: Invocation, flags: RunFlags, program: Program): Promise<Report> {
  if (!flags.background) return runToEnding(invocation, flags, program, (worktree) => worktree.exec);
  if (!isBackgroundProcess()) return startInBackground();
  return recordRun(invocation, (recorded, getExec) => runToEnding(recorded, flags, program, getExec));
}

async function runToEnding(
  invocation: Invocation,
  flags: RunFlags,
  program: Program,
  getExec: (worktree: Worktree) => Exec,
): Promise<RunEnding> {
  const { pushBaseline, timeout } = flags;
  parseDuration(timeout ?? 0, 'timeout');
  // With --sandbox or --checkpoint-push the flag is also for the run's own pushes, and so needs no --push.
  const delivery = {
    ...toFinalizeOptions(flags),
    ...((flags.sandbox || flags.checkpointPush) && !flags.push && { pushBaseline: undefined }),
  };
  await invocation.provider.checkFinalize({ ...delivery, repo: invocation.repo, branch: flags.branch });
  const tagPane = !flags.background;
  const options = { ...toCreateOptions(invocation, flags), command: program.command, tagPane, pushBaseline };
  const worktree = await invocation.provider.create(options);
  printStart(worktree, flags);
  const ended = await program.drive(worktree, (words, where) =>
    runCommand(invocation, worktree, getExec(worktree), words, { ...where, timeout, signal: options.signal }),
  );
  const { exitCode } = ended;
  const { runId, path, adopted, takenOver, installed, baseCommit, baseline, sandboxed, published } = worktree;
  const report = (result: { warnings: string[] }, print: Report['print']): Report => {
    const warnings = [...worktree.warnings, ...result.warnings];
    return {
      document: { ...result, warnings, runId, path, adopted, takenOver, installed, sandboxed, published, exitCode },
      print,
      status: exitCode,
    };
  };
  if (flags.keep || ended.keep) {
    const released = await worktree.release();
    const nothingDelivered = { baseCommit, baseline, autoCommitted: false, files: [], pushedTo: null, trash: null };
    const print = (): void => printReleased(released, ended.keep);
    return { ...report({ ...released, ...nothingDelivered }, print), outcome: null, released };
  }
  const { onProgress } = invocation;
  const signal = cancelOnInterrupt(DELIVERY_GRACE_MS);
  const outcome = await worktree.finalize({ ...delivery, exitCode, onProgress, signal });
  return { ...report(outcome, () => printOutcome(invocation, outcome)), outcome, released: null };
}

async function runCommand(
  { json, logger }: Invocation,
  worktree: Worktree,
  exec: Exec,
  [file = '', ...args]: string[],
  given: Pick<ExecOptions, 'cwd' | 'env' | 'signal' | 'timeout'>,
): Promise<ExecResult> {
  clearProgress();
  try {
    const options = { ...given, stdoutToStderr: json, reject: false, onStart: leaveInterruptsToCommand };
    const result = await exec(file, args, { ...options, stdio: 'foreground' });
    if (result.exitCode !== 0)
      note(`the command ${result.signal ? `was ended by ${result.signal}` : `exited with status ${result.exitCode}`}`);
    return result;
  } catch (error) {
    if (error instanceof CoppiceError && error.code === 'COMMAND_TIMEOUT') {
      note('the command ran longer than --timeout, and was ended');
      return { exitCode: error.exitCode ?? 1, signal: null, stdout: '', stderr: '' };
    }
    // The command never started: a new worktree holds nothing, and one that has earlier work stays as it was.
    await (worktree.adopted || worktree.takenOver ? worktree.release() : worktree.discard()).catch((failure: unknown) =>
      logger.warn({ error: messageOf(failure) }, 'could not end a run that did not start'),
    );
    throw error;
  }
}

/** What `coppice run` starts when it is given no command. */
function shellProgram({ keep, background }: RunFlags): Program {
  if (background) {
    const hint = 'Put it after --, as in `coppice run --background -- npm test`.';
    throw invalidArgument('A background run has no terminal for a shell, so it needs a command.', hint);
  }
  const shell = findShell('coppice run --branch fix/x -- npm test');
  return {
    command: shell,
    drive(_worktree, start) {
      note(`this shell is in the worktree; \`exit\` ${keep ? 'ends the run' : 'delivers your work'}`);
      return start([shell]);
    },
  };
}
