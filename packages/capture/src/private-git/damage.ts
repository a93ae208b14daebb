// A power cut, or the run itself, can leave a private directory that git cannot read. The worktree's files are still
// delivered, so the ending goes on: it saves each commit that is whole, and keeps the directory.
import { copyFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deleteTree, hasCode, ifPresent, isPresent, listFolder, randomId, readIfPresent } from '@coppice/core';
import {
  areObjectsWhole,
  isIndexWhole,
  isRefFileWhole,
  listLooseRefs,
  listRefs,
  readReflog,
  wasKilled,
} from '@coppice/git';
import { STASH_REF, saveUnreachable } from '@coppice/store';
import { gitAt } from '../tree/submodule-repositories.ts';
import { BORROWED_OBJECTS, type PrivateDirectory, withScratch } from './layout.ts';
import { copyFiles, listFilesIn } from './registration.ts';
import { listKnown } from './save.ts';
import { withObjectsInClone } from './transfer.ts';

/** Git passes over an empty ref or log without failing, so these are looked at directly. */
export function hasDamagedFiles({ commonDir, gitDir }: PrivateDirectory): boolean {
  const refs = isPresent(join(commonDir, 'reftable'))
    ? []
    : listLooseRefs(commonDir).map((ref) => join(commonDir, ref));
  const index = join(gitDir, 'index');
  return ![join(gitDir, 'HEAD'), ...refs].every(isRefFileWhole) || (isPresent(index) && !isIndexWhole(index));
}

/** Tells damage from a failure that may pass, such as a full disk or a locked ref in the clone. */
export async function isDamaged(own: PrivateDirectory, error: unknown): Promise<boolean> {
  if (!hasCode(error, 'GIT_FAILED', 'OBJECTS_MISSING') || wasKilled(error)) return false;
  const all = ['HEAD', '--all', '--reflog', '--indexed-objects', '--not', ...(await listKnown(own))];
  return !(await areObjectsWhole(own.git, all));
}

/** Returns a warning. */
export async function salvage(own: PrivateDirectory): Promise<string> {
  const { clone, record } = own;
  const saved = await withScratch(own, async (scratch) => {
    const git = gitAt(clone.git, openObjects(own, scratch));
    const known = await listKnown(own);
    const tips: string[] = [];
    for (const commit of await listCandidates(own)) {
      if (await areObjectsWhole(git, [commit, '--not', ...known])) tips.push(commit);
    }
    return withObjectsInClone({ ...own, git }, { from: git, tips, known }, () =>
      saveUnreachable(clone.git, record.branch, 'detached', tips),
    );
  });
  const kept = join(clone.store, 'damaged', `private-git.${randomId()}`);
  mkdirSync(dirname(kept), { recursive: true });
  deleteTree(join(own.folder, 'programs'));
  renameSync(own.folder, kept);
  const commits =
    saved.length > 0 ? ` The commits that could be read from it are saved as ${saved.join(' and ')}.` : '';
  return `The git directory of the run's sandbox is damaged, and is kept at ${kept}.${commits} The worktree's files are not affected.`;
}

/** A repository with the private directory's objects and nothing else of it. */
function openObjects({ clone, commonDir }: PrivateDirectory, scratch: string): string {
  for (const folder of ['refs', 'objects/info']) mkdirSync(join(scratch, folder), { recursive: true });
  const folders = [join(clone.commonDir, 'objects'), join(commonDir, BORROWED_OBJECTS), join(commonDir, 'objects')];
  writeFileSync(join(scratch, 'objects/info/alternates'), `${folders.filter(isPresent).join('\n')}\n`);
  writeFileSync(join(scratch, 'HEAD'), 'ref: refs/heads/none\n');
  copyFileSync(join(clone.commonDir, 'config'), join(scratch, 'config'));
  ifPresent(() => copyFileSync(join(commonDir, 'shallow'), join(scratch, 'shallow')));
  return scratch;
}

/** Every id in the refs and their logs, but for those that were copied from the clone. */
async function listCandidates(own: PrivateDirectory): Promise<Set<string>> {
  const { folder, commonDir } = own;
  const idsIn = (file: string): string[] =>
    readIfPresent(file)?.match(/\b(?!0{40})[0-9a-f]{40}([0-9a-f]{24})?\b/g) ?? [];
  const registrations = listFolder(join(commonDir, 'worktrees')).map((name) => `worktrees/${name}`);
  const places = ['.', ...registrations].flatMap((at) =>
    ['HEAD', 'packed-refs', 'refs', 'logs'].map((name) => `${at}/${name}`),
  );
  const files = listFilesIn(commonDir, places).filter((path) => !path.includes('/remotes/'));
  const listed = isPresent(join(commonDir, 'reftable')) ? await readTables(own, registrations) : [];
  const copied = new Set(idsIn(join(folder, 'refs')));
  const all = [...files.flatMap((path) => idsIn(join(commonDir, path))), ...listed];
  return new Set(all.filter((oid) => !copied.has(oid)));
}

/** Only git can read reftables. It gets copies, beside a config and HEAD files that are whole. */
function readTables(own: PrivateDirectory, registrations: readonly string[]): Promise<string[]> {
  return withScratch(own, async (scratch) => {
    openObjects(own, scratch);
    const found: string[] = [];
    for (const at of ['.', ...registrations]) {
      const copy = join(scratch, at);
      copyFiles(join(own.commonDir, at), copy, listFilesIn(join(own.commonDir, at), ['reftable']));
      mkdirSync(copy, { recursive: true });
      writeFileSync(join(copy, 'HEAD'), 'ref: refs/heads/none\n');
      if (at !== '.') writeFileSync(join(copy, 'commondir'), '../..\n');
      const git = gitAt(own.clone.git, copy);
      const refs = await listRefs(git, ['refs']).catch((error: unknown) => {
        if (!hasCode(error, 'GIT_FAILED') || wasKilled(error)) throw error;
        return new Map<string, string>();
      });
      for (const [ref, oid] of refs) if (!ref.startsWith('refs/remotes/')) found.push(oid);
      for (const { commit } of await readReflog(git, at === '.' ? STASH_REF : 'HEAD')) found.push(commit);
    }
    return found;
  });
}
