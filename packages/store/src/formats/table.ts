// Every stored JSON format. docs/safety.md describes them for users.
//
// The plain-text notes have no version. In a registration they are `coppice-id`, `coppice-parent`, `coppice-config`,
// `coppice-files-*`, `coppice-install-stamps` and `coppice-index` (a git index); in a submodule's repository, `coppice-home`; in the store,
// `endings`, `monitor`, `monitored-index`, `monitored-folder` and `hinted-at-init`; in a run's folder, `own-writes`. Only `coppice-id` is needed, to prove ownership, and doctor can write it again.
// A checkpoint is a commit, and checkpoint.ts has the format of its message.

import { join } from 'node:path';
import type { RecordFormat } from '@coppice/core';
import { CLAIM_FORMAT } from '@coppice/lease';
import * as z from 'zod/mini';
import { sandboxSchema } from '../config/schema.ts';
import type { OverlappingRun } from '../types/create.ts';
import type { RunSettings, ScriptCommand } from '../types/settings.ts';
import { BACKGROUND_FORMAT } from './background.ts';
import { APPLIED_FORMAT, DELIVERY_FORMAT, EQUIPMENT_FORMAT, KEPT_FORMAT, WORKTREE_FORMAT } from './branch.ts';
import { ORIGIN_FORMAT, SNAPSHOT_CACHE_FORMAT, SPARE_FORMAT } from './caches.ts';
import { DEPENDENCIES_FORMAT, INSTALL_FORMAT, INSTALLED_FORMAT } from './installs.ts';
import { LANDING_FORMAT } from './landing.ts';
import { PRIVATE_GIT_FORMAT } from './private-git.ts';
import { PUBLISHED_FORMAT } from './published.ts';
import { HANDLE_FORMAT, KEY_FORMAT, OUTCOMES_FORMAT } from './retries.ts';
import { RUN_START_FORMAT } from './run-start.ts';

const text = z.string();
const names = z.optional(z.array(text));

/** Lets `--all` find a clone. */
const CLONE_FORMAT: RecordFormat<{ commonDir: string }> = { version: 1, schema: z.object({ commonDir: text }) };

/** Marks a branch that has a pull request's code. It outlives the worktree, however that ends. */
const UNTRUSTED_FORMAT: RecordFormat<{ branch: string }> = { version: 1, schema: z.object({ branch: text }) };

/** Another run that was live at the same time. Each is one line of its file. */
const OVERLAP_FORMAT: RecordFormat<OverlappingRun> = {
  version: 1,
  schema: z.object({ runId: text, branch: text, command: text }),
};

const TEARDOWN_FORMAT: RecordFormat<{ commands: ScriptCommand[]; variables: Record<string, string> }> = {
  version: 1,
  schema: z.object({ commands: z.array(z.union([text, z.array(text)])), variables: z.record(text, text) }),
};

/** The variables that Coppice set for the latest run. */
const VARIABLES_FORMAT: RecordFormat<{ runId: string; variables: Record<string, string> }> = {
  version: 1,
  schema: z.object({ runId: text, variables: z.record(text, text) }),
};

const TRASH_FORMAT: RecordFormat<{ createdAt: string; commonDir: string; branch: string; files: string[] }> = {
  version: 1,
  schema: z.object({ createdAt: text, commonDir: text, branch: text, files: z.array(text) }),
};

/** The options of the last run, which an adoption repeats. */
const RUN_OPTIONS_FORMAT: RecordFormat<RunSettings> = {
  version: 1,
  schema: z.object({
    ports: names,
    env: z.optional(z.record(text, z.union([text, z.number(), z.boolean()]))),
    privateHome: z.optional(z.boolean()),
    shareHome: names,
    deny: names,
    allow: names,
    pin: z.optional(z.record(text, text)),
    sandbox: z.optional(z.union([z.boolean(), sandboxSchema])),
  }),
};

/** `equipment` is the `folder` of an equipment record, and `run` is the latest run's folder in that. */
export type StoredIn = 'store' | 'registration' | 'home' | 'equipment' | 'run' | 'spare' | 'install' | 'log' | 'trash';

export interface StoredFormat<T = unknown> extends RecordFormat<T> {
  place: StoredIn;
  /** Its path there. `*` stands for a key. */
  file: string;
  /** Set if it is disposable: what follows when it is deleted, as the end of a sentence for users. */
  ifDeleted: string | undefined;
}

export const STORED = {
  worktree: stored(WORKTREE_FORMAT, 'store', 'worktrees/*.json'),
  delivery: stored(DELIVERY_FORMAT, 'store', 'delivered/*.json'),
  untrusted: stored(UNTRUSTED_FORMAT, 'store', 'untrusted/*.json'),
  published: stored(PUBLISHED_FORMAT, 'store', 'published/*.json'),
  lease: stored(CLAIM_FORMAT, 'store', 'leases/*/*/*.json'),
  clone: stored(CLONE_FORMAT, 'home', 'clones/*.json'),
  kept: stored(KEPT_FORMAT, 'home', 'kept/*.json'),
  equipment: stored(EQUIPMENT_FORMAT, 'store', 'equipment/*.json', "its run's teardown is then skipped."),
  privateGit: stored(PRIVATE_GIT_FORMAT, 'store', 'private-git/*/state.json'),
  landing: stored(LANDING_FORMAT, 'store', 'landing.json', 'a landing that was cut off is then not finished.'),
  snapshotCache: stored(SNAPSHOT_CACHE_FORMAT, 'store', 'snapshot.json', 'the next create writes it anew.'),
  origin: stored(ORIGIN_FORMAT, 'registration', 'coppice-origin.json', 'its worktree then does not become a spare.'),
  applied: stored(
    APPLIED_FORMAT,
    'registration',
    'coppice-applied.json',
    'the next apply then merges all of the work.',
  ),
  teardown: stored(TEARDOWN_FORMAT, 'equipment', 'teardown.json', "its run's teardown is then skipped."),
  options: stored(RUN_OPTIONS_FORMAT, 'equipment', 'options.json', 'the next run then starts without those options.'),
  variables: stored(VARIABLES_FORMAT, 'equipment', 'variables.json', '`coppice exec` then reads the settings anew.'),
  handle: stored(HANDLE_FORMAT, 'equipment', 'handle.json', 'an attached handle then lacks what the create reported.'),
  key: stored(KEY_FORMAT, 'store', 'keys/*.json', 'a create with its key then starts a new run.'),
  outcomes: stored(OUTCOMES_FORMAT, 'store', 'outcomes/*.json', 'an ending of its run can then not be repeated.'),
  overlap: stored(OVERLAP_FORMAT, 'run', 'overlaps.jsonl', 'its run then reports no overlapping runs.'),
  runStart: stored(RUN_START_FORMAT, 'run', 'start.json', 'its run then reports no changes outside its worktree.'),
  spare: stored(SPARE_FORMAT, 'spare', 'spare.json', 'its spare is then not used.'),
  dependencies: stored(
    DEPENDENCIES_FORMAT,
    'spare',
    'dependencies.json',
    'its spare then gets no copy of the install.',
  ),
  install: stored(INSTALL_FORMAT, 'install', 'install.json', 'the next create installs anew.'),
  installed: stored(INSTALLED_FORMAT, 'registration', 'coppice-installed.json', 'the next run there installs anew.'),
  background: stored(BACKGROUND_FORMAT, 'log', 'background.json'),
  trash: stored(TRASH_FORMAT, 'trash', 'trash.json', 'the files beside it stay for a week.'),
};

/** `folder` is the format's place. */
export function storedFile({ file }: Pick<StoredFormat, 'file'>, folder: string, key = ''): string {
  return join(folder, file.split('*').join(key));
}

function stored<T>(format: RecordFormat<T>, place: StoredIn, file: string, ifDeleted?: string): StoredFormat<T> {
  return { ...format, place, file, ifDeleted };
}
