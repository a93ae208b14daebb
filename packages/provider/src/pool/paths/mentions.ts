// Installed files often name the folder that they were installed in: shims, shebangs, editable installs.
import { closeSync, openSync, readSync } from 'node:fs';
import { fsPath } from '@coppice/core';

/** `binary` cannot be rewritten, since a name of another length would shift its content. `disposable` is made again on demand. */
export type Mention = 'text' | 'binary' | 'disposable';

const CHUNK = 1 << 20;
const LARGEST_TEXT = 64 << 20;
const DISPOSABLE = /\/__pycache__\/[^/]+\.pyc$|\/node_modules\/\.cache\//;

let buffer: Buffer | undefined;

/** Undefined if the file has none of `names`. */
export function findMention(file: string, names: readonly Buffer[]): Mention | undefined {
  buffer ??= Buffer.allocUnsafe(CHUNK);
  const overlap = Math.max(...names.map((name) => name.length));
  const descriptor = openSync(fsPath(file), 'r');
  let [isNamed, isBinary] = [false, false];
  try {
    for (let at = 0, size = CHUNK; size === CHUNK; at += CHUNK - overlap) {
      size = readSync(descriptor, buffer, 0, CHUNK, at);
      const chunk = buffer.subarray(0, size);
      isNamed ||= names.some((name) => chunk.includes(name));
      isBinary ||= chunk.includes(0) || at > LARGEST_TEXT;
    }
  } finally {
    closeSync(descriptor);
  }
  if (!isNamed) return undefined;
  if (!isBinary) return 'text';
  return DISPOSABLE.test(file) ? 'disposable' : 'binary';
}
