import type { ExecOptions } from '@coppice/runtime';
import type { RepoOptions } from './common.ts';

/** What a sandbox allows besides the run's own folders. A relative path starts at the settings file's folder. */
export interface SandboxSettings {
  /** More paths that the run may write. */
  write?: string[];
  /** Paths that read as empty. */
  hide?: string[];
  /** `private` (the default) has its own loopback and reaches other hosts, `none` reaches none, `host` shares the host's. */
  network?: 'private' | 'none' | 'host';
  /** TCP ports of the run that the host reaches, each on a port of the run's block. */
  publish?: number[];
  /** TCP ports on the host's loopback that the run reaches on its own. */
  hostPorts?: number[];
}

/** The host reaches the run's `port` at 127.0.0.1 on `hostPort`. */
export interface PublishedPort {
  port: number;
  hostPort: number;
}

export interface SandboxFields {
  sandboxed: boolean;
  /** Empty once the run has ended. */
  published: PublishedPort[];
}

export interface ExecInRunOptions extends RepoOptions, ExecOptions {
  /** Fails unless that is the worktree's latest run. */
  runId?: string;
}
