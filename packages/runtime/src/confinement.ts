import { constants } from 'node:os';
import type { ExecOptions } from './exec-options.ts';

export interface Command extends ExecOptions {
  file: string;
  args: readonly string[];
  cwd: string;
  env: Record<string, string | undefined>;
  /** A file that takes stdout and stderr, in place of what `stdio` says. */
  logFile?: number;
  /** Passed on in the result, or in the error of a command that fails. */
  warnings?: string[];
}

/** What is really started for a command. */
export interface Launch extends Pick<Command, 'file' | 'args' | 'env'> {
  /** It is a shell whose child is the command. It passes no signal on, and ends as the command did, except for SIGINT and SIGPIPE. */
  waitsForCommand?: boolean;
}

/** A sandbox that outlives this process lasts until it is stopped, or its owner has gone. */
export interface Lasting {
  ownerPid: number | undefined;
}

/** Puts a runner's commands into a sandbox. */
export interface Confinement {
  /** Starts the sandbox ahead of the first command. */
  open(lasting: Lasting | undefined): Promise<void>;
  prepare(command: Command): Promise<Launch>;
  afterCommand(): Promise<void>;
  /** This process no longer keeps the sandbox alive, and starts no more commands in it. */
  close(): void;
}

/** A waiting shell cannot tell SIGINT from `exit 130`, by which programs mean the same. */
export function signalOfStatus(status: number | null): NodeJS.Signals | null {
  return status === 128 + constants.signals.SIGINT ? 'SIGINT' : null;
}
