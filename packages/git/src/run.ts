import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CoppiceError, decodeBytes, encodeBytes, hasCode, isPresent, type Logger, throwIfAborted } from '@coppice/core';
import { CALLER_VARIABLE, COMMAND_SETTINGS, type Environment, OWN_SETTINGS, OWN_VARIABLES } from './environment.ts';
import { explainFullDisk } from './full-disk.ts';
import { endGit, trackGit } from './signals.ts';

/** Where and how git runs. Derive one from another by spreading: `{ ...git, cwd }`. */
export interface Git {
  cwd: string;
  /** The result of `scrubEnvironment`. */
  env: Environment;
  logger: Logger;
  /** Names the repository directly, where `cwd` cannot be relied on to lead to it. */
  gitDir?: string | undefined;
  /** `cwd` is the top of a checkout. Git is told so, and neither searches upwards nor follows `core.worktree`. */
  isTop?: boolean | undefined;
  indexFile?: string | undefined;
  /** `key=value` pairs on top of Coppice's own. */
  settings?: readonly string[] | undefined;
  signal?: AbortSignal | undefined;
  /** A daemon must not pass for a git that a crashed Coppice left running, since a recovery waits for those. */
  mayStartDaemon?: boolean | undefined;
}

export interface RunOptions {
  input?: string | Buffer;
  env?: Environment;
  /** Exit statuses other than 0 that are answers, not failures. */
  allow?: readonly number[] | 'any';
  /** Returns the result of a git that was killed, too. One whose connection drops may die of SIGPIPE. */
  allowSignal?: boolean;
  /** Leaves out Coppice's own settings and variables: for reading the user's config and running their hooks. */
  asUser?: boolean;
  /** Keeps git in the caller's session, so that a program which it starts can prompt on the terminal. */
  terminal?: boolean;
  /** A file descriptor that takes stdout and stderr. */
  output?: number;
  /** Receives the PID, which is also the id of git's process group. */
  onSpawn?: ((pid: number) => void) | undefined;
  /** Called whenever git prints. */
  onOutput?: () => void;
  /** Git runs a hook of the user's, whose background jobs may hold stdout open too. */
  runsHooks?: boolean;
}

export interface GitResult {
  exitCode: number;
  signal: string | null;
  stdout: Buffer;
  stderr: string;
}

/** A daemon that git started, such as an ssh master, can hold stderr open long after git has gone. */
const PIPE_GRACE_MS = 200;

export async function runGit(git: Git, args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
  throwIfAborted(git.signal);
  const started = performance.now();
  const child = startGit(git, args, options);
  trackGit(child);
  const stop = (): void => endGit(child);
  git.signal?.addEventListener('abort', stop);
  try {
    const result = await finish(child, options).catch((error: unknown) => {
      throw hasCode(error, 'ENOENT') && isPresent(git.cwd) ? gitNotFound(error) : error;
    });
    const { exitCode } = result;
    git.logger.debug({ args, cwd: git.cwd, exitCode, ms: Math.round(performance.now() - started) }, 'git');
    throwIfAborted(git.signal);
    // Even with `allow`, a git that was killed has failed.
    if (result.signal && !options.allowSignal) throw gitFailed(args, result);
    if (exitCode === 0 || options.allow === 'any' || options.allow?.includes(exitCode)) return result;
    throw explainFullDisk(git, args, gitFailed(args, result));
  } finally {
    git.signal?.removeEventListener('abort', stop);
  }
}

/** The output, less its last newline. */
export async function readGit(git: Git, args: readonly string[], options?: RunOptions): Promise<string> {
  return decodeBytes((await runGit(git, args, options)).stdout).replace(/\n$/, '');
}

export async function readLines(git: Git, args: readonly string[], options?: RunOptions): Promise<string[]> {
  const text = await readGit(git, args, options);
  return text === '' ? [] : text.split('\n');
}

/** The fields of a command that was given `-z`. */
export async function readFields(git: Git, args: readonly string[], options?: RunOptions): Promise<string[]> {
  const { stdout } = await runGit(git, args, options);
  return decodeBytes(stdout).split('\0').slice(0, -1);
}

/** Input for a command that was given `-z --stdin`. */
export function toFields(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

export function gitFailed(args: readonly string[], { exitCode, signal, stderr }: GitResult): CoppiceError {
  const lines = stderr.trim().split(/\s*\n\s*/);
  const said = lines.slice(-6).join(' ');
  return new CoppiceError('GIT_FAILED', `git ${args[0]} failed: ${said || `exit status ${exitCode}`}`, {
    hint: 'Mend what git reports, then try again. --verbose shows each git command.',
    exitCode,
    stderr,
    cause: signal ? { signal } : undefined,
  });
}

export function wasKilled(error: unknown): boolean {
  return error instanceof CoppiceError && 'signal' in Object(error.cause);
}

// This is Node's own spawn: a create starts about ten gits in a row, and a wrapper's few milliseconds each add up.
function startGit(git: Git, args: readonly string[], options: RunOptions): ChildProcess {
  const { asUser, env, input, output, terminal } = options;
  const settings = asUser ? [] : chooseSettings(git, args[0] ?? '');
  return spawn('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: git.cwd,
    env: {
      ...git.env,
      ...(asUser ? { GIT_TERMINAL_PROMPT: '0' } : OWN_VARIABLES),
      ...(git.mayStartDaemon && { [CALLER_VARIABLE]: '' }),
      // Not for the user's hooks, which may go on to work in other repositories.
      ...(git.isTop && !asUser && { GIT_DIR: join(git.cwd, '.git'), GIT_WORK_TREE: git.cwd }),
      ...(git.gitDir && { GIT_DIR: git.gitDir }),
      ...(git.indexFile && { GIT_INDEX_FILE: git.indexFile }),
      ...env,
    },
    stdio: [input === undefined ? 'ignore' : 'pipe', output ?? 'pipe', output ?? 'pipe'],
    // Detached from the terminal, git cannot prompt, and Ctrl-C cannot cut a delivery short.
    detached: !terminal && process.platform !== 'win32',
    windowsHide: true,
  });
}

function chooseSettings({ cwd, settings = [] }: Git, command: string): string[] {
  // A clone that was copied from a disk that ignores case still has that setting, and git would not see `A` beside `a`.
  const isCaseSensitive = existsSync(`${cwd}/.git`) && !existsSync(`${cwd}/.GIT`);
  const probed = isCaseSensitive ? ['core.ignoreCase=false'] : [];
  return [...OWN_SETTINGS, ...probed, ...(COMMAND_SETTINGS[command] ?? []), ...settings];
}

function finish(child: ChildProcess, { input, onSpawn, onOutput, runsHooks }: RunOptions): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let grace: NodeJS.Timeout | undefined;
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
    if (onOutput) for (const stream of [child.stdout, child.stderr]) stream?.on('data', onOutput);
    child.on('error', reject);
    child.on('exit', () => {
      const stopReading = (): void => {
        child.stderr?.destroy();
        if (runsHooks) child.stdout?.destroy();
      };
      grace = setTimeout(() => setImmediate(stopReading), PIPE_GRACE_MS);
    });
    child.on('close', (code, signal) => {
      clearTimeout(grace);
      if (signal) stderr.push(Buffer.from(`\nkilled by ${signal}`));
      resolve({
        exitCode: code ?? 128,
        signal,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      });
    });
    // If git stops reading, its exit status says why.
    child.stdin?.on('error', () => {}).end(typeof input === 'string' ? encodeBytes(input) : input);
    try {
      if (child.pid !== undefined) onSpawn?.(child.pid);
    } catch (error) {
      endGit(child);
      reject(error);
    }
  });
}

function gitNotFound(cause: unknown): CoppiceError {
  return new CoppiceError('GIT_NOT_FOUND', 'git was not found on PATH.', { hint: 'Install git 2.39 or newer.', cause });
}

/** Input for a command that was given `--stdin` without `-z`. */
export function toLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

export function withSettings(git: Git, ...settings: string[]): Git {
  return { ...git, settings: [...(git.settings ?? []), ...settings] };
}
