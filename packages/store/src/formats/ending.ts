import * as z from 'zod/mini';

const ending = z.object({
  at: z.number(),
  worktreeId: z.string(),
  /** The tree that it ended with, and the files that it wrote to. Without them, it may have built anything. */
  files: z.optional(z.object({ tree: z.string(), written: z.array(z.string()) })),
});

/** A line of a clone's `endings`. */
export type EndingNote = z.infer<typeof ending>;

export function parseEndingNote(line: string): EndingNote | undefined {
  try {
    return ending.safeParse(JSON.parse(line)).data;
  } catch {
    // Only a syntax error is possible here, from a write that was cut off.
    return undefined;
  }
}
