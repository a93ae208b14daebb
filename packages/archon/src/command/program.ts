import { accessSync, constants, statSync } from 'node:fs';
import { homedir, constants as system } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { CoppiceError, hasCode, printable } from '@coppice/core';
import { hasTerminal, passSignals } from '@coppice/runtime';
import { execa } from 'execa';

/** Where Archon is asked. Its database may depend on both the folder and the environment. */
export interface Place {
  archon: string;
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
}

const ANSWER_WITHIN_MS = 60_000;

/** The absolute path of `ARCHON_BIN`, or of the `archon` on PATH. */
export function findArchon(): string {
  const { ARCHON_BIN: named, PATH = '', PATHEXT = '' } = process.env;
  const name = named || 'archon';
  const folders = /[/\\]/.test(name) ? ['.'] : PATH.split(delimiter).filter(Boolean);
  const endings = ['', ...(process.platform === 'win32' ? PATHEXT.split(';') : [])];
  const found = folders.flatMap((folder) => endings.map((ending) => resolve(folder, name + ending))).find(isProgram);
  if (found) return found;
  const message = named ? `ARCHON_BIN is ${printable(named)}, which is no program.` : 'archon was not found on PATH.';
  const hint = 'Install Archon (github.com/coleam00/Archon), or set ARCHON_BIN to its path.';
  throw new CoppiceError('COMMAND_NOT_FOUND', message, { hint, exitCode: 127 });
}

export function archonHome(env: Place['env']): string {
  return (env.ARCHON_HOME || '~/.archon').replace(/^~/, () => homedir());
}

/** Runs Archon with no terminal, and returns what it printed; undefined if it failed. */
export async function askArchon({ archon, cwd, env }: Place, args: readonly string[]): Promise<string | undefined> {
  // Detached, since a Ctrl-C that was meant for the workflow may come late.
  const options = { cwd, env, extendEnv: false, stdin: 'ignore', detached: true, reject: false } as const;
  const { failed, stdout } = await execa(archon, args, { ...options, timeout: ANSWER_WITHIN_MS });
  return failed ? undefined : stdout;
}

/** Runs Archon as if Coppice were not there, and returns its exit status. */
export async function passThrough(archon: string, args: readonly string[]): Promise<number> {
  const child = execa(archon, args, { stdio: 'inherit', reject: false, cleanup: false, forceKillAfterDelay: false });
  const stopPassing = passSignals((signal) => child.kill(signal), hasTerminal());
  const ended = await child.finally(stopPassing);
  if (ended.signal) return 128 + system.signals[ended.signal];
  if (ended.exitCode !== undefined) return ended.exitCode;
  throw new CoppiceError('COMMAND_NOT_FOUND', `Could not start ${archon} (${ended.code}).`, {
    hint: 'Check that it starts from your shell.',
    exitCode: 126,
    cause: ended,
  });
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'EACCES', 'EPERM')) return false;
    throw error;
  }
}
