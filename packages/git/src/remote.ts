// The git commands that talk to a remote. None of them prompts, and each gives up on a remote that stops responding.
import { CoppiceError, decodeBytes, LONGEST_TIMER_MS, printable } from '@coppice/core';
import { type GitConfig, readConfig } from './config.ts';
import { branchOf } from './discover.ts';
import { branchRef, type RefUpdate } from './refs.ts';
import { type Git, type GitResult, gitFailed, readLines, runGit } from './run.ts';

export interface Connection {
  git: Git;
  /** The name of a configured remote. For a push it may be a URL or a path. */
  remote: string;
  /** How long git may print nothing, not even progress. */
  silenceMs: number;
}

export interface RemoteRefs {
  /** Object ids by full name. */
  refs: Map<string, string>;
  /** The full name of the branch that HEAD is on, if HEAD was asked for. */
  head: string | undefined;
}

/** Git and ssh have no terminal here, and would open a dialog in its place. GIT_ASKPASS stays: it hands over tokens. */
const NO_DIALOG = { SSH_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };
/** Without a terminal Git LFS uploads in silence, which could not be told from a stall. */
const PROGRESS = { GIT_LFS_FORCE_PROGRESS: '1' };

export function listRemotes(config: GitConfig): string[] {
  return [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

/** The name of a local or remote-tracking branch, without its remote. Both names may have slashes. */
export async function readLocalName(git: Git, ref: string): Promise<string> {
  const local = branchOf(ref);
  if (local) return local;
  const parts = ref.split('/').slice(2);
  const remotes = parts.length > 2 ? listRemotes(await readConfig(git)) : [];
  const start = parts.findLastIndex((_, at) => remotes.includes(parts.slice(0, at).join('/')));
  return parts.slice(Math.max(start, 1)).join('/');
}

/** Those of `names` that the remote has. Each is a full name, or HEAD. */
export async function listRemoteRefs(connection: Connection, names: readonly string[]): Promise<RemoteRefs> {
  // Only this flag, and no pattern, keeps a server from sending every ref that it has.
  const scope = names.every((name) => name.startsWith('refs/heads/')) ? '--heads' : '--symref';
  const output = await runRemote(connection, ['ls-remote', scope, '--', connection.remote, ...names]);
  const entries = [...output.matchAll(/^([0-9a-f]+)\t(.+)$/gm)].map(([, oid = '', name = '']) => [name, oid] as const);
  return {
    refs: new Map(entries.filter(([name]) => names.includes(name))),
    head: /^ref: (.+)\tHEAD$/m.exec(output)?.[1],
  };
}

/** Writes `into` and no other ref, whatever the remote's refspecs say. With `whole`, a partial clone gets all files too. */
export async function fetchRef(
  connection: Connection,
  ref: string,
  into: string,
  { whole = false } = {},
): Promise<void> {
  // A small pack would be unpacked with no progress output, so a slow connection would look like a stalled one.
  const git = { ...connection.git, settings: ['fetch.unpackLimit=1', 'fetch.writeCommitGraph=false'] };
  const flags = ['--progress', '--refmap=', '--no-write-fetch-head', '--no-tags', '--no-prune'];
  if (whole) flags.push('--no-filter');
  const args = ['fetch', ...flags, '--no-recurse-submodules', '--', connection.remote, `+${ref}:${into}`];
  await runRemote({ ...connection, git }, args);
}

/** Fails if the ref has moved from `at`. */
export async function deleteRemoteRef(connection: Connection, ref: string, at: string): Promise<void> {
  const flags = ['--progress', '--no-follow-tags', '--recurse-submodules=no', `--force-with-lease=${ref}:${at}`];
  await runRemote(connection, ['push', ...flags, '--', connection.remote, `:${ref}`]);
}

/** Returns undefined if git was stopped for its silence, and else its result, whatever the status. */
async function runUntilSilent(
  { git, silenceMs }: Connection,
  args: readonly string[],
  { asUser = false } = {},
): Promise<GitResult | undefined> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), Math.min(silenceMs, LONGEST_TIMER_MS));
  const signal = git.signal ? AbortSignal.any([git.signal, stop.signal]) : stop.signal;
  try {
    const env = { ...NO_DIALOG, ...PROGRESS };
    const options = { asUser, runsHooks: asUser, env, allow: 'any', onOutput: () => timer.refresh() } as const;
    return await runGit({ ...git, signal }, args, { ...options, allowSignal: true });
  } catch (error) {
    if (stop.signal.aborted && !git.signal?.aborted) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function runRemote(connection: Connection, args: readonly string[]): Promise<string> {
  const result = await runUntilSilent(connection, args);
  if (!result) {
    const { remote, silenceMs } = connection;
    throw new CoppiceError('FETCH_FAILED', `The remote ${printable(remote)} said nothing for ${silenceMs / 1000}s.`, {
      hint: 'Check the network, and that git needs no password for it. If it is only slow, raise --fetch-timeout.',
    });
  }
  if (result.exitCode === 0) return decodeBytes(result.stdout);
  // Progress lines would hide the reason.
  throw gitFailed(args, { ...result, stderr: result.stderr.replace(/^.*\r(?!\n).*\n?/gm, '') });
}

export interface PushFailure {
  /** `behind`: the remote's branch has commits that this one lacks. `stale`: a ref is not at its `from`. */
  kind: 'behind' | 'stale' | 'silent' | 'other';
  /** The words of git, the remote and the hook, on one line. */
  said: string;
  /** Set if git or the remote turned a ref down, so that the push is known to have changed nothing. */
  isRefusal?: boolean;
  /** Set if git gave up before it packed any object, so that no ref can have moved to a commit that the remote lacked. */
  sentNoObjects?: boolean;
}

/** Pushes one branch, or `commit` in its place, to the same name and nothing else, whatever the config says. The user's pre-push hook runs. */
export function pushBranch(connection: Connection, branch: string, commit?: string): Promise<PushFailure | undefined> {
  const ref = branchRef(branch);
  return push(connection, [], [`${commit ?? ref}:${ref}`]);
}

/** Makes all of the updates or none. One with `from` is a compare-and-swap, and one without must be a fast-forward. */
export function pushAtomically(
  connection: Connection,
  updates: readonly RefUpdate[],
  { runsHook }: { runsHook: boolean },
): Promise<PushFailure | undefined> {
  const leases = updates.flatMap(({ ref, from }) =>
    from === undefined ? [] : `--force-with-lease=${ref}:${from ?? ''}`,
  );
  const refspecs = updates.map(({ ref, to }) => `${to ?? ''}:${ref}`);
  return push(connection, ['--atomic', ...leases, ...(runsHook ? [] : ['--no-verify'])], refspecs);
}

/** Where a fetch from a remote goes, and where a push does, after git's rewriting of URLs. */
export async function readRemoteUrls({
  git,
  remote,
}: Connection): Promise<{ fetch: string | undefined; push: string[] }> {
  const read = (...flags: string[]): Promise<string[]> => readLines(git, ['remote', 'get-url', ...flags, '--', remote]);
  const [[fetch], push] = await Promise.all([read(), read('--push', '--all')]);
  return { fetch, push };
}

async function push(connection: Connection, given: string[], refspecs: string[]): Promise<PushFailure | undefined> {
  const { remote, silenceMs } = connection;
  const flags = ['--porcelain', '--progress', '--no-follow-tags', '--recurse-submodules=no', ...given];
  // `-c` would split a URL at its `=`.
  const noMirror = remote.includes('=') ? [] : ['-c', `remote.${remote}.mirror=false`];
  const args = [...noMirror, 'push', ...flags, '--', remote, ...refspecs];
  const result = await runUntilSilent(connection, args, { asUser: true });
  if (!result) return { kind: 'silent', said: `nothing was heard for ${silenceMs / 1000}s` };
  return result.exitCode === 0 ? undefined : describeFailure(decodeBytes(result.stdout), result.stderr);
}

function describeFailure(stdout: string, stderr: string): PushFailure {
  const verdicts = Array.from(stdout.matchAll(/^!\t.*\t(.*)$/gm), ([, verdict = '']) => verdict);
  const stale = verdicts.find((one) => one === '[rejected] (stale info)');
  if (stale) return { kind: 'stale', said: stale, isRefusal: true };
  // In an atomic push, the refs that were not at fault are rejected too.
  const verdict = verdicts.find((one) => !one.includes('(atomic ')) ?? verdicts[0];
  if (verdict?.startsWith('[rejected]')) return { kind: 'behind', said: verdict, isRefusal: true };
  // A hook may print its reason on stdout. Progress lines would hide it.
  const lines = `${stdout}\n${stderr}`.split('\n').filter((line) => !/\r.|^(To |Done$|!\t|hint:)/.test(line));
  const afterUpload = lines.slice(lines.findLastIndex((line) => /^Total \d+ \(delta/.test(line)) + 1);
  const said = [...afterUpload, verdict ?? ''].map((line) => line.trim()).filter(Boolean);
  // Git's own transports show such a count before they send a pack, in every language.
  const sentNoObjects = !/\(\d+\/\d+\)/.test(stderr);
  return {
    kind: 'other',
    said: said.slice(-6).join(' '),
    // Of the sentence that a remote has no atomic push, only the flag is not translated.
    isRefusal: verdict?.startsWith('[remote rejected]') || (sentNoObjects && stderr.includes('--atomic')),
    sentNoObjects,
  };
}
