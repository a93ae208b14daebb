import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { isPresent, type Logger, messageOf, silentLogger } from '@coppice/core';
import { scrubEnvironment } from '@coppice/git';
import { tendPool } from '../pool/tend.ts';
import { emptyRemovedFolder } from './chores.ts';

/** A janitor belongs to no run, and needs none of the preloads and certificates that slow the start of Node. */
const CALLERS_VARIABLES = /^(COPPICE_|NODE_)/;

/** Starts a process that tends `pool`, if one is given, and then deletes what was moved out of the way. */
export function startJanitor(home: string, pool = ''): void {
  const script = fileURLToPath(new URL('janitor.js', import.meta.url));
  if (!isPresent(script)) {
    // A program that bundles Coppice has no such file.
    void doChores(home, pool, silentLogger);
    return;
  }
  const inherited = Object.entries(process.env).filter(([name]) => !CALLERS_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1' };
  spawn(process.execPath, [script, home, pool], { cwd: '/', env, stdio: 'ignore', detached: true, windowsHide: true })
    .on('error', () => void doChores(home, pool, silentLogger))
    .unref();
}

/** The janitor's work, in this process. What fails stays for the next one. */
export async function doChores(home: string, pool: string, logger: Logger): Promise<void> {
  try {
    if (pool) await tendPool(pool, { env: scrubEnvironment(process.env), logger });
    emptyRemovedFolder(home);
  } catch (error) {
    logger.warn({ error: messageOf(error) }, 'could not finish cleaning up');
  }
}
