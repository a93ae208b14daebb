// A checkpoint's trees have no sidecar. The run's commits stay as it made them, so one that it committed is taken out
// only when they go to another worktree, which would not know it for a sidecar.
import { join } from 'node:path';
import { allOf, hasCode, listNames, readIfPresent } from '@coppice/core';
import {
  committerFor,
  type Git,
  listCommits,
  listTouchedPaths,
  readConfig,
  readHeadLog,
  resolveCommit,
} from '@coppice/git';
import type { CheckpointNote, Found, WorktreeRecord } from '@coppice/store';
import { readHistory } from '../history/run-history.ts';
import { cleanTree, rewriteHistory } from '../sidecars/clean-tree.ts';
import { foldersAbove } from '../sidecars/folders.ts';
import type { WorktreeToRead } from '../tree/read-worktree.ts';

type Reader = Found & WorktreeToRead;

interface CleanTrees {
  tree: string;
  index: string | null;
  /** The sidecars that were taken out of `tree`. */
  removed: string[];
  warnings: string[];
}

/** A damaged block stays as it is, since a checkpoint must hold the file's other edits. */
export async function withoutSidecars(reader: Reader, files: string, staged: string | null): Promise<CleanTrees> {
  const { git, record, scratch } = reader;
  const warnings: string[] = [];
  const clean = async (tree: string, cleaned = record): Promise<{ tree: string; removed: string[] }> => {
    const cleaner = { git, record: cleaned, scratch, upstream: [] };
    const first = await cleanTree(cleaner, tree);
    // What the run merged from elsewhere is no sidecar, whatever its name.
    return first.removed.length > 0
      ? cleanTree({ ...cleaner, upstream: await readUpstreamOf(reader, tree) }, tree)
      : first;
  };
  const cleanIfWhole = (tree: string) =>
    clean(tree).catch((error: { files?: string[] }) => {
      if (!hasCode(error, 'INVALID_SIDECAR')) throw error;
      warnings.push(`The engine's block is damaged, so the checkpoint has its text: ${listNames(error.files ?? [])}.`);
      return clean(tree, { ...record, blocks: [] });
    });
  const [{ tree, removed }, index] = await allOf([cleanIfWhole(files), staged ? cleanIfWhole(staged) : undefined]);
  return { tree, removed, index: index?.tree ?? null, warnings: [...new Set(warnings)] };
}

async function readUpstreamOf({ clone, record, git, gitDir }: Reader, files: string): Promise<string[]> {
  const head = (await resolveCommit(git, 'HEAD')) ?? record.initialCommit;
  const run = { clone, record, branch: record.branch, warnings: [] };
  const { upstream } = await readHistory(run, { git, reflog: await readHeadLog(git, gitDir) }, head, files);
  return [...upstream, ...(readIfPresent(join(gitDir, 'MERGE_HEAD'))?.match(/^[0-9a-f]{40,}$/gm) ?? [])];
}

/** Of the files that the engine wrote, only those in `own` commits are named. */
export async function describeSidecars(
  git: Git,
  record: WorktreeRecord,
  own: string[],
): Promise<CheckpointNote['sidecars']> {
  const touched = own.length > 0 && record.sidecars.length > 0 ? await listTouchedPaths(git, own) : [];
  const names = new Set(touched.flatMap((path) => [path, ...foldersAbove(path)]));
  return {
    since: record.initialCommit,
    patterns: record.sidecarPatterns,
    paths: record.sidecars.flatMap(({ path }) => (names.has(path) ? path : [])),
    blocks: record.blocks.map(({ path, createdFile }) => ({ path, createdFile })),
  };
}

/** The note, with commits that are rewritten without their sidecars if they have any. No ref reaches those yet. */
export async function withoutCommittedSidecars(
  git: Git,
  note: CheckpointNote,
  scratch: string,
): Promise<CheckpointNote> {
  const { sidecars, lineage, head, tip } = note;
  if (head === sidecars.since && (tip ?? head) === head) return note;
  const upstream = [lineage.baseCommit, ...lineage.takenIn];
  const record = {
    id: note.worktreeId,
    initialCommit: lineage.baseCommit,
    sidecarPatterns: sidecars.patterns,
    sidecars: sidecars.paths.map((path) => ({ path, fingerprint: '' })),
    blocks: sidecars.blocks.map((block) => ({ ...block, text: '' })),
  };
  const [own, config] = await allOf([
    listCommits(git, ['--ignore-missing', head, tip ?? head, '--not', sidecars.since, ...upstream]),
    readConfig(git),
  ]);
  // Unsigned: neither a create nor a restore may ask for a passphrase.
  const committer = { ...committerFor(git, config), sign: false };
  const { replaced } = await rewriteHistory({ git, record, scratch, upstream }, head, own, committer);
  return { ...note, head: replaced.get(head) ?? head, tip: tip && (replaced.get(tip) ?? tip) };
}
