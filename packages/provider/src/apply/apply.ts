import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findWork } from '@coppice/capture';
import { CoppiceError, deleteTree, printable, randomId, shellWord, throwIfAborted } from '@coppice/core';
import { GITLINK_MODE, type TreeChange } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import {
  type Applied,
  type ApplyOptions,
  type Clone,
  type Context,
  openSource,
  rememberApplied,
  reportStep,
} from '@coppice/store';
import { explainRefusal, withBackup } from './backup.ts';
import { planRemainingWork } from './remaining.ts';
import { prepareFiles, writeFiles } from './write.ts';

/** The one place where Coppice writes into the user's checkout: all of the work or none, and only to its files. */
export async function applyBranch(context: Context, target: string, options: ApplyOptions): Promise<Applied> {
  const source = await openSource(context, options.repo);
  const { clone, top } = source;
  if (!top) throw noCheckout(source.gitDir);
  const work = await findWork(source, target, options, 'refuse');

  return oneAtATime(clone, options, async (scratch) => {
    const job = { clone, git: { ...source.git, signal: options.signal }, top, scratch, branch: work.branch };
    reportStep(options, 'merge', 'Merging the work with your files');
    const plan = await planRemainingWork(job, work);
    if (plan.refusals.length > 0) throw await explainRefusal(job, plan);
    await prepareFiles(job, plan);

    reportStep(options, 'write', 'Writing your files');
    throwIfAborted(options.signal);
    if (plan.writes.length > 0) await withBackup(job, plan, () => writeFiles(job, plan, source.subfolder));
    rememberApplied(clone, work.branch, { commit: work.commit, baseCommit: work.baseCommit, path: top });
    return {
      ...work,
      path: top,
      files: plan.writes.map(({ path, status }) => ({ path, status })),
      submodules: plan.submodules.map(({ path }) => path),
      warnings: [...work.warnings, ...plan.submodules.map(describeSubmodule)],
    };
  });
}

/** Two at once would each merge with files that the other is about to replace. */
function oneAtATime<T>(clone: Clone, { signal }: ApplyOptions, steps: (scratch: string) => Promise<T>): Promise<T> {
  const request = { runId: randomId(), purpose: 'coppice apply', signal };
  return withShortLock(join(clone.store, 'locks', 'apply'), request, async () => {
    const scratch = join(clone.store, 'apply');
    const clear = (): void => deleteTree(scratch);
    clear();
    mkdirSync(scratch);
    return steps(scratch).finally(clear);
  });
}

function describeSubmodule({ path, mode, oid, oldMode }: TreeChange): string {
  const name = printable(shellWord(path));
  if (mode !== GITLINK_MODE)
    return `The run removed the submodule ${name}, which is left as it is: \`git rm ${name}\`.`;
  const [did, first] = oldMode === GITLINK_MODE ? ['moved', ''] : ['added', 'add it with `git submodule add`, then '];
  return `The run ${did} the submodule ${name}, which is left as it is: ${first}\`git -C ${name} checkout ${oid}\`.`;
}

function noCheckout(path: string): CoppiceError {
  return new CoppiceError('APPLY_FAILED', `${path} is a git directory, and has no working tree to apply to.`, {
    hint: 'Start in a checkout, or name one with --cwd.',
    path,
  });
}
