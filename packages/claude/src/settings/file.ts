// Reads and writes one of Claude Code's settings files.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import {
  attempt,
  CoppiceError,
  hasCode,
  ifPresent,
  isPresent,
  messageOf,
  printable,
  randomId,
  realPath,
  removeFile,
} from '@coppice/core';
import { type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser/lib/esm/main.js';
import * as z from 'zod/mini';

const BOM = '\ufeff';
const group = z.looseObject({ hooks: z.optional(z.array(z.looseObject({ command: z.optional(z.unknown()) }))) });
export const hooksSchema = z.record(z.string(), z.array(group));
const schema = z.looseObject({ hooks: z.optional(hooksSchema) });

export type Settings = z.infer<typeof schema>;

export interface SettingsFile {
  path: string;
  /** Valid JSON, with no byte order mark. A missing or blank file reads as an empty object. */
  text: string;
  hasBom: boolean;
}

export function readSettingsFile(path: string): SettingsFile {
  const folder = dirname(path);
  if (isPresent(folder) && !ifPresent(() => statSync(folder))?.isDirectory())
    throw unusable(folder, 'is not a folder', 'Move it away');
  const stats = ifPresent(() => statSync(path));
  if (!stats && isPresent(path)) throw unusable(path, 'is a link that leads nowhere', 'Mend or delete the link');
  if (stats && !stats.isFile()) throw unusable(path, 'is not a file', 'Move it away');
  const bytes = stats && readFileSync(path);
  const whole = attempt(() => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes));
  if (whole === undefined) throw unusable(path, 'is not UTF-8 text', 'Save it as UTF-8');
  const hasBom = whole.startsWith(BOM);
  const text = whole.trim() === '' ? '{}\n' : whole.slice(hasBom ? 1 : 0);

  const fault = findSyntaxFault(text);
  if (fault) throw unusable(path, `is not JSON: ${fault}`, 'Mend that line');
  const issue = schema.safeParse(JSON.parse(text)).error?.issues[0];
  if (issue) {
    const subject = issue.path.length > 0 ? `"${printable(issue.path.join('.'))}"` : 'its content';
    const kind = 'expected' in issue && issue.expected === 'array' ? 'a list' : 'an object';
    throw unusable(path, `is not a settings file: ${subject} must be ${kind}`, 'Mend it');
  }
  return { path, text, hasBom };
}

/** For the text of a `SettingsFile`, also after an edit. */
export function parseSettings(text: string): Settings {
  return JSON.parse(text);
}

/** Claude Code watches the file, so it must never see a part. A link stays a link, and the file keeps its owner and mode. */
export function writeSettingsFile({ path, text, hasBom }: SettingsFile): void {
  const target = realPath(path);
  const before = ifPresent(() => statSync(target));
  const draft = `${target}.${randomId()}.tmp`;
  try {
    if (before) accessSync(target, constants.W_OK);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, (hasBom ? BOM : '') + text, { mode: before?.mode, flush: true });
    if (before) chmodSync(draft, before.mode);
    if (before && process.getuid?.() === 0) chownSync(draft, before.uid, before.gid);
    renameSync(draft, target);
  } catch (error) {
    attempt(() => removeFile(draft));
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS')) throw error;
    throw new CoppiceError('NOT_WRITABLE', `${target} cannot be written (${messageOf(error)}).`, {
      hint: 'Make the file and its folder writable, then try again.',
      path,
      cause: error,
    });
  }
}

function findSyntaxFault(text: string): string | undefined {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return undefined;
  const before = text.slice(0, first.offset);
  const lineOf = (start: string): string => `line ${start.split(/\r\n?|\n/).length}`;
  const name = printParseErrorCode(first.error);
  if (name === 'InvalidCommentToken') return `${lineOf(before)} has a comment`;
  if (before.trimEnd().endsWith(',') && /[\]}]/.test(text.charAt(first.offset)))
    return `${lineOf(before.trimEnd())} has a trailing comma`;
  if (name === 'EndOfFileExpected') return `${lineOf(before)} has text after the end`;
  return `${name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase()} on ${lineOf(before)}`;
}

function unusable(path: string, why: string, remedy: string): CoppiceError {
  return new CoppiceError('INVALID_CONFIG', `${path} ${why}.`, {
    hint: `${remedy}, then try again. Nothing was changed.`,
    path,
  });
}
