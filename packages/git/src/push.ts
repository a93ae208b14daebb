import { decodeBytes } from '@coppice/core';
import { branchRef } from './refs.ts';
import { type Connection, runUntilSilent } from './remote.ts';

export interface PushFailure {
  /** `behind`: the remote's branch has commits that this one lacks. */
  kind: 'behind' | 'silent' | 'other';
  /** The words of git, the remote and the hook, on one line. */
  said: string;
}

/** Pushes one branch to the same name and nothing else, whatever the config says. The user's pre-push hook runs. */
export async function pushBranch(connection: Connection, branch: string): Promise<PushFailure | undefined> {
  const { remote, silenceMs } = connection;
  const flags = ['--porcelain', '--progress', '--no-follow-tags', '--recurse-submodules=no'];
  const ref = branchRef(branch);
  // `-c` would split a URL at its `=`.
  const noMirror = remote.includes('=') ? [] : ['-c', `remote.${remote}.mirror=false`];
  const args = [...noMirror, 'push', ...flags, '--', remote, `${ref}:${ref}`];
  const result = await runUntilSilent(connection, args, { asUser: true });
  if (!result) return { kind: 'silent', said: `nothing was heard for ${silenceMs / 1000}s` };
  return result.exitCode === 0 ? undefined : describeFailure(decodeBytes(result.stdout), result.stderr);
}

function describeFailure(stdout: string, stderr: string): PushFailure {
  const verdict = /^!\t.*\t(.*)$/m.exec(stdout)?.[1];
  if (verdict?.startsWith('[rejected]')) return { kind: 'behind', said: verdict };
  // A hook may print its reason on stdout. Progress lines would hide it.
  const lines = `${stdout}\n${stderr}`.split('\n').filter((line) => !/\r.|^(To |Done$|!\t|hint:)/.test(line));
  const afterUpload = lines.slice(lines.findLastIndex((line) => /^Total \d+ \(delta/.test(line)) + 1);
  const said = [...afterUpload, verdict ?? ''].map((line) => line.trim()).filter(Boolean);
  return { kind: 'other', said: said.slice(-6).join(' ') };
}
