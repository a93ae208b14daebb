import { join } from 'node:path';
import {
  type BranchToJudge,
  damagedBlock,
  findLeftBehind,
  findMerged,
  findObstacle,
  findSubmoduleWork,
  inspectWorktree,
  removeBlocks,
  toBody,
  toLatin1,
} from '@coppice/capture';
import { allOf, readIfPresent, statIfPresent } from '@coppice/core';
import {
  branchRef,
  findOperation,
  type Git,
  isAncestor,
  readBlob,
  readHeadBranch,
  readRef,
  treeHasPath,
} from '@coppice/git';
import {
  type Clone,
  deliveryRecords,
  findUnreachable,
  gitIn,
  type Present,
  readWorktreeNote,
  type WorktreeRecord,
} from '@coppice/store';
import { findUndelivered } from '../removal/trash.ts';
import type { Contents } from './decide.ts';
import type { PruneJob } from './job.ts';

export interface Inspection extends Contents {
  tip: string | undefined;
  /** The paths that would go to the trash. */
  toTrash: string[];
}

/** Looks into a worktree, and writes nothing to it or to the clone. */
export async function inspectContents(
  job: Pick<PruneJob, 'merged' | 'scratch' | 'signal'>,
  clone: Clone,
  stored: WorktreeRecord,
  { path, gitDir }: Present,
): Promise<Inspection> {
  const record = { ...stored, path };
  const git = { ...gitIn(clone, path), signal: job.signal };
  const [scan, tip, headBranch, operation, leftBehind, submoduleWork] = await allOf([
    inspectWorktree({ git, gitDir, record, scratch: job.scratch() }),
    readRef(git, branchRef(record.branch)),
    readHeadBranch(git, gitDir),
    findOperation(git, gitDir),
    findLeftBehind(git),
    findSubmoduleWork({ clone }, gitDir),
  ]);
  const { head, changed } = scan;
  const uncommitted: string[] = [];
  for (const file of changed) if (!(await differsByBlockAlone(git, record, file))) uncommitted.push(file);
  const toTrash = findUndelivered(record, scan.leftOut);
  const continues = head !== null && (headBranch === record.branch || !tip || (await isAncestor(git, tip, head)));
  const stray = await findUnreachable(git, [...(head ? [head] : []), ...leftBehind]);
  // People and other programs work in released worktrees without telling Coppice.
  const traces = [join(gitDir, 'logs', 'HEAD'), ...[...uncommitted, ...toTrash].map((file) => join(path, file))];
  const usedAt = traces.reduce(
    (latest, file) => Math.max(latest, statIfPresent(file)?.mtimeMs ?? 0),
    Date.parse(record.usedAt),
  );
  return {
    tip,
    toTrash,
    uncommitted: uncommitted.length,
    ignoredPaths: toTrash.length,
    committed: tip !== record.initialCommit || head !== tip,
    strayCommits: stray.length + submoduleWork.length > 0,
    obstacle:
      findObstacle({ ...scan, operation, submoduleWork })?.message ??
      (continues ? null : 'its HEAD does not continue its branch'),
    mergedInto:
      job.merged && tip && head === tip
        ? await findMerged(job, clone, { record: asDelivered(clone, record), tip })
        : null,
    unusedMs: Math.max(0, Date.now() - usedAt),
  };
}

function asDelivered(clone: Clone, record: WorktreeRecord): BranchToJudge['record'] {
  const earlier = record.madeBranch ? undefined : deliveryRecords.read(clone, record.branch);
  const applied = readWorktreeNote(clone, record.branch) ?? earlier?.applied ?? null;
  return { ...record, commit: record.initialCommit, applied, landed: earlier?.landed };
}

async function differsByBlockAlone(git: Git, record: WorktreeRecord, path: string): Promise<boolean> {
  const content = record.blocks.some((block) => block.path === path) ? readIfPresent(join(git.cwd, path)) : undefined;
  if (content === undefined) return false;
  const stripped = removeBlocks(toLatin1(content), record.id);
  if (!stripped) throw damagedBlock(path);
  const committed = (await treeHasPath(git, 'HEAD', path)) ? await readBlob(git, `HEAD:${path}`) : '';
  return stripped.bodies.length > 0 && toBody(stripped.rest) === toBody(committed.toString('latin1'));
}
