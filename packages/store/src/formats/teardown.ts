import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const schema = z.object({
  commands: z.array(z.union([z.string(), z.array(z.string())])),
  variables: z.record(z.string(), z.string()),
});

export const TEARDOWN_FORMAT: RecordFormat<z.infer<typeof schema>> = { version: 1, schema };
