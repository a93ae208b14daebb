// An option that a method does not have is a warning and no error, so that a program written for a later version runs.
import { describeUnknownOptions, type OptionNames } from '@coppice/core';
import type {
  ApplyOptions,
  AttachOptions,
  ByNameOptions,
  Context,
  DestroyOptions,
  DiffOptions,
  DoctorOptions,
  EndingOptions,
  FinalizeOptions,
  LandOptions,
  ListOptions,
  ListPublishedOptions,
  LockOptions,
  LogsOptions,
  LongCallOptions,
  ProviderOptions,
  PruneOptions,
  RenewOptions,
  RepoOptions,
  StatusOptions,
  SyncOptions,
  WarmOptions,
} from '@coppice/store';
import { CHECKPOINT, RESTORE } from './checkpoints/handle.ts';

const REPO: OptionNames<RepoOptions> = { repo: 0 };
const BY_NAME: OptionNames<ByNameOptions> = { ...REPO, runId: 0 };
const LIST: OptionNames<ListOptions> = { ...REPO, all: 0, details: 0 };
const LONG_CALL: OptionNames<LongCallOptions> = { signal: 0, onProgress: 0 };
export const ENDING: OptionNames<EndingOptions> = { ...LONG_CALL, keepPublished: 0 };
// biome-ignore format: a list of names
export const FINALIZE: OptionNames<FinalizeOptions> = {
  ...ENDING, message: 0, withoutBaseline: 0, push: 0, pushBaseline: 0, pushTimeout: 0, exitCode: 0,
};
// biome-ignore format: a list of names
const PRUNE: OptionNames<PruneOptions> = {
  ...REPO, ...LONG_CALL, all: 0, dryRun: 0, merged: 0, olderThan: 0, expireSaved: 0, expireCheckpoints: 0, emptyTrash: 0,
  remote: 0, dead: 0,
};

// biome-ignore format: a list of names
const LAND: OptionNames<LandOptions> = {
  ...REPO, ...LONG_CALL, onto: 0, check: 0, checkTimeout: 0, squash: 0, message: 0, batch: 0, push: 0, pushTimeout: 0, allowUndo: 0, dryRun: 0,
};

/** The options of the provider's methods. `create()` and `adopt()` check their own. */
const METHODS = {
  WorktreeProvider: { home: 0, logger: 0, config: 0, onEvent: 0 } satisfies OptionNames<ProviderOptions>,
  finalize: { ...BY_NAME, ...FINALIZE },
  checkFinalize: { ...REPO, ...FINALIZE, branch: 0 },
  attach: { ...BY_NAME, ...LONG_CALL } satisfies OptionNames<AttachOptions>,
  renew: { ...BY_NAME, ttl: 0 } satisfies OptionNames<RenewOptions>,
  release: BY_NAME,
  discard: { ...BY_NAME, ...ENDING },
  destroy: { ...BY_NAME, ...ENDING, force: 0 } satisfies OptionNames<DestroyOptions>,
  list: LIST,
  status: { ...REPO, signal: 0, task: 0 } satisfies OptionNames<StatusOptions>,
  get: { ...REPO, details: 0 },
  healthCheck: REPO,
  prune: PRUNE,
  doctor: { ...REPO, all: 0, fix: 0 } satisfies OptionNames<DoctorOptions>,
  path: REPO,
  listDelivered: LIST,
  listBranches: REPO,
  diff: { ...REPO, signal: 0, stat: 0, against: 0 } satisfies OptionNames<DiffOptions>,
  apply: { ...REPO, ...LONG_CALL, paths: 0, dryRun: 0, threeWay: 0, allowUndo: 0 } satisfies OptionNames<ApplyOptions>,
  sync: { ...REPO, ...LONG_CALL, onto: 0, replay: 0, resolve: 0 } satisfies OptionNames<SyncOptions>,
  land: LAND,
  logs: { ...BY_NAME, signal: 0, follow: 0, onOutput: 0 } satisfies OptionNames<LogsOptions>,
  wait: { ...REPO, signal: 0 },
  stop: { ...BY_NAME, ...LONG_CALL },
  checkpoint: { ...REPO, ...CHECKPOINT },
  listCheckpoints: REPO,
  listPublished: {
    ...REPO,
    ...LONG_CALL,
    remote: 0,
    branch: 0,
    fetchTimeout: 0,
  } satisfies OptionNames<ListPublishedOptions>,
  restore: { ...BY_NAME, ...RESTORE },
  whoami: REPO,
  init: REPO,
  withLock: { ...LONG_CALL, wait: 0, command: 0 } satisfies OptionNames<LockOptions>,
  warm: { ...REPO, ...LONG_CALL, count: 0 } satisfies OptionNames<WarmOptions>,
  listInstalls: { ...REPO, all: 0 },
  listSpares: { ...REPO, all: 0 },
  diffStat: REPO,
};

export type Method = keyof typeof METHODS;

export function takesDryRun(method: Method): boolean {
  return 'dryRun' in METHODS[method];
}

/** Logs a warning for each option that the method does not have, and returns them for a result that has `warnings`. */
export function warnOfUnknownOptions({ logger }: Context, method: Method, options: object): string[] {
  const warnings = describeUnknownOptions(method, options, METHODS[method]);
  for (const warning of warnings) logger.warn({ method }, warning);
  return warnings;
}
