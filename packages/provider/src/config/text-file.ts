import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { CoppiceError, formatBytes, ifPresent } from '@coppice/core';

const LARGEST = 1 << 20;

/** Reads a file of settings or patterns however an editor saved it. Undefined if there is none. */
export function readTextFile(file: string): string | undefined {
  const stats = ifPresent(() => statSync(file, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  if (!stats.isFile()) throw invalidFile(file, 'it is not a regular file.', 'Remove it, or put a file there.');
  if (stats.size > LARGEST) {
    throw invalidFile(file, `it is larger than ${formatBytes(LARGEST)}.`, 'Check that it is the file that you meant.');
  }
  const text = decode(readFileSync(file));
  if (text.includes('\0')) throw invalidFile(file, 'it is not text.', 'Save it as UTF-8.');
  // Files that were joined have a byte order mark at the start of each part.
  return text.replace(/\r*\n|\r/g, '\n').replace(/^\ufeff+/gm, '');
}

export function invalidFile(file: string, what: string, hint: string, line?: number): CoppiceError {
  return new CoppiceError('INVALID_CONFIG', `${file}${line ? `:${line}` : ''}: ${what}`, { hint, path: file });
}

/** Without a byte order mark, UTF-16 shows by the zero byte beside its first character. */
function decode(bytes: Buffer): string {
  if (bytes.length % 2 === 0) {
    if ((bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0) return bytes.toString('utf16le');
    if ((bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0) return bytes.swap16().toString('utf16le');
  }
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}
