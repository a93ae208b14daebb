import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';
import type { RunSettings } from '../types/settings.ts';

const names = z.optional(z.array(z.string()));

const schema = z.object({
  ports: names,
  env: z.optional(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))),
  privateHome: z.optional(z.boolean()),
  shareHome: names,
  deny: names,
  allow: names,
  pin: z.optional(z.record(z.string(), z.string())),
});

export const RUN_OPTIONS_FORMAT: RecordFormat<RunSettings> = { version: 1, schema };
