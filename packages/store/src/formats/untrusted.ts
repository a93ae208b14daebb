import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

/** One for each branch that has a pull request's code. It outlives the worktree, however that ends. */
export const UNTRUSTED_FORMAT: RecordFormat<{ branch: string }> = {
  version: 1,
  schema: z.object({ branch: z.string() }),
};
