import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';
import type { EndedRun } from '../types/background.ts';

const text = z.string();
const result = <T>() => z.custom<T>((value) => typeof value === 'object');

const backgroundRun = z.object({
  branch: text,
  runId: text,
  startedAt: text,
  /** The run's own process, which alone writes this record. */
  process: z.object({ pid: z.int(), started: z.nullable(text) }),
  machine: z.object({ host: text, boot: text, pidSpace: text }),
  /** The time of the latest write, which is the heartbeat for those who cannot look the process up. */
  seenAt: text,
  lastLine: z.nullable(text),
  ending: z.optional(
    z.object({
      exitCode: z.int(),
      outcome: result<EndedRun['outcome']>(),
      released: result<EndedRun['released']>(),
      error: result<EndedRun['error']>(),
    }),
  ),
});

export type BackgroundRecord = z.infer<typeof backgroundRun>;

export const BACKGROUND_FORMAT: RecordFormat<BackgroundRecord> = { version: 1, schema: backgroundRun };
