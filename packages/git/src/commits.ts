import { readlinkSync } from 'node:fs';
import { isatty } from 'node:tty';
import { CoppiceError, decodeBytes, hasCode, ifPresent, messageOf, preparePrompt } from '@coppice/core';
import { fillIdentity, type GitConfig, isEnabled, readConfig } from './config.ts';
import type { Environment } from './environment.ts';
import { type Git, readGit, runGit, toLines, withSettings } from './run.ts';

/** Who commits, and whether the commit is signed. */
export interface Committer {
  env: Environment;
  sign: boolean;
}

export interface CommitContent {
  tree: string;
  parents: readonly string[];
  message: string;
  /** Author variables, for a commit that stands in for an earlier one. */
  author?: Environment;
  encoding?: string | undefined;
}

/** The user's identity where they have one, signing as their config says. */
export function committerFor(git: Git, config: GitConfig): Committer {
  return { env: fillIdentity(config, git.env), sign: isEnabled(config, 'commit.gpgsign') };
}

/** Writes a commit object. It runs no hook and moves no ref. */
export async function writeCommit(git: Git, content: CommitContent, committer: Committer): Promise<string> {
  try {
    // An agent mostly has the key, and without a terminal Ctrl-C cannot cut the commit short.
    return await commitTree(git, content, committer);
  } catch (error) {
    if (!committer.sign || !hasCode(error, 'GIT_FAILED')) throw error;
    // If this fails too, the signature was not the cause.
    await commitTree(git, content, { ...committer, sign: false });
    const variables = findPromptVariables(git);
    if (!variables) throw await signingFailed(git, error);
    return commitTree(git, content, { env: { ...committer.env, ...variables }, sign: true }, true).catch(
      async (again: unknown) => {
        throw hasCode(again, 'GIT_FAILED') ? await signingFailed(git, again) : again;
      },
    );
  }
}

function commitTree(git: Git, content: CommitContent, committer: Committer, terminal = false): Promise<string> {
  const { tree, parents, message, author, encoding } = content;
  const flags = [committer.sign ? '-S' : '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent])];
  const writer = encoding ? withSettings(git, `i18n.commitEncoding=${encoding}`) : git;
  const env = { ...committer.env, ...author };
  return readGit(writer, ['commit-tree', ...flags, tree], { input: message, env, terminal });
}

export async function readCommit(git: Git, commit: string): Promise<CommitContent> {
  return parseCommit(decodeBytes((await runGit(git, ['cat-file', 'commit', commit])).stdout));
}

export interface StoredCommit extends CommitContent {
  commit: string;
  isSigned: boolean;
}

/** Reads many commits, which must exist, with one process. */
export async function readCommits(git: Git, commits: readonly string[]): Promise<StoredCommit[]> {
  if (commits.length === 0) return [];
  const { stdout } = await runGit(git, ['cat-file', '--batch'], { input: toLines(commits) });
  let at = 0;
  return commits.map(() => {
    const start = stdout.indexOf('\n', at) + 1;
    const [commit = '', , size] = stdout.toString('latin1', at, start - 1).split(' ');
    at = start + Number(size) + 1;
    const text = decodeBytes(stdout.subarray(start, at - 1));
    return { ...parseCommit(text), commit, isSigned: /^(?:.+\n)*gpgsig/.test(text) };
  });
}

function parseCommit(text: string): CommitContent {
  const end = text.indexOf('\n\n');
  const header = (name: string): string[] =>
    (end < 0 ? text : text.slice(0, end))
      .split('\n')
      .filter((line) => line.startsWith(`${name} `))
      .map((line) => line.slice(name.length + 1));
  const [, name, email = '', date] = /^(.*?) ?<(.*)> (.*)$/.exec(header('author')[0] ?? '') ?? [];
  return {
    tree: header('tree')[0] ?? '',
    parents: header('parent'),
    message: end < 0 ? '' : text.slice(end + 2),
    author: name ? { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` } : {},
    encoding: header('encoding')[0],
  };
}

/** Git normally has no terminal. These variables let a signing program ask for a passphrase; undefined if it must not. */
function findPromptVariables({ env }: Git): Environment | undefined {
  const isDeclined = /^(0|false|no|off)$/i.test(env.GIT_TERMINAL_PROMPT ?? '');
  if (isDeclined || !isatty(0) || !isatty(2) || !preparePrompt()) return undefined;
  // GnuPG's agent asks on the device that this names. Only Linux says which that is.
  const device = env.GPG_TTY || ifPresent(() => readlinkSync('/proc/self/fd/0'));
  return device ? { GPG_TTY: device } : {};
}

async function signingFailed(git: Git, cause: unknown): Promise<CoppiceError> {
  const isSsh = (await readConfig(git)).get('gpg.format') === 'ssh';
  const unlock = isSsh ? 'give it to ssh-agent with `ssh-add`' : 'give it to gpg-agent by signing something';
  const message = `The commit could not be signed, as commit.gpgSign demands (${messageOf(cause)}).`;
  const hint =
    `If the key has a passphrase, ${unlock}, or run \`coppice finalize\` on a terminal, where it asks for it. ` +
    'Otherwise check user.signingKey.';
  return new CoppiceError('GIT_FAILED', message, { hint, cause });
}
