// A reftable folder holds tables, and `tables.list`, which names them oldest first. Git reads no ref if one is damaged.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, listFolder, readIfPresent } from '@coppice/core';
import { type Git, runGit } from './run.ts';

export interface DamagedTables {
  /** The tables that can still be read, oldest first. */
  whole: string[];
  lost: string[];
  /** The oldest table has the refs that did not change lately, so without it nearly all are gone. */
  hasOldest: boolean;
}

/** A table is named for the first and the last update in it. */
const TABLE = /^0x[0-9a-f]{12}-0x[0-9a-f]{12}-[0-9a-f]{8}\.ref$/;
const FOOTER_SIZES = [68, 72];

/** Undefined if nothing is damaged, or if refs are files there. */
export function findDamagedTables(gitDir: string): DamagedTables | undefined {
  const folder = join(gitDir, 'reftable');
  const list = readIfPresent(join(folder, 'tables.list'));
  const listed = list?.trimEnd().split('\n') ?? [''];
  const isListWhole = listed.every((name) => /^[\w-]+\.(ref|log)$/.test(name));
  const names = isListWhole ? listed : findTables(folder);
  const lost = names.filter((name) => !isTableWhole(join(folder, name)));
  if (names.length === 0 || (isListWhole && lost.length === 0)) return undefined;
  // Git may have merged the tables since the list was read.
  if (readIfPresent(join(folder, 'tables.list')) !== list) return findDamagedTables(gitDir);
  const whole = names.filter((name) => !lost.includes(name));
  return { whole, lost, hasOldest: whole[0] === names[0] };
}

/** Takes git's own lock for it. */
export function writeTableList(gitDir: string, names: readonly string[]): void {
  const file = join(gitDir, 'reftable', 'tables.list');
  writeFileSync(`${file}.lock`, names.map((name) => `${name}\n`).join(''), { flag: 'wx' });
  renameSync(`${file}.lock`, file);
}

/** Leaves out those that were merged into a whole one and not yet deleted. */
function findTables(folder: string): string[] {
  const names = listFolder(folder).filter((name) => TABLE.test(name));
  const covers = (outer: string, inner: string): boolean => {
    const [[from = '', to = ''], [first = '', last = '']] = [outer.split('-'), inner.split('-')];
    return from <= first && to >= last && (from !== first || to !== last || outer > inner);
  };
  const whole = names.filter((name) => isTableWhole(join(folder, name)));
  return names.filter((name) => !whole.some((other) => covers(other, name))).sort();
}

/** Its footer begins as its header does. */
function isTableWhole(file: string): boolean {
  const bytes = ifPresent(() => readFileSync(file)) ?? Buffer.alloc(0);
  const hasMagic = (at: number): boolean => at >= 0 && bytes.toString('latin1', at, at + 4) === 'REFT';
  return hasMagic(0) && FOOTER_SIZES.some((size) => hasMagic(bytes.length - size));
}

/** Where refs are in tables, HEAD is too, and only git can write it. */
export async function attachHead(git: Git, ref: string): Promise<void> {
  await runGit(git, ['symbolic-ref', 'HEAD', ref]);
}
