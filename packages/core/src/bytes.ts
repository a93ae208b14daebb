// A file name is any bytes. Those that are not UTF-8 travel through strings as lone surrogates (U+DC80 to U+DCFF).
import { isUtf8 } from 'node:buffer';

const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function decodeBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (text) => {
    const run = Buffer.from(text, 'latin1');
    return isUtf8(run) ? run.toString() : Array.from(run, (byte) => String.fromCharCode(0xdc00 + byte)).join('');
  });
}

export function encodeBytes(text: string): Buffer {
  if (!ESCAPED_BYTE.test(text)) return Buffer.from(text);
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))));
}

/** The form of a path that `node:fs` needs. */
export function fsPath(path: string): string | Buffer {
  return ESCAPED_BYTE.test(path) ? encodeBytes(path) : path;
}
