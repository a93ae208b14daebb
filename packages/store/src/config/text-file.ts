import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { CoppiceError, formatBytes, ifPresent } from '@coppice/core';

const LARGEST = 1 << 20;
/** A byte order mark, a comment, or what a line has before its comment. */
const PART = /\xef\xbb\xbf|#[^\r\n]*|(?:[^\r\n#]|(?<=[^ \t\r\n])#)+/g;
/** The usual accents and quotation marks in UTF-8, read byte by byte. No word is spelt so in Latin-1. */
const UTF8_SIGN = /[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x9f][\x80-\xbf]/;

/** Reads a file of settings or patterns however an editor saved it. Undefined if there is none. */
export function readTextFile(file: string): string | undefined {
  const stats = ifPresent(() => statSync(file, { throwIfNoEntry: false }));
  // A sandbox hides a file by mounting /dev/null, or a pipe or socket, over it.
  if (!stats || !(stats.isFile() || stats.isDirectory())) return undefined;
  if (!stats.isFile()) throw invalidFile(file, 'it is not a regular file.', 'Remove it, or put a file there.');
  if (stats.size > LARGEST) {
    throw invalidFile(file, `it is larger than ${formatBytes(LARGEST)}.`, 'Check that it is the file that you meant.');
  }
  const text = decode(file, readFileSync(file));
  if (text.includes('\0')) throw invalidFile(file, 'it is not text.', 'Save it as UTF-8.');
  // Files that were joined have a byte order mark at the start of each part.
  return text.replace(/\r*\n|\r/g, '\n').replace(/^\ufeff+/gm, '');
}

export function invalidFile(file: string, what: string, hint: string, line?: number): CoppiceError {
  return new CoppiceError('INVALID_CONFIG', `${file}${line ? `:${line}` : ''}: ${what}`, { hint, path: file });
}

/** Without a byte order mark, UTF-16 shows by the zero byte beside its first character. */
function decode(file: string, bytes: Buffer): string {
  if (bytes.length % 2 === 0) {
    if ((bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0) return bytes.toString('utf16le');
    if ((bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0) return bytes.swap16().toString('utf16le');
  }
  if (isUtf8(bytes)) return bytes.toString();
  // Two editors may have written to the file, so a byte in one place says nothing about another.
  const raw = bytes.toString('latin1');
  return raw.replace(PART, (part: string, at: number) => {
    const own = bytes.subarray(at, at + part.length);
    if (isUtf8(own)) return own.toString();
    if (part.startsWith('#') || !UTF8_SIGN.test(part)) {
      // Without `stream`, Node reads the euro sign and curly quotes as control characters.
      return new TextDecoder('windows-1252').decode(own, { stream: true });
    }
    const line = raw.slice(0, at).split(/\r*\n|\r/).length;
    throw invalidFile(file, 'this line mixes UTF-8 with another encoding.', 'Retype it, and save it as UTF-8.', line);
  });
}
