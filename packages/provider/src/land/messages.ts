// The messages that Coppice gives its own commits say nothing of the work, so they never reach a target.
import type { StoredCommit } from '@coppice/git';

export const WORK_SO_FAR = 'Work so far\n';

const OWN_LINES =
  /^(?:(?:Discarded work|Work) of run [0-9a-z]+ on \S+|Work so far|Uncommitted work of the source checkout|Coppice-Baseline: [0-9a-z]*)$\n*/gm;

export function hasOwnMessage({ message }: StoredCommit): boolean {
  return message.search(OWN_LINES) >= 0;
}

/** `subject` stands in where nothing else is left. A run's own squash may have Coppice's lines among its others. */
export function reword(commit: StoredCommit, subject: string): string {
  return hasOwnMessage(commit) ? `${withoutOwnLines(commit) || subject}\n` : commit.message;
}

/** Keeps what the commits said, unless a message is given, and names the authors other than the first. */
export function describeSquash(commits: readonly StoredCommit[], subject: string, given: string | undefined): string {
  const said = commits.map(withoutOwnLines).filter(Boolean);
  const text = given ?? (said.length === 1 ? said : [subject, ...said]).join('\n\n');
  const [, ...others] = new Set(
    commits.flatMap(({ author }) =>
      author?.GIT_AUTHOR_NAME ? `${author.GIT_AUTHOR_NAME} <${author.GIT_AUTHOR_EMAIL}>` : [],
    ),
  );
  const trailers = others.map((author) => `Co-authored-by: ${author}`).filter((line) => !text.includes(line));
  return `${[text, trailers.join('\n')].filter(Boolean).join('\n\n')}\n`;
}

function withoutOwnLines({ message }: StoredCommit): string {
  return message.replace(OWN_LINES, '').trim();
}
