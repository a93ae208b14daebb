// What each ended run may have built with other content than a spare has. The log has one line of JSON for each ending.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Survey } from '@coppice/capture';
import { hasCode, readIfPresent, statIfPresent } from '@coppice/core';
import { listEntriesSince } from '@coppice/git';
import { type Clone, type EndingNote, parseEndingNote, type Run } from '@coppice/store';
import { readCheckoutTime } from './recycle.ts';

const MOST_PATHS = 1000;
const LARGEST_LOG_BYTES = 256 * 1024;

/** Without a survey, the run's folder is gone. */
export function noteEnding({ clone, record }: Run, survey?: Survey): void {
  const file = logFile(clone);
  const isFull = (statIfPresent(file)?.size ?? 0) > LARGEST_LOG_BYTES;
  try {
    // An ending that may have built anything stands for all those before it.
    const files = survey && !isFull ? describeFiles(survey, record.startCommit) : undefined;
    const line = `${JSON.stringify({ at: Date.now(), worktreeId: files ? record.id : '', files } satisfies EndingNote)}\n`;
    (isFull ? writeFileSync : appendFileSync)(file, line);
  } catch (error) {
    // A full disk must not stop an ending.
    if (!hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
  }
}

/** The endings after a time in milliseconds. A damaged line counts as an ending at the time of the next. */
export function listEndingsSince(clone: Clone, since: number): EndingNote[] {
  const endings: EndingNote[] = [];
  for (const line of (readIfPresent(logFile(clone)) ?? '').split('\n').filter(Boolean).reverse()) {
    const one = parseEndingNote(line) ?? { at: endings.at(-1)?.at ?? Date.now(), worktreeId: '' };
    if (one.at < since) break;
    endings.push(one);
  }
  return endings;
}

/** The survey's index has the ctime of each file, so this also has an edit that the run took back. */
function describeFiles({ gitDir, checkouts: [top], tree }: Survey, anyOid: string): EndingNote['files'] {
  const since = readCheckoutTime(gitDir);
  const written = top && since !== undefined && listEntriesSince(readFileSync(top.git.indexFile), anyOid, since);
  return written && written.length <= MOST_PATHS ? { tree, written } : undefined;
}

function logFile({ store }: Clone): string {
  return join(store, 'endings');
}
