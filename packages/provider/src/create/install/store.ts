// Puts an install's result into the cache, if a copy of it would work in another worktree.
import { copyFileSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { encodeBytes, formatBytes, fsPath, listNames, messageOf, removeIfEmpty, throwIfAborted } from '@coppice/core';
import { describeCommand } from '@coppice/runtime';
import { reportStep } from '@coppice/store';
import { type CacheEntry, dropFromCache, findExcess, listCache, writeEntry } from '../../pool/installs/cache.ts';
import { COPY_FLAGS, fillCopy } from '../../pool/installs/fill.ts';
import type { Item } from '../../pool/paths/listing.ts';
import { findMention } from '../../pool/paths/mentions.ts';
import { deleteInBackground } from '../../pool/start-janitor.ts';
import type { Result } from './execute.ts';
import type { InstallJob } from './job.ts';
import { namesOf } from './restore.ts';

export interface Destination {
  /** The entry's folder. */
  path: string;
  inputs: readonly string[];
  /** Whether the key is another after the install than before it. */
  changesInputs: boolean;
}

/** Never fails the create: what cannot be cached gets a warning. */
export async function storeResult(job: InstallJob, result: Result, to: Destination): Promise<CacheEntry | undefined> {
  const { run, request } = job;
  const refuse = (why: string): undefined => {
    run.warnings.push(`The install was not cached, so the next worktree runs it again: ${why}`);
  };
  try {
    reportStep(request.options, 'copy', 'Caching the install');
    const { items, why } = findMovable(job, result, to.inputs);
    if (why === undefined) return await store(job, result.roots, items, to);
    mkdirSync(uncachedMark(to.path), { recursive: true, mode: 0o700 });
    return refuse(why);
  } catch (error) {
    throwIfAborted(request.options.signal);
    return refuse(messageOf(error));
  }
}

/** Tells other creates that waiting for this install would gain them nothing. */
export function uncachedMark(entry: string): string {
  return `${entry}.uncached`;
}

function findMovable(job: InstallJob, result: Result, inputs: readonly string[]): { items: Item[]; why?: string } {
  const refuse = (why: string): { items: Item[]; why: string } => ({ items: [], why });
  const { cacheBytes } = job.request.config.install;
  const sources = result.changed.filter((path) => !inputs.includes(path));
  const overwritten = result.overwritten.filter((path) => !inputs.includes(path));
  const bytes = result.items.reduce((sum, { size }) => sum + size, 0);
  if (sources.length > 0) return refuse(`it changed tracked files (${listNames(sources)}). Do that in \`setup\`.`);
  if (overwritten.length > 0)
    return refuse(`it changed files that were there before it (${listNames(overwritten)}). Do that in \`setup\`.`);
  if (result.inHome.length > 0) {
    const where = listNames(result.inHome.map((path) => `~/${path}`));
    return refuse(`it wrote into the run's private home (${where}). Share that folder, or do that in \`setup\`.`);
  }
  if (bytes > cacheBytes) return refuse(`its ${formatBytes(bytes)} are more than installCacheSize.`);

  const [worktree, runFolder] = namesOf(job);
  const needles = [worktree, runFolder].map(encodeBytes);
  const stuck: string[] = [];
  const items = result.items.flatMap((item): Item | Item[] => {
    const { path, kind, target } = item;
    const file = `${job.run.record.path}/${path}`;
    const inLink = target?.includes(worktree) || target?.includes(runFolder) ? 'text' : undefined;
    const mention = kind === 'file' ? findMention(file, needles) : inLink;
    if (!mention) return item;
    if (mention === 'disposable') return [];
    // What it names in the run's folder goes with the run. pnpm only notes where its store is.
    const needsRunFolder = target ? target.includes(runFolder) : findMention(file, needles.slice(1)) !== undefined;
    if (mention === 'binary' || (needsRunFolder && basename(path) !== '.modules.yaml')) stuck.push(path);
    return { ...item, named: true };
  });
  if (stuck.length === 0) return { items };
  return refuse(`these files name this run's folders in a way that cannot be rewritten: ${listNames(stuck)}.`);
}

async function store(
  job: InstallJob,
  roots: string[],
  items: Item[],
  to: Destination,
): Promise<CacheEntry | undefined> {
  const { config, options } = job.request;
  const { clone, record } = job.run;
  const command = config.install.run.map((one) => (typeof one === 'string' ? one.trim() : describeCommand(one)));
  const facts = { commonDir: clone.commonDir, command: command.join(' && '), names: namesOf(job), roots };
  const entry = await writeEntry(to.path, { ...facts, changesInputs: to.changesInputs }, items, async (files) => {
    await fillCopy({ from: record.path, to: files, roots, items, signal: options.signal });
    for (const { path, target, mtimeMs } of items.filter(({ named }) => named)) {
      const copy = fsPath(join(files, path));
      if (target) symlinkSync(fsPath(target), copy);
      else copyFileSync(fsPath(join(record.path, path)), copy, COPY_FLAGS);
      if (!target) utimesSync(copy, mtimeMs / 1000, mtimeMs / 1000);
    }
  });
  removeIfEmpty(uncachedMark(to.path));
  const folders = listCache(dirname(to.path));
  const unwanted = [
    ...findExcess(folders, config.install.cacheBytes),
    ...folders.filter(({ kind }) => kind === 'draft'),
  ];
  for (const { path } of unwanted) dropFromCache(path);
  if (unwanted.length > 0) deleteInBackground(clone.context.home);
  if (!unwanted.some(({ path }) => path === to.path)) return entry;
  throw new Error('it takes more than installCacheSize.');
}
