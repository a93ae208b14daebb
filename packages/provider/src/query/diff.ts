import { isUtf8 } from 'node:buffer';
import { findWork } from '@coppice/capture';
import { allOf } from '@coppice/core';
import { countLines, readFileStats, readPatch } from '@coppice/git';
import { type Context, type Diff, type DiffOptions, openSource } from '@coppice/store';

export async function diffBranch(context: Context, target: string, options: DiffOptions): Promise<Diff> {
  const source = await openSource(context, options.repo);
  const work = await findWork(source, target, options, 'warn');
  const git = { ...source.git, signal: options.signal };
  const [files, patch] = await allOf([
    readFileStats(git, work.baseCommit, work.commit),
    options.stat ? undefined : readPatch(git, work.baseCommit, work.commit),
  ]);
  const patchEncoding = !patch || isUtf8(patch) ? 'utf8' : 'base64';
  return { ...work, files, ...countLines(files), patch: patch?.toString(patchEncoding) ?? null, patchEncoding };
}
