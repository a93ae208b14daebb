// Damage that makes sound work look lost. A repair could then do harm, so none is made while it lasts.
import { join, resolve } from 'node:path';
import { isPresent, listNames, printable, readIfPresent, realPath } from '@coppice/core';
import { listLooseRefs } from '@coppice/git';
import type { Clone } from '@coppice/store';
import type { Problem } from './problem.ts';

export function checkReachable({ commonDir }: Clone): Problem[] {
  return [...checkAlternates(join(commonDir, 'objects'), new Set()), ...checkPackedRefs(commonDir)];
}

/** An alternate is another folder of objects that the repository borrows from. It may have alternates of its own. */
function checkAlternates(objects: string, seen: Set<string>): Problem[] {
  const file = join(objects, 'info', 'alternates');
  const lines = readIfPresent(file)?.match(/^[^#"\n].*/gm) ?? [];
  return lines.flatMap((line) => {
    const path = realPath(resolve(objects, line));
    if (seen.has(path)) return [];
    if (isPresent(path)) return checkAlternates(path, seen.add(path));
    return {
      problem: 'missing-objects',
      message: `The clone borrows objects from ${printable(path)}, which is not there.`,
      hint: `Bring it back. If it is gone for good, delete its line in ${file}. Then run \`coppice doctor\` again.`,
      path: file,
    };
  });
}

/** Git takes an empty file for one with no refs, so only the logs show that some are gone. */
function checkPackedRefs(commonDir: string): Problem[] {
  const [path, logs] = [join(commonDir, 'packed-refs'), join(commonDir, 'logs')];
  const lost = readIfPresent(path) === '' ? listLooseRefs(logs).filter((ref) => !isPresent(join(commonDir, ref))) : [];
  if (lost.length === 0) return [];
  const hint =
    `Run no \`git gc\`. Restore the file from a backup, or make each ref again at the second commit on the last line of ` +
    `its log in ${logs}. Tags have no log. Then delete the empty file, and run \`coppice doctor\` again.`;
  return [
    { problem: 'damaged-ref', message: `${path} is empty, and these refs are gone: ${listNames(lost)}.`, hint, path },
  ];
}
