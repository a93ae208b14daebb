import { attempt, invalidArgument, parseDuration, printable, randomId, throwIfAborted } from '@coppice/core';
import type { HandOver } from '@coppice/lease';
import { identifyProcess } from '@coppice/processes';
import { describeCommand } from '@coppice/runtime';
import { type Context, type CreateOptions, type CreateRequest, type Metadata, readSourceFacts } from '@coppice/store';
import { checkFinalizeOptions } from '../branches/publish.ts';
import { checkForkOptions } from '../checkpoints/parent.ts';
import { parseInterval } from '../equipment/timed-checkpoints.ts';
import { checkBranch } from './branch-name.ts';
import { checkTakeOverOptions } from './take-over.ts';

const MOST_METADATA_BYTES = 65_536;
const MOST_METADATA_LEVELS = 100;

export async function prepareRequest(
  context: Context,
  given: CreateOptions,
  runId = randomId(),
): Promise<CreateRequest> {
  throwIfAborted(given.signal);
  const options = given.metadata === undefined ? given : { ...given, metadata: copyMetadata(given.metadata) };
  const branch = checkBranch(options.branch ?? `coppice/${runId}`);
  const handOver = planHandOver(options);
  checkOptions(options);
  checkExistingOptions(options);
  checkTakeOverOptions(options);
  checkForkOptions(options);
  parseInterval(options.checkpointEvery);
  const command = options.command ?? describeCommand();
  const request = { options, runId, branch, command, handOver, ...(await readSourceFacts(context, options)) };
  await checkTimedPush(request);
  return request;
}

async function checkTimedPush({ source, branch, options }: CreateRequest): Promise<void> {
  const { checkpointPush: push, checkpointEvery, repo = '.' } = options;
  if (push === undefined || push === false) return;
  if (checkpointEvery === undefined)
    throw invalidArgument('--checkpoint-push is for timed checkpoints.', 'Add --checkpoint-every.');
  await checkFinalizeOptions(source.clone, branch, { push, repo });
}

/** The same create, with the source and its settings as they are now. */
export async function renewRequest(request: CreateRequest): Promise<CreateRequest> {
  const { options, source } = request;
  throwIfAborted(options.signal);
  // The subfolder may have gone with a switch of branch.
  const renewed = await readSourceFacts(source.clone.context, { ...options, repo: source.top ?? source.gitDir });
  return { ...request, ...renewed, source: { ...renewed.source, subfolder: source.subfolder } };
}

/** As JSON has it, so that the handle has what a list will. */
function copyMetadata(metadata: unknown): Metadata {
  const json = attempt(() => JSON.stringify(metadata));
  if (!json?.startsWith('{'))
    throw invalidArgument('metadata must be an object that JSON can hold.', "For example: { ticket: 'PROJ-12' }.");
  if (Buffer.byteLength(json) > MOST_METADATA_BYTES) {
    const hint = 'Keep larger data in a file of COPPICE_STATE_DIR.';
    throw invalidArgument(`metadata is more than the limit of ${MOST_METADATA_BYTES} bytes as JSON.`, hint);
  }
  const copy: Metadata = JSON.parse(json);
  if (isDeeperThan(copy, MOST_METADATA_LEVELS))
    throw invalidArgument(`metadata is nested deeper than the limit of ${MOST_METADATA_LEVELS} levels.`, 'Flatten it.');
  return copy;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}

function checkExistingOptions({ ifExists = 'continue', pull, branch }: CreateOptions): void {
  if (!['continue', 'fail', 'fresh'].includes(ifExists)) {
    const message = `"${printable(String(ifExists))}" is not a way to treat an existing branch.`;
    throw invalidArgument(message, 'Give continue, fail or fresh.');
  }
  if (pull && branch === undefined) throw invalidArgument('--pull needs a branch to fetch.', 'Name it with --branch.');
  if (pull && ifExists === 'fresh') {
    const hint = "Give one of them. To start again at the remote's branch, give --if-exists fresh and --base BRANCH.";
    throw invalidArgument('--pull continues a branch, and --if-exists fresh starts it again.', hint);
  }
}

export function planHandOver({ detach, ownerPid, ttl }: CreateOptions): HandOver | undefined {
  if (!detach && ownerPid === undefined && ttl === undefined) return undefined;
  if (ownerPid === undefined) return { owner: null, ttlMs: parseDuration(ttl ?? '24h', 'ttl') };
  const owner = Number.isInteger(ownerPid) && ownerPid > 0 ? identifyProcess(ownerPid) : undefined;
  const hint = 'Give the PID of the process that will do the work.';
  if (!owner) throw invalidArgument(`No process with PID ${ownerPid} is running.`, hint);
  return { owner, ttlMs: ttl === undefined ? null : parseDuration(ttl, 'ttl') };
}

function checkOptions({ identity, base, pr, fetchTimeout }: CreateOptions): void {
  const isPlain = (part: unknown): boolean => typeof part === 'string' && /^[^\p{Cc}<>]+$/u.test(part);
  if (identity && !(isPlain(identity.name) && isPlain(identity.email))) {
    const message = 'An identity needs a name and an email, with no angle brackets or control characters.';
    throw invalidArgument(message, 'Give both, or neither.');
  }
  if (fetchTimeout !== undefined) parseDuration(fetchTimeout, 'fetchTimeout');
  if (pr !== undefined && !/^[1-9]\d*$/.test(String(pr))) {
    throw invalidArgument(`"${printable(String(pr))}" is not a pull request's number.`, 'Give it as in --pr 123.');
  }
  if (base !== undefined && base !== 'HEAD') checkBranch(base);
}
