// A spare is an ended worktree's folder and index. A create that reuses one writes only the files that differ.
//   1. A create records how it checked the files out, and keeps that index, before the run can change it (recycle.ts).
//   2. An ending renames the folder into the pool once its work is safe, so a spare can be deleted at any time.
//   3. A janitor scrubs it back into that checkout (scrub.ts). This is the slow step, so no caller waits for it.
//   4. A create claims it by a rename, which only one process can win, and checks it again, since anything may have
//      happened to it since the scrub (claim.ts).
//   5. The create gives its files new mtimes, as a checkout would (file-times.ts, touched-files.ts). This follows the
//      check, because a new mtime would hide a change.
//   6. The create renames it into place and changes the files that differ. This is last, so that a create which fails
//      earlier can put the spare back.
// A spare that fails a check is dropped, and the create checks out afresh.
import type { Git } from '@coppice/git';
import { grownSize } from './demand.ts';
import { scrubSpare } from './scrub.ts';
import { dropSpare, isWorkerGone, listSpareFolders, listSpares, readSpare } from './spare-folders.ts';

/** Scrubs the used folders of a pool, and drops what is half-made or beyond its size. Safe in many processes at once. */
export async function maintainPool(pool: string, tools: Pick<Git, 'env' | 'logger'>): Promise<void> {
  for (const spareFolder of listSpareFolders(pool).toReversed()) {
    if (isWorkerGone(spareFolder)) dropSpare(spareFolder);
    else if (spareFolder.state === 'used') await scrubSpare(spareFolder, tools);
  }
  const ready = listSpares(pool).filter(({ state }) => state === 'ready');
  const [newest] = ready;
  if (!newest || ready.length === 1) return;
  const size = grownSize(pool, readSpare(newest)?.poolSize ?? ready.length);
  for (const spareFolder of ready.slice(size)) dropSpare(spareFolder);
}
