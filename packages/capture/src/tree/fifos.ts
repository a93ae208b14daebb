// Git opens `.gitignore` and `.gitattributes` without checking what they are, and on a FIFO it then waits for ever.
import { closeSync, constants, openSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath, ignoreCodes, statIfPresent } from '@coppice/core';
import { readEntriesIfAllowed } from '../sidecars/folders.ts';

export const RULE_FILES = ['.gitignore', '.gitattributes'];

/** The whole tree is searched only when git takes this long, so that the usual call pays nothing. */
const SEARCH_AFTER_MS = 2000;
const RELEASE_EVERY_MS = 20;

/** A release lets every waiting git go on, so it counts for each call that is guarding the same checkout. */
const guards = new Set<{ top: string; blocking: Set<string> }>();

export function findRuleFifos(top: string): string[] {
  return RULE_FILES.filter((path) => statIfPresent(join(top, path))?.isFIFO());
}

/** Runs `step`. If a git waits on such a FIFO below `top`, lets it go on and then throws what `refuse` returns. */
export async function withFifoGuard<T>(
  top: string,
  refuse: (files: string[]) => Error,
  step: () => Promise<T>,
): Promise<T> {
  const blocking = new Set<string>();
  const guard = { top, blocking };
  guards.add(guard);
  let timer = setTimeout(() => {
    const fifos = listRuleFifos(top, '');
    if (fifos.length === 0) return;
    timer = setInterval(() => {
      for (const path of fifos.filter((one) => releaseReader(join(top, one))))
        for (const other of guards) if (other.top === top) other.blocking.add(path);
    }, RELEASE_EVERY_MS);
  }, SEARCH_AFTER_MS);
  return step().finally(() => {
    clearTimeout(timer);
    guards.delete(guard);
    if (blocking.size > 0) throw refuse([...blocking]);
  });
}

function listRuleFifos(top: string, folder: string): string[] {
  return readEntriesIfAllowed(join(top, folder)).flatMap(({ name, isFolder }) => {
    if (isFolder) return name === '.git' ? [] : listRuleFifos(top, `${folder}${name}/`);
    if (!RULE_FILES.includes(name)) return [];
    return ignoreCodes(['EACCES'], () => statIfPresent(join(top, folder, name)))?.isFIFO() ? [folder + name] : [];
  });
}

/** Opening a FIFO like this succeeds only if a reader is waiting, which then reads an empty file. */
function releaseReader(fifo: string): boolean {
  const flags = constants.O_WRONLY | constants.O_NONBLOCK;
  const descriptor = ignoreCodes(['ENXIO', 'ENOENT', 'EACCES'], () => openSync(fsPath(fifo), flags));
  if (descriptor !== undefined) closeSync(descriptor);
  return descriptor !== undefined;
}
