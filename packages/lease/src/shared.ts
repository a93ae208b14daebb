// Several processes of one run may hold its lease. Each writes only a claim of its own, in the token's folder, so none
// can undo another's change, and the rename that replaces the holder takes the lease from all of them at once.
// A renewal is one more such file, of which only the expiry counts.
import { join } from 'node:path';
import { attempt, ifPresent, listFolder, randomId, readRecord, replaceRecord } from '@coppice/core';
import { CLAIM_FORMAT, type HolderRecord } from './claim.ts';
import { claimFile } from './slot.ts';

export interface NamedClaim {
  name: string;
  claim: HolderRecord;
}

/** Returns the claim's name, or undefined if the lease has changed hands. */
export function addClaim(slot: string, token: string, claim: HolderRecord): string | undefined {
  const name = `${token}-${randomId()}`;
  return ifPresent(() => {
    replaceRecord(claimFile(slot, token, name), CLAIM_FORMAT, claim);
    return name;
  });
}

/** Returns the new expiry, or undefined if the lease has changed hands. */
export function renewLease(
  slot: string,
  { token, claim }: { token: string; claim: HolderRecord },
  ttlMs: number,
): string | undefined {
  const expiresAt = new Date(Date.now() + ttlMs).toISOString();
  return ifPresent(() => {
    replaceRecord(claimFile(slot, token, renewalName(token)), CLAIM_FORMAT, { ...claim, expiresAt, ttlMs });
    return expiresAt;
  });
}

/** A file that cannot be read, as after a power cut, is passed over: the first claim still says whose lease it is. */
export function readOtherClaims(
  slot: string,
  token: string,
): { others: NamedClaim[]; renewal: HolderRecord | undefined } {
  const all = listFolder(join(slot, token))
    .filter((file) => file.startsWith(`${token}-`) && file.endsWith('.json'))
    .flatMap((file) => {
      const claim = attempt(() => readRecord(join(slot, token, file), CLAIM_FORMAT));
      return claim ? { name: file.slice(0, -'.json'.length), claim } : [];
    });
  const renewal = all.find(({ name }) => name === renewalName(token));
  return { others: all.filter((one) => one !== renewal), renewal: renewal?.claim };
}

function renewalName(token: string): string {
  return `${token}-renewal`;
}
