import {
  appendFileSync,
  constants,
  copyFileSync,
  linkSync,
  mkdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { allOf, encodeBytes, hasCode, ifPresent, isPresent, listFolder, randomId, readIfPresent } from '@coppice/core';
import { formatConfig, readConfigEntries } from './config.ts';
import { listRefs, updateRefs } from './refs.ts';
import { type Git, readGit, runGit, toLines } from './run.ts';

/** Settings that describe where a repository is and how it is stored, which a copy decides for itself. */
const OWN_KEYS = /^(extensions\.|core\.(repositoryformatversion|worktree|bare|sparsecheckout|logallrefupdates))/;

/** Maps each path in a checkout's `.gitmodules` to the submodule's name. */
export async function readSubmoduleNames(git: Git): Promise<Map<string, string>> {
  const file = join(git.cwd, '.gitmodules');
  const entries = isPresent(file) ? await readConfigEntries(git, ['--file', file]) : [];
  const names = entries.flatMap(([key, path]): [string, string][] => {
    const name = /^submodule\.(.+)\.path$/.exec(key)?.[1];
    // The name becomes a path below the git directory, and must stay there.
    return name && !/(^|[/\\])\.\.([/\\]|$)/.test(name) ? [[path, name]] : [];
  });
  return new Map(names);
}

/**
 * Makes `git.cwd` the checkout of a new repository at `gitDir` with the objects, refs and settings of the one at
 * `lender`. No network is used, and shallow and partial lenders work too. HEAD is left at `commit`, with no files
 * checked out.
 */
export async function borrowRepository(git: Git, gitDir: string, lender: Git, commit: string): Promise<void> {
  const format = commit.length === 64 ? 'sha256' : 'sha1';
  const init = ['init', '--quiet', '--template=', `--object-format=${format}`, `--separate-git-dir=${gitDir}`];
  mkdirSync(dirname(gitDir), { recursive: true });
  const [refs, settings, from] = await allOf([
    // Read before the objects are linked, so that each ref's objects are there.
    listRefs(lender, ['refs/heads', 'refs/remotes', 'refs/tags']),
    readConfigEntries(lender, ['--local']),
    readGit(lender, ['rev-parse', '--path-format=absolute', '--git-common-dir']),
    runGit({ ...git, isTop: false }, init),
  ]);
  linkObjects(from, gitDir);
  mkdirSync(join(gitDir, 'info'), { recursive: true });
  for (const file of ['shallow', 'info/exclude', 'info/attributes']) {
    ifPresent(() => copyFileSync(join(from, file), join(gitDir, file)));
  }
  const copied = settings.filter(([key]) => !OWN_KEYS.test(key));
  appendFileSync(join(gitDir, 'config'), encodeBytes(formatConfig([...copied, ['core.worktree', git.cwd]])));
  const updates = [...refs].map(([ref, to]) => ({ ref, to }));
  await updateRefs(git, updates, 'submodule');
  await updateRefs(git, [{ ref: 'HEAD', to: commit }], 'submodule');
}

/** Copies `commits`, with all that they reach, from the repository at `from` into `git`'s. It sets no ref. */
export async function copyCommits(git: Git, from: string, commits: readonly string[]): Promise<void> {
  const objects = await readGit(git, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  const known = [...(await listRefs(git, ['refs'])).values()];
  // With the receiver as an alternate, its tips can be named, and --local leaves out whatever it has.
  const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects), GIT_WORK_TREE: git.cwd };
  const input = toLines([...commits, '--not', ...known]);
  const args = ['pack-objects', '--quiet', '--revs', '--local', '--non-empty', join(objects, 'pack', 'pack')];
  await runGit({ ...git, gitDir: from }, args, { input, env });
  linkLargeFiles(from, dirname(objects));
}

/** Clones the submodules at `paths`, and those inside them, from their remotes. */
export async function fetchSubmodules(git: Git, paths: readonly string[]): Promise<void> {
  await runGit(git, ['submodule', 'update', '--quiet', '--init', '--recursive', '--checkout', '--', ...paths]);
}

/** The checkout that the submodule's repository at `git.gitDir` belongs to. */
export async function readWorktreeOf(git: Git): Promise<string | undefined> {
  const path = new Map(await readConfigEntries(git, ['--local'])).get('core.worktree');
  return path && resolve(git.gitDir ?? git.cwd, path);
}

/** Lets a submodule's repository be used once its checkout is gone. */
export async function forgetWorktree(git: Git, gitDir: string): Promise<void> {
  await runGit(git, ['config', '--file', join(gitDir, 'config'), '--unset-all', 'core.worktree'], { allow: [5] });
}

/**
 * Gives the repository at `to` the objects of the one at `from`, as `git clone --local` does. Unlike alternates,
 * hard links outlive a gc, a move or the deletion of `from`.
 */
function linkObjects(from: string, to: string): void {
  const objects = join(from, 'objects');
  // Packs last: a repack that runs meanwhile writes its pack before it deletes loose objects.
  for (const name of [...listFolder(objects).filter((entry) => /^[0-9a-f]{2}$/.test(entry)), 'pack']) {
    linkTree(join(objects, name), join(to, 'objects', name));
  }
  const alternates = readIfPresent(join(objects, 'info', 'alternates'))?.split('\n');
  if (alternates) {
    const lines = alternates.map((line) => (/^[^#"]/.test(line) ? resolve(objects, line) : line));
    mkdirSync(join(to, 'objects', 'info'), { recursive: true });
    writeFileSync(join(to, 'objects', 'info', 'alternates'), lines.join('\n'));
  }
  linkLargeFiles(from, to);
}

/** Git LFS keeps its content beside git's objects. */
export function linkLargeFiles(from: string, to: string): void {
  linkTree(join(from, 'lfs', 'objects'), join(to, 'lfs', 'objects'));
}

function linkTree(from: string, to: string): void {
  const stats = ifPresent(() => statSync(from));
  if (stats?.isDirectory()) {
    for (const name of listFolder(from)) linkTree(join(from, name), join(to, name));
  } else if (stats && !isPresent(to)) {
    mkdirSync(dirname(to), { recursive: true });
    ifPresent(() => linkFile(from, to));
  }
}

export function linkFile(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return;
    // Another file system, or one without hard links. Half a copy must never have an object's name.
    const draft = `${to}.${randomId()}.tmp`;
    copyFileSync(from, draft, constants.COPYFILE_FICLONE);
    renameSync(draft, to);
  }
}
