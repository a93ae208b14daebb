import { decodeBytes } from '@coppice/core';
import { branchRef } from './refs.ts';
import type { Connection } from './remote.ts';
import { runGit } from './run.ts';

export interface PushFailure {
  /** `behind`: the remote's branch has commits that this one lacks. */
  kind: 'behind' | 'silent' | 'other';
  /** The words of git, the remote and the hook, on one line. */
  said: string;
}

/** With no terminal, git and ssh would ask in a dialog. GIT_ASKPASS stays: engines hand over their token that way. */
const NO_PROMPT = { SSH_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };

/** Pushes one branch to the same name and nothing else, whatever the config says. The user's pre-push hook runs. */
export async function pushBranch(
  { git, remote, silenceMs }: Connection,
  branch: string,
): Promise<PushFailure | undefined> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), Math.min(silenceMs, 2 ** 31 - 1));
  const signal = AbortSignal.any([silence.signal, ...(git.signal ? [git.signal] : [])]);
  const flags = ['--porcelain', '--progress', '--no-follow-tags', '--recurse-submodules=no'];
  const ref = branchRef(branch);
  const args = ['-c', `remote.${remote}.mirror=false`, 'push', ...flags, '--', remote, `${ref}:${ref}`];
  try {
    const options = { asUser: true, env: NO_PROMPT, allow: 'any', onOutput: () => timer.refresh() } as const;
    const { exitCode, stdout, stderr } = await runGit({ ...git, signal }, args, options);
    return exitCode === 0 ? undefined : describeFailure(decodeBytes(stdout), stderr);
  } catch (error) {
    if (silence.signal.aborted) return { kind: 'silent', said: `nothing was heard for ${silenceMs / 1000}s` };
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function describeFailure(stdout: string, stderr: string): PushFailure {
  const verdict = /^!\t.*\t(.*)$/m.exec(stdout)?.[1];
  if (verdict?.startsWith('[rejected]')) return { kind: 'behind', said: verdict };
  // A hook may print its reason on stdout. Lines of progress would crowd it out.
  const lines = `${stdout}\n${stderr}`.split('\n').filter((line) => !/\r.|^(To |Done$|!\t|hint:)/.test(line));
  const afterUpload = lines.slice(lines.findLastIndex((line) => /^Total \d+ \(delta/.test(line)) + 1);
  const said = [...afterUpload, verdict ?? ''].map((line) => line.trim()).filter(Boolean);
  return { kind: 'other', said: said.slice(-6).join(' ') };
}
