// Cheap readings by which a caller tells whether another git has been at work in a checkout.
import { join } from 'node:path';
import { readIfPresent } from '@coppice/core';
import { type Git, readGit } from './run.ts';

export interface ListedEntry {
  /** The mode, the object, the stage and the flags that hide an edit. */
  content: string;
  oid: string;
  /** Only for comparison: git does not promise its format. */
  statData: string;
}

/** The entries of `git.indexFile` by path. */
export async function readIndexEntries(git: Git): Promise<Map<string, ListedEntry>> {
  const text = await readGit(git, ['ls-files', '-z', '-v', '--stage', '--debug']);
  const entries = new Map<string, ListedEntry>();
  for (const match of `${text}\n`.matchAll(/(\S \d+ (\w+) \d)\t([^\0]*)\0((?: .*\n)*)/g)) {
    const [, content = '', oid = '', path = '', statData = ''] = match;
    entries.set(path, { content, oid, statData });
  }
  return entries;
}

/** Starts no process where the files of the refs show that it is. */
export async function isHeadAt(
  git: Git,
  { gitDir, commonDir }: { gitDir: string; commonDir: string },
  commit: string,
): Promise<boolean> {
  const head = readIfPresent(join(gitDir, 'HEAD'));
  const ref = /^ref: (.*)\n$/.exec(head ?? '')?.[1];
  const loose = ref === undefined ? head : readIfPresent(join(commonDir, ref));
  if (loose === `${commit}\n`) return true;
  if (loose === undefined && readIfPresent(join(commonDir, 'packed-refs'))?.includes(`${commit} ${ref}\n`)) return true;
  return (await readGit(git, ['rev-parse', '--quiet', '--verify', 'HEAD'], { allow: [1] })) === commit;
}
