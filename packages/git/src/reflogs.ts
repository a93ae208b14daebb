import { join } from 'node:path';
import { isPresent, readIfPresent } from '@coppice/core';
import { type Git, readFields, readLines, runGit } from './run.ts';

export interface ReflogEntry {
  commit: string;
  subject: string;
}

export interface DatedRef {
  ref: string;
  commit: string;
  /** When the ref was last set, in milliseconds. Without a reflog, the object's date stands in, or else the present. */
  setAt: number;
  /** The reflog's reason; empty if there is none. */
  subject: string;
}

/** A whole line of a log's file, unless it records a deletion. */
const LOG_LINE = /^[0-9a-f]{40,} ((?!0{40})[0-9a-f]{40}(?:[0-9a-f]{24})?) [^\t\n]*(?:\t([^\n]*))?\n/gm;
const WALK = ['log', '--walk-reflogs', '--no-show-signature', '--no-notes'];

/** Newest first. Empty if the ref or its log does not exist. */
export async function readReflog(git: Git, ref: string): Promise<ReflogEntry[]> {
  const entries = await readFields(git, [...WALK, '-z', '--format=%H %gs', ref, '--'], { allow: [128] });
  return entries.map((entry) => ({
    commit: entry.slice(0, entry.indexOf(' ')),
    subject: entry.slice(entry.indexOf(' ') + 1),
  }));
}

/** As `readReflog`, from the log's file. Git itself shows no log of a ref that it cannot read. */
export function readLogFile(gitDir: string, ref: string): ReflogEntry[] {
  const lines = [...(readIfPresent(join(gitDir, 'logs', ref)) ?? '').matchAll(LOG_LINE)];
  return lines.map(([, commit = '', subject = '']) => ({ commit, subject })).reverse();
}

/** Starts no process where refs are files. */
export async function readHeadLog(git: Git, gitDir: string): Promise<ReflogEntry[]> {
  return isPresent(join(gitDir, 'logs', 'HEAD')) ? readLogFile(gitDir, 'HEAD') : readReflog(git, 'HEAD');
}

/** The refs below `prefix`. */
export async function listDatedRefs(git: Git, prefix: string): Promise<DatedRef[]> {
  const format = '--format=%(refname) %(objectname) %(creatordate:unix)';
  const refs = await readLines(git, ['for-each-ref', format, '--', prefix]);
  if (refs.length === 0) return [];
  const log = await readLines(git, [...WALK, '--date=unix', '--format=%gD %gs', `--glob=${prefix}/*`, '--']);
  const entries = log.map((line) => /^(\S+)@\{(\d+)\} (.*)$/s.exec(line) ?? []);
  const latest = new Map(entries.toReversed().map(([, ref, seconds, subject]) => [ref, { seconds, subject }]));
  return refs.map((line) => {
    const [ref = '', commit = '', committedAt] = line.split(' ');
    const { seconds = committedAt, subject = '' } = latest.get(ref) ?? readLastEntry(git, ref);
    return { ref, commit, setAt: seconds ? Number(seconds) * 1000 : Date.now(), subject };
  });
}

/** Git shows only those entries of a log that name a commit, and a tag's do not. */
function readLastEntry({ gitDir }: Git, ref: string): { seconds?: string | undefined; subject?: string | undefined } {
  const log = gitDir && readIfPresent(join(gitDir, 'logs', ref));
  const [, seconds, subject] = /> (\d+) [+-]\d{4}(?:\t([^\n]*))?\n$/.exec(log ?? '') ?? [];
  return { seconds, subject };
}

/** Drops the entries of the refs' logs that lead to lost objects. With one of those, every later `git gc` would fail. */
export async function dropBrokenLogEntries(git: Git, refs: readonly string[]): Promise<void> {
  const flags = ['--stale-fix', '--expire=never', '--expire-unreachable=never'];
  // A ref may have no log.
  await runGit(git, ['reflog', 'expire', ...flags, '--', ...refs], { allow: 'any' });
}
