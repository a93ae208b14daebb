// The small formats. table.ts says where each is stored.
import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';
import type { OverlappingRun } from '../types/runtime.ts';
import type { RunSettings, ScriptCommand } from '../types/settings.ts';

const text = z.string();
const names = z.optional(z.array(text));

/** Lets `--all` find a clone. */
export const CLONE_FORMAT: RecordFormat<{ commonDir: string }> = { version: 1, schema: z.object({ commonDir: text }) };

/** Marks a branch that has a pull request's code. It outlives the worktree, however that ends. */
export const UNTRUSTED_FORMAT: RecordFormat<{ branch: string }> = { version: 1, schema: z.object({ branch: text }) };

/** Another run that was live at the same time. Each is one line of its file. */
export const OVERLAP_FORMAT: RecordFormat<OverlappingRun> = {
  version: 1,
  schema: z.object({ runId: text, branch: text, command: text }),
};

export const TEARDOWN_FORMAT: RecordFormat<{ commands: ScriptCommand[]; variables: Record<string, string> }> = {
  version: 1,
  schema: z.object({ commands: z.array(z.union([text, z.array(text)])), variables: z.record(text, text) }),
};

export const TRASH_FORMAT: RecordFormat<{ createdAt: string; commonDir: string; branch: string; files: string[] }> = {
  version: 1,
  schema: z.object({ createdAt: text, commonDir: text, branch: text, files: z.array(text) }),
};

/** The options of the last run, which an adoption repeats. */
export const RUN_OPTIONS_FORMAT: RecordFormat<RunSettings> = {
  version: 1,
  schema: z.object({
    ports: names,
    env: z.optional(z.record(text, z.union([text, z.number(), z.boolean()]))),
    privateHome: z.optional(z.boolean()),
    shareHome: names,
    deny: names,
    allow: names,
    pin: z.optional(z.record(text, text)),
  }),
};
