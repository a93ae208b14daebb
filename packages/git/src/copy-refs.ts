// Copies all of a clone's refs as files, since git takes far longer to list and write thousands of them.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeBytes, encodeBytes, fsPath, ifPresent, isPresent, readIfPresent } from '@coppice/core';
import { listLooseRefs } from './damaged-files.ts';
import { listRefs, updateRefs } from './refs.ts';
import { type Git, runGit } from './run.ts';

/** Each loose ref is a file to copy, so more than these are packed first, as `git gc` does. */
const FEW_LOOSE_REFS = 200;
const STASH = 'refs/stash';

/**
 * Gives the new git directory `to` every ref of the clone but its stash. `finish` is called once `to` has objects, and
 * returns the refs as text for `parseRefList`.
 */
export async function copyRefs(git: Git, commonDir: string, to: string): Promise<{ finish(): Promise<Buffer> }> {
  if (!isPresent(join(commonDir, 'reftable'))) {
    const list = await copyRefFiles(git, commonDir, to);
    return { finish: async () => list };
  }
  copyTables(commonDir, to);
  const finish = async (): Promise<Buffer> => {
    const copy = { ...git, cwd: to, gitDir: to };
    const refs = await listRefs(copy, ['refs']);
    if (refs.delete(STASH)) await updateRefs(copy, [{ ref: STASH, to: null }], 'sandbox');
    return formatRefList(refs);
  };
  return { finish };
}

/** Reads the format of `packed-refs`. Of two lines for one ref, the later counts. */
export function parseRefList(list: Buffer): Map<string, string> {
  const lines = decodeBytes(list).matchAll(/^([0-9a-f]{40,}) ([^\n]+)/gm);
  return new Map(Array.from(lines, ([, oid = '', ref = '']) => [ref, oid]));
}

export function formatRefList(refs: ReadonlyMap<string, string>): Buffer {
  return encodeBytes(Array.from(refs, ([ref, oid]) => `${oid} ${ref}\n`).join(''));
}

async function copyRefFiles(git: Git, commonDir: string, to: string): Promise<Buffer> {
  let names = listLooseRefs(commonDir);
  if (names.length > FEW_LOOSE_REFS) {
    // If another git is packing them, they are copied one by one.
    await runGit(git, ['pack-refs', '--all'], { allow: [1, 128] });
    names = listLooseRefs(commonDir);
  }
  for (const folder of ['refs/heads', 'refs/tags']) mkdirSync(join(to, folder), { recursive: true });
  // Loose refs first, as git reads them: one that is packed meanwhile is then found in the pack.
  const loose = new Map<string, string>();
  for (const ref of names.filter((name) => name !== STASH)) {
    const content = ifPresent(() => readFileSync(fsPath(join(commonDir, ref))));
    if (!content?.length) continue;
    mkdirSync(fsPath(dirname(join(to, ref))), { recursive: true });
    writeFileSync(fsPath(join(to, ref)), content);
    loose.set(ref, content.toString().trim());
  }
  const packed = withoutStash(ifPresent(() => readFileSync(join(commonDir, 'packed-refs'))) ?? Buffer.alloc(0));
  if (packed.length > 0) writeFileSync(join(to, 'packed-refs'), packed);
  return Buffer.concat([packed, formatRefList(loose)]);
}

function withoutStash(packed: Buffer): Buffer {
  const ending = ` ${STASH}\n`;
  const at = packed.indexOf(ending);
  if (at < 0) return packed;
  return Buffer.concat([packed.subarray(0, packed.lastIndexOf('\n', at) + 1), packed.subarray(at + ending.length)]);
}

/** Git may merge the tables meanwhile. Then the list has changed, and names the new one. */
function copyTables(commonDir: string, to: string): void {
  const from = join(commonDir, 'reftable');
  for (const folder of ['reftable', 'refs']) mkdirSync(join(to, folder), { recursive: true });
  const list = readIfPresent(join(from, 'tables.list')) ?? '';
  try {
    for (const name of list.split('\n').filter(Boolean)) copyFileSync(join(from, name), join(to, 'reftable', name));
  } catch (error) {
    if (readIfPresent(join(from, 'tables.list')) === list) throw error;
    copyTables(commonDir, to);
    return;
  }
  writeFileSync(join(to, 'reftable', 'tables.list'), list);
}
