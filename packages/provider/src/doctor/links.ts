// The small files that tie a worktree to its clone. Each has only one right content, so writing it can lose nothing.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isPresent, printable, randomId, readIfPresent, realPath } from '@coppice/core';
import {
  misleadsWorktrees,
  pinWorkTree,
  readConfig,
  readGitLink,
  readRegistration,
  setLockReason,
  setRegisteredPath,
} from '@coppice/git';
import { type Clone, lockReasonFor, markRegistration } from '@coppice/store';
import { type Examined, listExamined, readWholeMark } from './examined.ts';
import { type Problem, setAside } from './problem.ts';
import { writeGitLink } from './relink.ts';

const REFTABLE_HEAD = 'ref: refs/heads/.invalid\n';

export async function checkLinks(clone: Clone): Promise<Problem[]> {
  const needsPin = misleadsWorktrees(await readConfig(clone.git));
  return (await listExamined(clone)).flatMap((worktree) => {
    const damaged = Object.entries(listRepairs(clone, worktree, needsPin)).flatMap(([name, write]) =>
      write ? { name, write } : [],
    );
    if (damaged.length === 0) return [];
    const { branch, path } = worktree;
    return {
      problem: 'broken-registration',
      message: `These files, which tie the worktree for ${printable(branch)} to its clone, are damaged or gone: ${damaged.map(({ name }) => name).join(', ')}.`,
      hint: "`coppice doctor --fix` writes them again, and leaves the worktree's files as they are.",
      path,
      branch,
      repair: async (): Promise<undefined> => {
        for (const { write } of damaged) await write();
      },
    };
  });
}

/** For each file its repair, or false if it is whole. */
function listRepairs(
  clone: Clone,
  { path, gitDir, record }: Examined,
  needsPin: boolean,
): Record<string, false | (() => unknown)> {
  const read = (name: string): string | undefined => readIfPresent(join(gitDir, name));
  const writing = (name: string, text: string) => (): void => writeFileSync(join(gitDir, name), text);
  const common = /^[^\0\r\n]+/.exec(read('commondir') ?? '')?.[0] ?? '';
  const { lockReason } = readRegistration(gitDir);
  const isReftable = isPresent(join(clone.commonDir, 'reftable'));
  const isSparse = isPresent(join(gitDir, 'info', 'sparse-checkout'));
  const config = read('config.worktree');
  return {
    '.git': readGitLink(path) !== realPath(gitDir) && (() => writeGitLink(path, gitDir)),
    gitdir: !isRegisteredAt(gitDir, path) && (() => setRegisteredPath(gitDir, path)),
    commondir: realPath(resolve(gitDir, common)) !== clone.commonDir && writing('commondir', '../..\n'),
    'coppice-id': !readWholeMark(gitDir) && (() => markRegistration(gitDir, record?.id ?? randomId())),
    // `git worktree lock` writes an empty file too, but cannot while a run has the lock.
    locked:
      record?.state === 'active' &&
      /^\0*$/.test(lockReason ?? 'none') &&
      (() => setLockReason(gitDir, lockReasonFor(record.runId))),
    HEAD: isReftable && read('HEAD') !== REFTABLE_HEAD && writing('HEAD', REFTABLE_HEAD),
    reftable: isReftable && !isPresent(join(gitDir, 'reftable')) && (() => mkdirSync(join(gitDir, 'reftable'))),
    // Without its settings, all that a sparse checkout leaves out would be delivered as deleted.
    'config.worktree':
      config !== undefined &&
      (config.includes('\0') || !/^\s*([[#;]|$)/.test(config) || ((isSparse || needsPin) && config === '')) &&
      (async () => {
        setAside(clone, join(gitDir, 'config.worktree'));
        writing('config.worktree', isSparse ? '[core]\n\tsparseCheckout = true\n' : '')();
        if (needsPin) await pinWorkTree(clone.git, gitDir, path);
      }),
  };
}

function isRegisteredAt(gitDir: string, path: string): boolean {
  const registered = readRegistration(gitDir).path;
  return registered !== undefined && !registered.includes('\0') && realPath(registered) === realPath(path);
}
