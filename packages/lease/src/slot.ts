// A slot is a folder that holds at most one folder named by a random token: <slot>/<token>/<token>.json.
// Every change of holder is one rename that can succeed for one caller only:
//   take a free slot   rename a prepared slot into place, which fails while the slot has content
//   replace a holder   rename <its token> to <my token>, which fails once anyone else has done so
//   give it up         rename <my token> out of the slot
// A token is never used twice, so a caller that was paused cannot mistake a later holder for the one it judged.
// The renames are a compare-and-swap. proper-lockfile's way of breaking a stale lock is not, so it serves only as the heartbeat.
import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  CoppiceError,
  deleteTree,
  hasCode,
  ifPresent,
  ignoreCodes,
  isPresent,
  listFolder,
  listOwnFolders,
  randomId,
  removeFile,
  removeIfEmpty,
  replaceRecord,
  statIfPresent,
} from '@coppice/core';
import { CLAIM_FORMAT, type HolderRecord } from './claim.ts';

const TOKEN = /^[0-9a-z]{10}$/;
const MOST_TRIES = 1000;

/** What a step returns when another caller changed the slot meanwhile. */
export const AGAIN: unique symbol = Symbol('again');

/** Repeats a step on a slot that is changing hands. A race lasts microseconds, so many failures mean something else. */
export function retryAtSlot<T>(slot: string, step: () => T | typeof AGAIN): T {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const result = step();
    if (result !== AGAIN) return result;
  }
  const message = `The lease at ${slot} could not be read or taken in ${MOST_TRIES} tries.`;
  const hint = 'Another program may be writing there. Stop it, or delete that folder if no run is live.';
  throw new CoppiceError('FILE_SYSTEM_ERROR', message, { hint, path: slot });
}

/** Undefined if the slot is free. */
export function findToken(slot: string): string | undefined {
  return listOwnFolders(slot).find((name) => TOKEN.test(name));
}

/** The claim of the process that took the lease is named as the token. Those of others begin with the token. */
export function claimFile(slot: string, token: string, name = token): string {
  return join(slot, token, `${name}.json`);
}

export function heartbeatFolder(slot: string, token: string, name = token): string {
  return join(slot, token, `${name}.beat`);
}

/** Returns the new token, or undefined if someone else was first. */
export function takeFreeSlot(slot: string, claim: HolderRecord): string | undefined {
  const token = randomId();
  const draft = temporaryFolder(slot, token);
  try {
    mkdirSync(join(draft, token), { recursive: true });
    replaceRecord(claimFile(draft, token), CLAIM_FORMAT, claim);
    // Windows cannot rename onto an empty folder.
    if (!removeIfEmpty(slot) && !removeStrays(slot)) return undefined;
    renameSync(draft, slot);
    return token;
  } catch (error) {
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST')) return undefined;
    throw error;
  } finally {
    deleteTree(draft);
  }
}

/** Returns the new token, or undefined if `previous` no longer holds the slot. */
export function replaceHolder(slot: string, previous: string, claim: HolderRecord): string | undefined {
  const token = randomId();
  return ifPresent(() => {
    replaceRecord(join(slot, previous, `${token}.json`), CLAIM_FORMAT, claim);
    renameSync(join(slot, previous), join(slot, token));
    return token;
  });
}

export function vacateSlot(slot: string, token: string): void {
  const aside = temporaryFolder(slot, token);
  ifPresent(() => renameSync(join(slot, token), aside));
  if (!removeIfEmpty(slot)) removeStrays(slot);
  deleteTree(aside);
}

/**
 * For a slot in the temporary folder, whose files a cleaner may delete while it leaves their folders. A holder
 * whose claim is gone has lost the lease, so nobody is displaced.
 */
export function vacateIfClaimIsGone(slot: string): void {
  const token = findToken(slot);
  if (token !== undefined && !isPresent(claimFile(slot, token))) vacateSlot(slot, token);
}

/** What another program left in a free slot, or in its place, blocks the rename. Returns whether it is gone. */
function removeStrays(slot: string): boolean {
  // Another caller may have put its folder there since.
  if (statIfPresent(slot)?.isDirectory() === false) ignoreCodes(['EISDIR', 'EPERM'], () => removeFile(slot));
  for (const name of listFolder(slot)) {
    const path = join(slot, name);
    if (!TOKEN.test(name)) deleteTree(path);
    else if (statIfPresent(path)?.isDirectory() === false) removeFile(path);
  }
  return removeIfEmpty(slot);
}

function temporaryFolder(slot: string, token: string): string {
  return join(dirname(slot), `.${token}.tmp`);
}
