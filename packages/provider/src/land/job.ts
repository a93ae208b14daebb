import { join } from 'node:path';
import { ignoreCodes, readRecord, removeFile, writeRecord } from '@coppice/core';
import type { Committer, Git, GitConfig } from '@coppice/git';
import {
  type Clone,
  type Config,
  type Duration,
  type Landing,
  type LandingRecord,
  type LandOptions,
  type ScriptCommand,
  type SkippedBranch,
  type Source,
  STORED,
  storedFile,
} from '@coppice/store';

/** What it takes to move a target and remove its branches, which is also all that finishing a landing takes. */
export interface Mover {
  clone: Clone;
  /** The checkout that the call was made in. */
  source: Pick<Source, 'top' | 'subfolder'>;
  record: LandingRecord;
  warnings: string[];
}

/** One call of `land()`. */
export interface LandJob extends Mover {
  source: Source;
  options: LandOptions;
  /** Can be cancelled. In a dry run its objects go to `scratch`. */
  git: Git;
  gitConfig: GitConfig;
  config: Config;
  committer: Committer;
  check: ScriptCommand[];
  checkTimeout: Duration;
  /** The checkout that a check's run starts from. */
  checkSource: string;
  scratch: string;
  result: Landing;
}

/** Why some branches cannot land. */
export type Obstacle = Pick<SkippedBranch, 'reason' | 'message'> &
  Partial<Pick<SkippedBranch, 'files' | 'log' | 'output'>> & {
    /** The way out, where it does not follow from the reason. */
    hint?: string;
  };

/** `again` means that the target or its checkout changed meanwhile, and that nothing was done. */
export type Advance = 'done' | 'again' | Obstacle;

/** A move of a local branch. `from` is null if that does not exist yet. */
export type TargetMove = NonNullable<LandingRecord['move']>;

export function landingFolder({ store }: Pick<Clone, 'store'>): string {
  return join(store, 'landing');
}

export function landingFile({ store }: Pick<Clone, 'store'>): string {
  return storedFile(STORED.landing, store);
}

/** A damaged record counts as none: its branches are still there, and can be landed again. */
export function readLanding(clone: Clone): LandingRecord | undefined {
  return ignoreCodes(['RECORD_UNREADABLE'], () => readRecord(landingFile(clone), STORED.landing));
}

export function saveLanding(mover: Mover, change: Partial<LandingRecord>): void {
  const record = { ...mover.record, ...change };
  if (record.move || record.branches.length > 0) writeRecord(landingFile(mover.clone), STORED.landing, record);
  else removeFile(landingFile(mover.clone));
  mover.record = record;
}
