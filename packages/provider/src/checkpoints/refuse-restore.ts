import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fetchSubmoduleState, findInTheWay, type PresentState, type StoredCheckpoint } from '@coppice/capture';
import { CoppiceError, fsPath, isPresent, listNames, printable, statIfPresent } from '@coppice/core';
import { areObjectsWhole, diffTrees, findCheckouts, type Git, readStatus, type TreeChange } from '@coppice/git';
import { branchInUse, objectsMissing, type PresentWorktree } from '@coppice/store';

const LARGEST_COMPARED = 64 << 20;

/** Throws if going from `state` to `wanted` would lose something or cannot work. */
export async function refuseRestore(
  { run, gitDir }: PresentWorktree,
  state: PresentState,
  wanted: StoredCheckpoint,
): Promise<void> {
  const { clone, branch, record } = run;
  const refuse = (why: string, hint: string, files?: string[]): CoppiceError =>
    new CoppiceError('RESTORE_FAILED', `${why} Nothing was changed.`, { hint, branch, path: record.path, files });
  const lock = [...state.checkouts, { gitDir }].map((one) => join(one.gitDir, 'index.lock')).find(isPresent);
  if (lock)
    throw refuse('Git is at work in the worktree.', `Let it finish. If no git is running, delete ${printable(lock)}.`);
  if (!(await areObjectsWhole(clone.git, [wanted.commit, '--not', record.startCommit])))
    throw objectsMissing(wanted.ref);
  if (state.headBranch !== branch && (wanted.note.headBranch === branch || wanted.note.tip !== state.tip)) {
    const [other] = (await findCheckouts(clone.git, clone.commonDir, branch)).filter((path) => path !== record.path);
    if (other) throw branchInUse(branch, other);
  }

  const added = (changes: TreeChange[], prefix = ''): string[] =>
    changes.flatMap(({ path, status }) => (status === 'added' ? prefix + path : []));
  const top = state.checkouts[0]?.git ?? clone.git;
  // Undoing the restore keeps an ignored file only if the checkpoint has left it untracked.
  const staged = wanted.note.index ?? wanted.note.head;
  const untracked = new Set(added(await diffTrees(top, staged, wanted.tree)));
  const isThere = ({ path, oid }: TreeChange): boolean =>
    untracked.has(path) && hasContent(join(record.path, path), oid);
  const paths = added((await diffTrees(top, state.tree, wanted.tree)).filter((change) => !isThere(change)));
  for (const checkout of state.checkouts.slice(1)) {
    const { git, prefix } = checkout;
    const [now, then] = [state, wanted.note].map((one) => one.submodules.find(({ path }) => `${path}/` === prefix));
    if (!now || !then || (now.files === then.files && now.head === then.head)) continue;
    const staged = (await listOnlyStaged({ ...git, indexFile: join(checkout.gitDir, 'index') })).map(
      (path) => prefix + path,
    );
    if (staged.length > 0) {
      const why = `A submodule has staged content that differs from its files, which no checkpoint keeps: ${listNames(staged)}.`;
      throw refuse(why, 'Commit or unstage it there, and restore again.', staged);
    }
    if (now.files === then.files) continue;
    const obstacle = await fetchSubmoduleState(clone, checkout, then);
    if (obstacle) throw refuse(obstacle, 'Fetch it there, or choose another checkpoint.');
    paths.push(...added(await diffTrees(git, now.files, then.files), prefix));
  }
  const inTheWay = findInTheWay(record.path, state.leftOut, paths);
  if (inTheWay.length === 0) return;
  const why = `Ignored files, sidecars or repositories stand where the checkpoint has files: ${listNames(inTheWay)}.`;
  throw refuse(
    why,
    `No checkpoint would keep them. Move them out of ${printable(record.path)}, and restore again.`,
    inTheWay,
  );
}

async function listOnlyStaged(git: Git): Promise<string[]> {
  const { entries, staged, modified, deleted } = await readStatus(git);
  const [isStaged, isChanged] = [new Set(staged), new Set([...modified, ...deleted])];
  return entries.flatMap(({ path, mode }) =>
    mode !== '160000' && isStaged.has(path) && isChanged.has(path) ? path : [],
  );
}

/** An ignored file that is as the checkpoint has it is not in the way. */
function hasContent(file: string, oid: string): boolean {
  const stats = statIfPresent(file);
  if (!stats?.isFile() || stats.size > LARGEST_COMPARED) return false;
  const hash = createHash(oid.length === 40 ? 'sha1' : 'sha256').update(`blob ${stats.size}\0`);
  return hash.update(readFileSync(fsPath(file))).digest('hex') === oid;
}
