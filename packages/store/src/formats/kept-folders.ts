import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

const schema = z.object({
  /** The id of the worktree that is gone. */
  id: text,
  folder: text,
  tmpDir: text,
  /** Where the survivors' PIDs have a meaning. */
  machine: z.object({ host: text, boot: text, pidSpace: text }),
  survivors: z.array(z.object({ pid: z.int(), started: z.nullable(text) })),
  since: text,
});

export type KeptFolders = z.infer<typeof schema>;

export const KEPT_FORMAT: RecordFormat<KeptFolders> = { version: 1, schema };
