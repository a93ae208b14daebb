// While one `git gc --prune=now` follows another, a loose object may not last until a ref reaches it. The objects are
// then written to a folder that no gc sees, and enter the clone as a pack that git is told to keep meanwhile.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, randomId, removeFile } from '@coppice/core';
import { linkPack, listPacks, readObjects, withScratchObjects, writePack } from '@coppice/git';
import { objectsMissing } from '@coppice/store';
import type { Reader } from './present.ts';

/** Unchanged for a worktree with submodules, whose gits would use the same folder. */
export function withOwnObjects(reader: Reader): Reader {
  const { clone, git, gitDir, scratch } = reader;
  if (listFolder(join(gitDir, 'modules')).length > 0) return reader;
  const objects = join(scratch, `objects-${randomId()}`);
  mkdirSync(join(objects, 'pack'), { recursive: true });
  return { ...reader, objects, git: withScratchObjects(git, clone.commonDir, objects) };
}

/** `name` must make a ref of the clone reach `commit`. */
export async function bringIntoClone(reader: Reader, commit: string, name: () => Promise<void>): Promise<void> {
  const { clone, record, git, objects } = reader;
  if (!objects) return name();
  const wanted = await readObjects(git, [commit, '--not', record.startCommit]);
  if (!wanted) throw objectsMissing(record.path);
  await writePack(git, wanted, join(objects, 'pack', 'pack'));
  const [packs, target] = [listPacks(objects), join(clone.commonDir, 'objects')];
  const keepFile = (pack: string): string => join(target, 'pack', `${pack}.keep`);
  try {
    for (const pack of packs) {
      writeFileSync(keepFile(pack), '');
      linkPack(objects, target, pack);
    }
    await name();
  } finally {
    for (const pack of packs) removeFile(keepFile(pack));
  }
}
