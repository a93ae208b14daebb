// The build puts this module in the place of `node:path` for all of Coppice's packages. Bun's own functions turn a
// lone surrogate into U+FFFD, and so would lose the bytes of a name that is not UTF-8 (see bytes.ts).
// Such a byte is spelt with a NUL, which no real path has, for as long as the function works on it.
import path from 'node:path';

const hide = (text: string): string => text.replace(/[\udc80-\udcff]/gu, (byte) => `\0${byte.charCodeAt(0)}`);
const restore = (text: string): string => text.replace(/\0(\d{5})/g, (_all, code) => String.fromCharCode(Number(code)));

function keepingBytes(operation: (...paths: string[]) => string): (...paths: string[]) => string {
  if (!process.versions.bun) return operation;
  // What is not text is passed on, for the function to refuse.
  return (...paths) => restore(operation(...paths.map((one) => (typeof one === 'string' ? hide(one) : one))));
}

function wrap(original: typeof path): typeof path {
  const names = ['basename', 'dirname', 'extname', 'join', 'normalize', 'relative', 'resolve'] as const;
  const parse = (text: string): path.ParsedPath => {
    const { root, dir, base, name, ext } = original.parse(hide(text));
    return { root, dir: restore(dir), base: restore(base), name: restore(name), ext: restore(ext) };
  };
  return { ...original, ...Object.fromEntries(names.map((name) => [name, keepingBytes(original[name])])), parse };
}

export const { basename, delimiter, dirname, extname, isAbsolute, join, normalize, parse, relative, resolve, sep } =
  wrap(path);
export const posix = wrap(path.posix);
export const win32 = wrap(path.win32);
