import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const schema = z.object({
  createdAt: z.string(),
  commonDir: z.string(),
  branch: z.string(),
  files: z.array(z.string()),
});

/** Stands as `trash.json` beside the `files` folder of each entry in the trash. */
export const TRASH_FORMAT: RecordFormat<z.infer<typeof schema>> = { version: 1, schema };
