import { CoppiceError } from '@coppice/core';
import type { GitConfig } from '@coppice/git';
import type { HandOver } from '@coppice/lease';
import { openSourceWithConfig, type Source } from '../clone/source.ts';
import type { Context } from '../config/context.ts';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/resolve.ts';
import type { CheckpointNote } from '../formats/checkpoint.ts';
import type { CreateOptions } from '../types/create.ts';
import { findTrustedCheckout } from './trust.ts';

/** A create's options, checked, with everything that can be known before the lease is taken. */
export interface CreateRequest {
  options: CreateOptions;
  runId: string;
  branch: string;
  command: string;
  /** The client that makes the call, such as Archon's adapter. */
  client?: string | undefined;
  /** Set if the commit that it starts from has a pull request's code, although no branch says so. */
  untrusted?: boolean | undefined;
  /** Where a new branch begins, if that had to be settled before an old one was deleted. */
  start?: { start: string; target: string | null; untrusted: boolean } | undefined;
  /** The checkpoint of a run that is being taken over. */
  inherits?: { commit: string; tree: string; note: CheckpointNote } | undefined;
  source: Source;
  /** The source's HEAD. */
  head: string;
  /** The checkout that settings come from: the source, unless that holds a pull request. */
  trustedTop: string | null;
  config: Config;
  gitConfig: GitConfig;
  /** Set if the lease is to outlive this process. */
  handOver: HandOver | undefined;
}

type SourceFacts = Pick<CreateRequest, 'source' | 'head' | 'trustedTop' | 'config' | 'gitConfig'>;

export async function readSourceFacts(context: Context, options: CreateOptions): Promise<SourceFacts> {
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
