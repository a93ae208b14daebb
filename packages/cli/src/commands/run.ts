import type { ExecOptions, ExecResult, FinalizeOptions, Worktree } from '@coppice/provider';
import { describeCommand } from '@coppice/runtime';
import { cancelDeliveryOnInterrupt, leaveInterruptsToCommand } from '../invocation/interrupts.ts';
import type { CommandSpec, Invocation, Report } from '../invocation/invocation.ts';
import { addDeliveryOptions, type DeliveryFlags, toFinalizeOptions } from '../options/delivery.ts';
import { addStartOptions, type StartFlags, toCreateOptions } from '../options/start.ts';
import { reportOutcome } from '../output/outcome-report.ts';
import { printReleased, printStart } from '../output/summaries.ts';
import { note } from '../terminal/print.ts';
import { clearProgress } from '../terminal/progress.ts';
import { shellEngine } from './shell.ts';

export interface RunFlags extends StartFlags, DeliveryFlags {
  keep?: boolean;
}

/** Starts a program from its words, in the worktree unless `where` names another folder. */
type Start = (words: string[], where?: Pick<ExecOptions, 'cwd' | 'env'>) => Promise<ExecResult>;

/** What a command that is built on `run` knows of the program that it starts. */
export interface Engine {
  /** As others are told of the holder. */
  command: string;
  /** Starts the program through `start`, and says whether the worktree is still needed. */
  drive(worktree: Worktree, start: Start): Promise<ExecResult & { keep?: boolean }>;
}

export const run: CommandSpec<RunFlags> = {
  define: (program) =>
    addDeliveryOptions(addStartOptions(program.command('run')))
      .summary('run a command in its own worktree and deliver its work')
      .description('Creates a worktree, runs the command there, commits what it left and hands back the branch.')
      .usage('[options] [-- <command...>]')
      .argument('[command...]', 'the program and its arguments, taken as they are (default: your shell)')
      .option('--keep', 'keep the worktree for a later run, and commit nothing')
      .passThroughOptions(),
  examples: [
    'coppice run --branch fix/issue-123 -- my-agent "Fix issue 123"',
    'coppice run --from origin/main -- sh -c "npm ci && npm test"',
    'coppice run --branch fix/issue-123 --wait 600 --keep',
  ],
  async handle(invocation, flags, words) {
    if (words.length === 0) return runEngine(invocation, flags, shellEngine(flags));
    return runEngine(invocation, flags, { command: describeCommand(words), drive: (_, start) => start(words) });
  },
};

export async function runEngine(invocation: Invocation, flags: RunFlags, engine: Engine): Promise<Report> {
  await invocation.provider.checkFinalize({ ...toFinalizeOptions(flags), repo: invocation.repo, branch: flags.branch });
  const options = { ...toCreateOptions(invocation, flags), command: engine.command, tagPane: true };
  const worktree = await invocation.provider.create(options);
  printStart(worktree, flags);
  const ended = await engine.drive(worktree, (words, where) =>
    runCommand(invocation, worktree, words, { ...where, signal: options.signal }),
  );
  const { exitCode } = ended;
  const report =
    flags.keep || ended.keep
      ? await keep(worktree, ended.keep)
      : await deliver(invocation, worktree, { ...toFinalizeOptions(flags), exitCode });
  const { runId, path, adopted } = worktree;
  const warnings = [...worktree.warnings, ...report.warnings];
  return {
    document: { ...report.document, warnings, runId, path, adopted, exitCode },
    print: report.print,
    status: exitCode,
  };
}

async function runCommand(
  { json }: Invocation,
  worktree: Worktree,
  [file = '', ...args]: string[],
  given: Pick<ExecOptions, 'cwd' | 'env' | 'signal'>,
): Promise<ExecResult> {
  clearProgress();
  try {
    const options = {
      stdio: 'foreground',
      stdoutToStderr: json,
      reject: false,
      ...given,
      onStart: leaveInterruptsToCommand,
    } as const;
    const result = await worktree.exec(file, args, options);
    if (result.exitCode !== 0)
      note(`the command ${result.signal ? `was ended by ${result.signal}` : `exited with status ${result.exitCode}`}`);
    return result;
  } catch (error) {
    // The command never started: a new worktree holds nothing, and an adopted one stays as it was.
    await (worktree.adopted ? worktree.release() : worktree.discard()).catch(() => {});
    throw error;
  }
}

async function deliver(
  invocation: Invocation,
  worktree: Worktree,
  options: FinalizeOptions,
): Promise<Report & { warnings: string[] }> {
  const outcome = await worktree.finalize({
    ...options,
    onProgress: invocation.onProgress,
    signal: cancelDeliveryOnInterrupt(),
  });
  return { ...reportOutcome(invocation, outcome), warnings: outcome.warnings };
}

async function keep(worktree: Worktree, isAwaited: boolean | undefined): Promise<Report & { warnings: string[] }> {
  const released = await worktree.release();
  const { warnings } = released;
  const { baseCommit, baseline } = worktree;
  const document = {
    ...released,
    baseCommit,
    baseline,
    autoCommitted: false,
    files: [],
    pushedTo: null,
    trash: null,
  };
  return { document, warnings, print: () => printReleased(released, isAwaited) };
}
