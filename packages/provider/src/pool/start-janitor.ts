import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { isPresent, type Logger, messageOf, silentLogger } from '@coppice/core';
import { scrubEnvironment } from '@coppice/git';
import { describeWriter } from './conditions.ts';
import { maintainPool } from './maintain.ts';
import { emptyRemovedFolder } from './removed-folder.ts';

/** A janitor belongs to no run, and needs none of the preloads and certificates that slow the start of Node. */
const CALLERS_VARIABLES = /^(COPPICE_|NODE_)/;

/** Starting Node costs more than a scrub, so an engine's runs share a janitor until none has ended for this long. */
const LINGER_MS = 5000;

/** By all that a janitor inherits. */
const lingering = new Map<string, { nudges: Socket; timer: NodeJS.Timeout }>();

/** Has another process delete what was moved out of the way. */
export function startJanitor(home: string): void {
  spawnJanitor(home, '');
}

/** Has another process scrub the pool's used folders, and then do as `startJanitor`. */
export function wakeJanitor(home: string, pool: string): void {
  const key = JSON.stringify([pool, process.env, describeWriter()]);
  const known = lingering.get(key);
  if (known?.nudges.writable) {
    known.nudges.write('\n');
    known.timer.refresh();
    return;
  }
  const nudges = spawnJanitor(home, pool)?.stdin as Socket | null | undefined;
  nudges?.on('error', () => {}).write('\n');
  // Not every runtime can hold a pipe open without staying alive for it.
  if (!nudges?.unref) {
    nudges?.end();
    return;
  }
  const dismiss = (): void => {
    if (lingering.get(key)?.nudges === nudges) lingering.delete(key);
    nudges.end();
  };
  nudges.unref();
  lingering.set(key, { nudges, timer: setTimeout(dismiss, LINGER_MS).unref() });
}

/** The janitor's work, in this process. What fails stays for the next one. */
export async function cleanUpNow(home: string, pool: string, logger: Logger): Promise<void> {
  try {
    if (pool) await maintainPool(pool, { env: scrubEnvironment(process.env), logger });
    emptyRemovedFolder(home);
  } catch (error) {
    logger.warn({ error: messageOf(error) }, 'could not finish cleaning up');
  }
}

function spawnJanitor(home: string, pool: string): ChildProcess | undefined {
  // A CommonJS bundle has no URL.
  const script = import.meta.url && fileURLToPath(new URL('coppice-janitor.js', import.meta.url));
  const doItHere = (): undefined => void cleanUpNow(home, pool, silentLogger);
  // A program that bundles Coppice has no such file.
  if (!script || !isPresent(script)) return doItHere();
  const inherited = Object.entries(process.env).filter(([name]) => !CALLERS_VARIABLES.test(name));
  const janitor = spawn(process.execPath, [script, home, pool], {
    cwd: '/',
    env: { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1' },
    stdio: [pool ? 'pipe' : 'ignore', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  janitor.on('error', doItHere).unref();
  return janitor;
}
