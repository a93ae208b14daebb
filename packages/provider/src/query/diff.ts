import { isUtf8 } from 'node:buffer';
import { describeStrayChanges, findStrayChanges } from '@coppice/capture';
import { allOf, CoppiceError, printable } from '@coppice/core';
import { countLines, readFileStats, readPatch, resolveCommit, summarizeDiff } from '@coppice/git';
import { type Context, type Diff, type DiffOptions, type DiffStat, openSource } from '@coppice/store';
import { findWorkOrCheckpoint } from '../checkpoints/names.ts';
import { compareAttempts } from './against.ts';

export async function diffBranch(context: Context, name: string, options: DiffOptions): Promise<Diff> {
  const source = await openSource(context, options.repo);
  const git = { ...source.git, signal: options.signal };
  const own = await findWorkOrCheckpoint(source, name, options);
  const other =
    options.against === undefined ? undefined : await findWorkOrCheckpoint(source, options.against, options);
  if (!other) own.warnings.push(...describeStrayChanges(own.branch, await findStrayChanges(source.clone, git, own)));
  const work = other ? await compareAttempts(git, own, other) : own;
  const [files, patch] = await allOf([
    readFileStats(git, work.baseCommit, work.commit),
    options.stat ? undefined : readPatch(git, work.baseCommit, work.commit),
  ]);
  const patchEncoding = !patch || isUtf8(patch) ? 'utf8' : 'base64';
  return { ...work, files, ...countLines(files), patch: patch?.toString(patchEncoding) ?? null, patchEncoding };
}

export async function measureDiff(context: Context, from: string, to: string, repo?: string): Promise<DiffStat> {
  const { git } = (await openSource(context, repo)).clone;
  const resolve = async (revision: string): Promise<string> => {
    const commit = await resolveCommit(git, revision);
    if (commit) return commit;
    throw new CoppiceError('INVALID_REF', `"${printable(revision)}" names no commit in this repository.`, {
      hint: 'Give a branch, tag or commit.',
    });
  };
  return summarizeDiff(git, await resolve(from), await resolve(to));
}
