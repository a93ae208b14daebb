import type { GitConfig } from '@coppice/git';
import type { HandOver } from '@coppice/lease';
import type { Source } from '../clone/source.ts';
import type { Config } from '../config/resolve.ts';
import type { CreateOptions } from '../types/create.ts';

/** A create's options, checked, with everything that can be known before the lease is taken. */
export interface CreateRequest {
  options: CreateOptions;
  runId: string;
  branch: string;
  command: string;
  /** The client that makes the call, such as Archon's adapter. */
  client?: string | undefined;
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
