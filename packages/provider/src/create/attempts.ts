import { setTimeout as sleep } from 'node:timers/promises';
import { forgetSnapshot, SourceChanged } from '@coppice/capture';
import { hasCode, messageOf, type OnFailure, withRollback } from '@coppice/core';
import type { CreateRequest, Hold } from '@coppice/store';
import { renewRequest } from './request.ts';

/** The pause before each further attempt. */
const PAUSES_MS = [0, 20, 50, 100, 200, 400, 800];
/** A gc may have pruned a snapshot's objects, but git may also fail for a lasting reason. */
const MOST_GIT_FAILURES = 3;

export interface Attempt {
  request: CreateRequest;
  /** Set once the attempt depends on objects that no ref reached when they were written. */
  usesSnapshot: boolean;
}

/**
 * Runs `make` again, from the source as it then is, if the user's git got in its way. The branch, the checkout and the
 * settings all follow from HEAD, so an attempt is undone as a whole. The lease is kept throughout.
 */
export async function withAttempts<T>(
  first: CreateRequest,
  { clone, warnings }: Hold,
  onFailure: OnFailure,
  make: (attempt: Attempt, onFailure: OnFailure) => Promise<T>,
): Promise<T> {
  const { logger } = clone.context;
  const earlierWarnings = warnings.length;
  const pauses = [...PAUSES_MS];
  let gitFailures = 0;
  for (let request = first; ; request = await renewRequest(request)) {
    const attempt = { request, usesSnapshot: false };
    try {
      return await withRollback(logger, (undo) => make(attempt, undo), onFailure);
    } catch (error) {
      const mayBePruned = attempt.usesSnapshot && hasCode(error, 'GIT_FAILED', 'SUBMODULE_FAILED');
      if (mayBePruned) forgetSnapshot(request);
      const isTemporary = mayBePruned ? ++gitFailures < MOST_GIT_FAILURES : error instanceof SourceChanged;
      const pause = pauses.shift();
      if (!isTemporary || pause === undefined) throw error;
      logger.info({ why: messageOf(error) }, 'starting the create again');
      warnings.length = earlierWarnings;
      await sleep(pause);
    }
  }
}
