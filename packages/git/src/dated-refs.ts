import { type Git, readLines } from './run.ts';

export interface DatedRef {
  ref: string;
  commit: string;
  /** When the ref was last set, in milliseconds. Without a reflog, the commit's date stands in. */
  setAt: number;
  /** The reflog's reason; empty if there is none. */
  subject: string;
}

/** The refs below `prefix`. */
export async function listDatedRefs(git: Git, prefix: string): Promise<DatedRef[]> {
  const format = '--format=%(refname) %(objectname) %(creatordate:unix)';
  const refs = await readLines(git, ['for-each-ref', format, '--', prefix]);
  if (refs.length === 0) return [];
  const walk = ['log', '--walk-reflogs', '--no-show-signature', '--no-notes', '--date=unix', '--format=%gD %gs'];
  const log = await readLines(git, [...walk, `--glob=${prefix}/*`, '--']);
  const entries = log.map((line) => /^(\S+)@\{(\d+)\} (.*)$/s.exec(line) ?? []);
  const latest = new Map(entries.toReversed().map(([, ref, seconds, subject]) => [ref, { seconds, subject }]));
  return refs.map((line) => {
    const [ref = '', commit = '', committedAt] = line.split(' ');
    const { seconds = committedAt, subject = '' } = latest.get(ref) ?? {};
    return { ref, commit, setAt: Number(seconds) * 1000, subject };
  });
}
