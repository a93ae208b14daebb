import { chmodSync, lstatSync, readFileSync, symlinkSync, unlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { readTarget } from '@coppice/capture';
import { decodeBytes, encodeBytes, fsPath, removeFile, shellWord } from '@coppice/core';

/** Changes the paths in the content of `file`, or in the target of a link. */
export type Rewrite = (text: string, file: string) => string;

/** Linux cuts a longer first line short. */
const LONGEST_SHEBANG = 255;

/**
 * Writes a text file or a link to `to`, which may be `from` itself, with its paths rewritten and its mode and time kept.
 * Returns false if it is a script that can no longer name its interpreter.
 */
export function rewriteFile(from: string, to: string, rewrite: Rewrite): boolean {
  const stats = lstatSync(fsPath(from));
  if (stats.isSymbolicLink()) {
    const target = rewrite(readTarget(from), to);
    removeFile(to);
    symlinkSync(fsPath(target), fsPath(to));
    return true;
  }
  const before = decodeBytes(readFileSync(fsPath(from)));
  const after = rewrite(before, to);
  const mended = mendShebang(before, after, (path) => rewrite(path, to));
  // A new file, in case the old one is a hard link.
  if (from === to) unlinkSync(fsPath(to));
  writeFileSync(fsPath(to), encodeBytes(mended ?? after), { flag: 'wx', mode: 0o600 });
  chmodSync(fsPath(to), stats.mode);
  utimesSync(fsPath(to), stats.atimeMs / 1000, stats.mtimeMs / 1000);
  return mended !== undefined;
}

/** For names that are too rare to occur by chance, and that no quoting changes. */
export function replaceNames(pairs: readonly (readonly [string, string])[]): Rewrite {
  return (text) => pairs.reduce((result, [from, to]) => result.replaceAll(from, () => to), text);
}

/** How a folder is written in plain text, in a file URL and in JSON that keeps to ASCII. */
export function spellingsOf(folder: string): string[] {
  const bytes = encodeBytes(folder).toString('latin1');
  const hex = (text: string, width: number): string => text.charCodeAt(0).toString(16).padStart(width, '0');
  return [
    folder,
    bytes.replace(/[^\w/.~-]/g, (byte) => `%${hex(byte, 2).toUpperCase()}`),
    JSON.stringify(folder)
      .slice(1, -1)
      .replace(/[\x80-\uffff]/g, (unit) => `\\u${hex(unit, 4)}`),
  ];
}

/** Replaces `from` where it is a whole path or the start of one. `shouldMove` is given the rest of that path. */
export function replacePaths(
  from: string,
  to: string,
  shouldMove: (rest: string, file: string) => boolean = () => true,
): Rewrite {
  const [plain, inUrl, inJson] = spellingsOf(to);
  const choices = spellingsOf(from).map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const start = String.raw`(file://|(?<=^|[^\w.~-]|\s-[A-Za-z]|:-))`;
  const pattern = new RegExp(String.raw`${start}(?:${choices.join('|')})(?![\w.~@+%-])(?=([^\s"'\x60:;,)]*))`, 'g');
  return (text, file) =>
    text.replace(pattern, (whole, scheme: string, rest: string) => {
      if (!shouldMove(rest, file)) return whole;
      return scheme + (scheme ? inUrl : file.endsWith('.json') ? inJson : plain);
    });
}

/** The kernel ends an interpreter's path at a space, and reads only so much of the line. */
function mendShebang(before: string, after: string, rewrite: (path: string) => string): string | undefined {
  const [, old, flags = ''] = /^#! *(\S+)(.*)/.exec(before) ?? [];
  const interpreter = old && rewrite(old);
  if (!interpreter || interpreter === old) return after;
  const fits = (line: string): boolean => Buffer.byteLength(line) <= LONGEST_SHEBANG;
  if (!/\s/.test(interpreter) && fits(`#!${interpreter}${flags}`)) return after;
  const command = shellWord(interpreter) + flags;
  const body = after.replace(/^.*/, '');
  // The shell runs the `exec`, which to Python is part of a string.
  if (/\/(python|pypy)[^/]*$/.test(interpreter)) return `#!/bin/sh\n''':'\nexec ${command} "$0" "$@"\n'''${body}`;
  const line = `#!/usr/bin/env -S ${command}`;
  return fits(line) ? line + body : undefined;
}
