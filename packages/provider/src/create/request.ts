import { CoppiceError, invalidArgument, parseDuration, printable, randomId, throwIfAborted } from '@coppice/core';
import { findBranchNameFault } from '@coppice/git';
import type { HandOver } from '@coppice/lease';
import { identifyProcess } from '@coppice/processes';
import { describeCommand } from '@coppice/runtime';
import {
  type Context,
  type CreateOptions,
  type CreateRequest,
  findTrustedCheckout,
  invalidBranch,
  loadConfig,
  openSourceWithConfig,
} from '@coppice/store';

const DEFAULT_TTL = '24h';
/** A loose ref is a file, and its lock file's name is five bytes longer. */
const LONGEST_PART = 250;

export async function prepareRequest(context: Context, options: CreateOptions): Promise<CreateRequest> {
  throwIfAborted(options.signal);
  const runId = randomId();
  const branch = checkBranch(options.branch ?? `coppice/${runId}`);
  const handOver = planHandOver(options);
  checkIdentity(options);
  checkFetchOptions(options);
  const command = options.command ?? describeCommand();
  return { options, runId, branch, command, handOver, ...(await readSource(context, options)) };
}

/** The same create, with the source and its settings as they are now. */
export async function renewRequest(request: CreateRequest): Promise<CreateRequest> {
  const { options, source } = request;
  throwIfAborted(options.signal);
  // The subfolder may have gone with a switch of branch.
  const renewed = await readSource(source.clone.context, { ...options, repo: source.top ?? source.gitDir });
  return { ...request, ...renewed, source: { ...renewed.source, subfolder: source.subfolder } };
}

async function readSource(
  context: Context,
  options: CreateOptions,
): Promise<Pick<CreateRequest, 'source' | 'head' | 'trustedTop' | 'config' | 'gitConfig'>> {
  const [source, gitConfig] = await openSourceWithConfig(context, options.repo);
  if (!source.head) {
    throw new CoppiceError('NO_COMMITS', `${source.top ?? source.commonDir} has no commit to start from.`, {
      hint: 'Make one first: `git add -A && git commit -m "First commit"`.',
    });
  }
  const trustedTop = await findTrustedCheckout(source);
  const config = await loadConfig(context, trustedTop, options);
  return { source, head: source.head, trustedTop, config, gitConfig };
}

function checkBranch(branch: string): string {
  const hint = 'Pick a name such as fix/issue-123.';
  if (typeof branch !== 'string') throw invalidBranch(String(branch), 'it is not a string', hint);
  const tooLong = branch.split('/').some((part) => Buffer.byteLength(part) > LONGEST_PART);
  const fault =
    findBranchNameFault(branch) ?? (tooLong ? `a part of it is longer than ${LONGEST_PART} bytes` : undefined);
  if (fault) throw invalidBranch(branch, fault, hint);
  return branch;
}

function planHandOver({ detach, ownerPid, ttl }: CreateOptions): HandOver | undefined {
  if (!detach && ownerPid === undefined && ttl === undefined) return undefined;
  if (ownerPid === undefined) return { owner: null, ttlMs: parseDuration(ttl ?? DEFAULT_TTL, 'ttl') };
  const owner = Number.isInteger(ownerPid) && ownerPid > 0 ? identifyProcess(ownerPid) : undefined;
  if (!owner)
    throw invalidArgument(
      `No process with PID ${ownerPid} is running.`,
      'Give the PID of the process that will do the work.',
    );
  return { owner, ttlMs: ttl === undefined ? null : parseDuration(ttl, 'ttl') };
}

function checkIdentity({ identity }: CreateOptions): void {
  if (
    identity &&
    ![identity.name, identity.email].every((part) => typeof part === 'string' && /^[^\p{Cc}<>]+$/u.test(part))
  ) {
    throw invalidArgument(
      'An identity needs a name and an email, with no angle brackets or control characters.',
      'Give both, or neither.',
    );
  }
}

function checkFetchOptions({ base, pr, fetchTimeout }: CreateOptions): void {
  if (fetchTimeout !== undefined) parseDuration(fetchTimeout, 'fetchTimeout');
  if (pr !== undefined && !/^[1-9]\d*$/.test(String(pr))) {
    throw invalidArgument(`"${printable(String(pr))}" is not a pull request's number.`, 'Give it as in --pr 123.');
  }
  if (base !== undefined && base !== 'HEAD') checkBranch(base);
}
