import { decodeBytes, hasCode } from '@coppice/core';
import { fillIdentity, type GitConfig, isEnabled } from './config.ts';
import type { Environment } from './environment.ts';
import { type Git, readGit, runGit, withSettings } from './run.ts';
import { findPromptVariables, signingFailed } from './signing.ts';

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
  const text = decodeBytes((await runGit(git, ['cat-file', 'commit', commit])).stdout);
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
