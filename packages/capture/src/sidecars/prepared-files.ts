import { listNames } from '@coppice/core';
import { readStatus } from '@coppice/git';
import { gitIn, matcherFor, type Run } from '@coppice/store';
import { recordSidecars } from './matcher.ts';

const CHANGED = 'Tracked files were changed before the run began, and will be delivered with its work';

/** What a hook or a setup command made is the engine's, not the run's. `earlier` paths were there before it. */
export async function recordPreparedFiles(run: Run, earlier?: ReadonlySet<string>): Promise<void> {
  const { untracked, ignored, modified, deleted, staged } = await readStatus(gitIn(run.clone, run.record.path), {
    ignored: true,
  });
  const isCache = matcherFor(run.record.cachePatterns);
  const made = [...untracked, ...ignored.filter((path) => !isCache(path))].filter((path) => !earlier?.has(path));
  recordSidecars(run, made);
  const changed = [...new Set([...modified, ...deleted, ...staged])];
  if (earlier || changed.length === 0) return;
  // The warning after setup replaces the one after the hook, whose files it includes.
  run.preparationWarning ??= run.warnings.length;
  run.warnings[run.preparationWarning] = `${CHANGED}: ${listNames(changed)}.`;
}
