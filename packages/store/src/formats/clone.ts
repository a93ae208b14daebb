import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

export const CLONE_FORMAT: RecordFormat<{ commonDir: string }> = {
  version: 1,
  schema: z.object({ commonDir: z.string() }),
};
