import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { type Logger, messageOf, silentLogger } from '@coppice/core';
import { scrubEnvironment } from '@coppice/git';
import { describeWriter } from './conditions.ts';
import { findOwnScript } from './own-script.ts';
import { maintainPool } from './pool.ts';
import { emptyRemovedFolder } from './removed-folder.ts';

/** A janitor belongs to no run, and needs none of the preloads and certificates that slow the start of Node. */
const CALLERS_VARIABLES = /^(COPPICE_|NODE_)/;

/** Starting Node is costly, so a program's runs share a janitor until none has ended for this long. */
const IDLE_MS = 5000;

/** A janitor is reused only by callers with the same environment, since it inherits theirs. */
const janitors = new Map<string, { pipe: Socket; timer: NodeJS.Timeout }>();

/** Has another process delete what was moved out of the way. */
export function deleteInBackground(home: string): void {
  spawnJanitor(home, '');
}

/** Has another process scrub the pool's used folders, and then do as `deleteInBackground`. */
export function scrubInBackground(home: string, pool: string, logger: Logger = silentLogger): void {
  const key = JSON.stringify([pool, process.env, describeWriter()]);
  const known = janitors.get(key);
  if (known?.pipe.writable) {
    known.pipe.write('\n');
    known.timer.refresh();
    return;
  }
  logger.debug({ pool }, 'starting a janitor, since none is waiting');
  const pipe = spawnJanitor(home, pool)?.stdin as Socket | null | undefined;
  // If the janitor has died, the next ending starts another.
  pipe?.on('error', () => {}).write('\n');
  // Not every runtime can hold a pipe open without staying alive for it.
  if (!pipe?.unref) {
    pipe?.end();
    return;
  }
  const closePipe = (): void => {
    if (janitors.get(key)?.pipe === pipe) janitors.delete(key);
    pipe.end();
  };
  pipe.unref();
  janitors.set(key, { pipe, timer: setTimeout(closePipe, IDLE_MS).unref() });
}

/** The janitor's work, in this process. What fails stays for the next one. */
export async function cleanUpNow(home: string, pool: string, logger: Logger): Promise<void> {
  try {
    if (pool) await maintainPool(pool, { env: scrubEnvironment(process.env), logger });
    emptyRemovedFolder(home, logger);
  } catch (error) {
    logger.warn({ error: messageOf(error) }, 'could not finish cleaning up');
  }
}

function spawnJanitor(home: string, pool: string): ChildProcess | undefined {
  const script = findOwnScript('coppice-janitor.js');
  const workHere = (): undefined => void cleanUpNow(home, pool, silentLogger);
  if (!script) return workHere();
  const inherited = Object.entries(process.env).filter(([name]) => !CALLERS_VARIABLES.test(name));
  const janitor = spawn(process.execPath, [script, home, pool], {
    cwd: '/',
    env: { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1' },
    stdio: [pool ? 'pipe' : 'ignore', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  janitor.on('error', workHere).unref();
  return janitor;
}
