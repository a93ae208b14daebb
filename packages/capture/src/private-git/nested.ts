// Worktrees that the run added are registered in its private directory only.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isInside, removeFile } from '@coppice/core';
import { listRegistrations, type Registration, readGitLink, setRegisteredPath } from '@coppice/git';
import { withRepositoryLock } from '@coppice/store';
import { gitAt } from '../tree/submodule-repositories.ts';
import { detachUnlessOn } from './collect.ts';
import type { PrivateDirectory } from './layout.ts';
import { listNamedObjects } from './registration.ts';
import { listKnown } from './save.ts';
import { withObjectsInClone } from './transfer.ts';

/** For each folder that the sandbox has for itself, such as /tmp, where that is outside. */
export type PrivatePaths = Readonly<Record<string, string>>;

export function listNested({ commonDir, gitDir }: PrivateDirectory): Registration[] {
  return listRegistrations(commonDir).filter((one) => one.gitDir !== gitDir && one.path !== undefined);
}

/** Registers them in the clone, where they are saved and removed like those of any run. Can be repeated. */
export async function handOverNested(own: PrivateDirectory, privatePaths: PrivatePaths): Promise<void> {
  const { clone, record } = own;
  for (const { gitDir, path: inside = '' } of listNested(own)) {
    const before = join(clone.commonDir, 'worktrees', basename(gitDir));
    const after = `${before}-${record.id}`;
    const moved = Object.entries(privatePaths).flatMap(([seen, real]) =>
      isInside(seen, inside) ? join(real, inside.slice(seen.length)) : [],
    );
    const path = [...moved, inside].find((folder) => [before, after].includes(readGitLink(folder) ?? ''));
    if (!path) continue;
    const from = gitAt(own.git, gitDir);
    await detachUnlessOn({ git: from, gitDir });
    const tips = await listNamedObjects({ git: from, gitDir });
    await withObjectsInClone(own, { from, tips, known: await listKnown(own) }, async () => {
      // Outside the sandbox, the programs that this names must not be started.
      removeFile(join(gitDir, 'config.worktree'));
      // The link first, since a second try knows the folder by either name.
      writeFileSync(join(path, '.git'), `gitdir: ${after}\n`);
      await withRepositoryLock(clone, record.id, () => {
        setRegisteredPath(gitDir, path);
        mkdirSync(dirname(after), { recursive: true });
        renameSync(gitDir, after);
      });
    });
  }
}
