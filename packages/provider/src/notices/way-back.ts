// What a warning's commands need: shell words, and files that outlive the run. Those are kept in the trash.
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeBytes, printable, randomId, shellWord, writeRecord } from '@coppice/core';
import { type Run, type SharedFile, STORED, storedFile, trashFolder } from '@coppice/store';

export function word(text: string): string {
  return printable(shellWord(text));
}

/** Returns the path of a copy of the file as it was; undefined if it was too large to note. */
export function saveSharedFile(run: Run, { name, link, content, mode }: SharedFile): string | undefined {
  if (link === null && content === null) return undefined;
  const copy = makePlace(run, name.replaceAll('/', '-'));
  if (link !== null) symlinkSync(link, copy);
  else {
    writeFileSync(copy, Buffer.from(content ?? '', 'base64'));
    chmodSync(copy, mode & 0o777);
  }
  return copy;
}

/** Returns a file that lists paths, each with a NUL after it. */
export function savePathList(run: Run, paths: readonly string[]): string {
  const file = makePlace(run, 'paths');
  writeFileSync(file, encodeBytes(paths.map((path) => `${path}\0`).join('')));
  return file;
}

function makePlace({ clone, branch, record }: Run, name: string): string {
  const entry = join(trashFolder(clone.context.home), `${record.runId}-${randomId().slice(0, 4)}`);
  mkdirSync(join(entry, 'files'), { recursive: true, mode: 0o700 });
  const about = { createdAt: new Date().toISOString(), commonDir: clone.commonDir, branch, files: [name] };
  writeRecord(storedFile(STORED.trash, entry), STORED.trash, about);
  return join(entry, 'files', name);
}
