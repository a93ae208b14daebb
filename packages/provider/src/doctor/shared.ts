// What a run may leave behind in the config and hooks that all worktrees share. They are the user's, so nothing is repaired.
import { existsSync, readlinkSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { expandHome, isInside, isPresent, printable, readIfPresent, statIfPresent } from '@coppice/core';
import { type GitConfig, hooksFolder, readConfig } from '@coppice/git';
import { type Clone, worktreeRecords } from '@coppice/store';
import { describeWrongBare } from '../notices/bare.ts';
import { listHooks } from '../notices/shared-files.ts';
import { word } from '../notices/way-back.ts';
import type { Problem } from './problem.ts';

const LARGEST_SCRIPT_BYTES = 1024 * 1024;

export async function checkSharedState(clone: Clone): Promise<Problem[]> {
  const { commonDir, root } = clone;
  const config = await readConfig(clone.git);
  const bare = describeWrongBare(clone, config);
  const hooks = listHooks(hooksFolder(config, commonDir, root));
  return [
    ...(bare ? [{ problem: 'wrong-bare', ...bare, path: join(commonDir, 'config') }] : []),
    ...checkHooksPath(clone, config),
    ...hooks.flatMap(({ name, path }) => checkHook(clone, name, path)),
  ];
}

function checkHooksPath(clone: Clone, config: GitConfig): Problem[] {
  const folder = expandHome(config.get('core.hookspath') ?? '');
  const fault = isAbsolute(folder) && describeTarget(clone, folder);
  if (!fault) return [];
  return [
    {
      problem: 'dangling-hook',
      message: `core.hooksPath is ${printable(folder)}, ${fault}. Git runs no hooks without it.`,
      hint: `Install your hooks again from your checkout, or unset it: \`git -C ${word(clone.root)} config --unset core.hooksPath\`.`,
      path: folder,
    },
  ];
}

function checkHook(clone: Clone, name: string, path: string): Problem[] {
  const stats = statIfPresent(path);
  const isScript = stats?.isFile() && stats.mode & 0o111 && stats.size <= LARGEST_SCRIPT_BYTES;
  const targets = stats?.isSymbolicLink()
    ? [resolve(path, '..', readlinkSync(path))]
    : listWorktreePaths(clone, (isScript && readIfPresent(path)) || '');
  const target = targets.find((one) => describeTarget(clone, one));
  if (target === undefined) return [];
  return [
    {
      problem: 'dangling-hook',
      message: `The ${printable(name)} hook leads to ${printable(target)}, ${describeTarget(clone, target)}.`,
      hint: `Install it again from your checkout, or remove it: \`rm ${word(path)}\`.`,
      path,
    },
  ];
}

function describeTarget(clone: Clone, path: string): string | undefined {
  if (!existsSync(path)) return 'which is not there';
  const owner = worktreeRecords.list(clone).records.find((record) => isInside(record.path, path));
  return owner && `which will go with the worktree of ${printable(owner.branch)}`;
}

/** Installers such as pre-commit and lefthook write the folder that they ran in into the script. */
function listWorktreePaths({ context, key, root }: Clone, script: string): string[] {
  const inHome = join(context.home, 'worktrees', key) + sep;
  const inCheckout = script
    .split(root + sep)
    .slice(1)
    .map((rest) => /^[^\s'"]*?-[0-9a-f]{10}(?=\/)/.exec(rest)?.[0]);
  return [
    ...script
      .split(inHome)
      .slice(1)
      .map((rest) => inHome + (/^[\w-]+/.exec(rest)?.[0] ?? '')),
    // The setting `path` puts worktrees there, each under a name that ends in a hash.
    ...inCheckout
      .flatMap((path) => (path ? [join(root, path)] : []))
      .filter((path) => !isPresent(path) || isPresent(join(path, '.git'))),
  ];
}
