// Teardown comes before the work is committed, and a line such as `git clean -fdx` or `make clean` can destroy it.
import { readWorkSoFar } from '@coppice/capture';
import { listNames, messageOf, printable, shellWord } from '@coppice/core';
import { diffTrees } from '@coppice/git';
import { locateWorktree, type Run, saveCommit, setSavedRef } from '@coppice/store';

/** Saves the run's work first, so that a crash keeps it too, and drops that copy if `teardown` left the work alone. */
export async function withWorkSaved(run: Run, teardown: () => Promise<void>): Promise<void> {
  const { clone, branch, warnings } = run;
  const before = await captureWork(run);
  if (!before || before === run.record.initialCommit) return teardown();
  const ref = await saveCommit(clone.git, branch, 'before-teardown', before);
  try {
    await teardown();
  } finally {
    const after = await captureWork(run);
    const harmed = after
      ? (await diffTrees(clone.git, before, after)).filter(({ status }) => status !== 'added')
      : null;
    if (harmed?.length === 0) await setSavedRef(clone.git, branch, ref, null);
    else {
      const what = harmed ? `changed or deleted ${listNames(harmed.map(({ path }) => path))}` : 'broke the worktree';
      const name = printable(shellWord(`${branch}-recovered`));
      warnings.push(`Teardown ${what}. Get the run's work as it was before with \`git branch ${name} ${ref}\`.`);
    }
  }
}

/** Undefined if it cannot be read. The ending that follows says why. */
async function captureWork({ clone, record }: Run): Promise<string | undefined> {
  const place = locateWorktree(clone, record);
  if (record.phase !== 'ready' || place.kind !== 'present') return undefined;
  const work = await readWorkSoFar({ clone, record }, place).catch((error: unknown) =>
    clone.context.logger.warn({ error: messageOf(error) }, "could not read a run's work around its teardown"),
  );
  return work?.commit;
}
