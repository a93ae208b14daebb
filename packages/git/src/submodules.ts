import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ifPresent, isPresent } from '@coppice/core';
import { readConfigEntries } from './config.ts';
import { listRefs, updateRefs } from './refs.ts';
import { type Git, readGit, runGit } from './run.ts';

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
 * Makes `git.cwd` the checkout of a new repository at `gitDir` that borrows the objects of the one at `lender` and has
 * its refs and settings. No network is used, and shallow and partial lenders work too. HEAD is left at `commit`,
 * with no files checked out.
 */
export async function borrowRepository(git: Git, gitDir: string, lender: string, commit: string): Promise<void> {
  const from = { ...git, gitDir: lender };
  const format = commit.length === 64 ? 'sha256' : 'sha1';
  mkdirSync(dirname(gitDir), { recursive: true });
  await runGit(git, ['init', '--quiet', '--template=', `--object-format=${format}`, `--separate-git-dir=${gitDir}`]);
  const objects = await readGit(from, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  mkdirSync(join(gitDir, 'objects', 'info'), { recursive: true });
  writeFileSync(join(gitDir, 'objects', 'info', 'alternates'), `${objects}\n`);
  mkdirSync(join(gitDir, 'info'), { recursive: true });
  for (const file of ['shallow', 'info/exclude', 'info/attributes']) {
    ifPresent(() => copyFileSync(join(dirname(objects), file), join(gitDir, file)));
  }
  const config = join(gitDir, 'config');
  for (const [key, value] of await readConfigEntries(from, ['--local'])) {
    if (!OWN_KEYS.test(key))
      await runGit(git, [
        'config',
        '--file',
        config,
        key.startsWith('core.') ? '--replace-all' : '--add',
        '--',
        key,
        value,
      ]);
  }
  await runGit(git, ['config', '--file', config, '--', 'core.worktree', git.cwd]);
  const refs = await listRefs(from, ['refs/heads', 'refs/remotes', 'refs/tags']);
  await updateRefs(
    git,
    [...refs].map(([ref, to]) => ({ ref, to })),
    'submodule',
  );
  await updateRefs(git, [{ ref: 'HEAD', to: commit }], 'submodule');
}

/** Copies `commits`, with all that they reach, from the repository at `from` into `git`'s. It sets no ref. */
export async function copyCommits(git: Git, from: string, commits: readonly string[]): Promise<void> {
  const objects = await readGit(git, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  const known = [...(await listRefs(git, ['refs'])).values()];
  // With the receiver as an alternate, its tips can be named, and --local leaves out whatever it has.
  const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects), GIT_WORK_TREE: git.cwd };
  const input = `${[...commits, '--not', ...known].join('\n')}\n`;
  const args = ['pack-objects', '--quiet', '--revs', '--local', '--non-empty', join(objects, 'pack', 'pack')];
  await runGit({ ...git, gitDir: from }, args, { input, env });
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
