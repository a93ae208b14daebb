// A run that is published on a remote has one ref there, its fence. The ref's commit has the run's latest checkpoint as
// its parent, and says in the last line of its message who holds the run.
import { attempt, type RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const TRAILER = 'Coppice-Run';
export const FENCE_FORMAT = 1;

const text = z.string();
const id = z.string().check(z.regex(/^[0-9a-z]{10}$/));

const fence = z.object({
  version: z.literal(FENCE_FORMAT),
  branch: text,
  /** New with each claim and each take-over. */
  holder: id,
  /** New with each push, so that the ref never has the same value twice. */
  nonce: id,
  runId: id,
  /** The checkpoint's number in the clone that took it. */
  number: z.int().check(z.positive(), z.maximum(1e9)),
  /** That clone's name for the remote. The checkpoint's target may be one of its remote-tracking branches. */
  remote: z.nullable(text),
});

export type FenceNote = z.infer<typeof fence>;

export function formatFenceNote(note: Omit<FenceNote, 'version'>): string {
  return `Run on ${note.branch}\n\n${TRAILER}: ${JSON.stringify({ version: FENCE_FORMAT, ...note })}\n`;
}

/** Undefined for a commit that is no fence, or one of a later version. */
export function parseFenceNote(message: string): FenceNote | undefined {
  const line = message.trimEnd().split('\n').at(-1) ?? '';
  if (!line.startsWith(`${TRAILER}: `)) return undefined;
  return fence.safeParse(attempt(() => JSON.parse(line.slice(TRAILER.length + 2)))).data;
}

const published = z.object({
  branch: text,
  /** A remote's name, when the run was published or taken over. */
  remote: text,
  /** A digest of its push URL, which finds it under another name. */
  address: z.optional(text),
  holder: text,
  /** The last value that the fence is known to have had from this clone. Null until the first push is answered. */
  commit: z.nullable(text),
  /** The values that were sent since, any of which may have arrived. */
  sent: z.array(text),
  /** The local checkpoint that `commit` has. It does not expire, so the remote never has the only copy. */
  checkpoint: z.nullable(text),
  /** The deletions of the fence that were sent and not answered, each with the branch that was to move with it. */
  endings: z.array(z.nullable(z.object({ branch: text, commit: text }))),
  /** The remote showed that the run was taken over or ended. This is for display: each push asks the remote again. */
  lost: z.optional(z.boolean()),
});

/** This clone's claim to a branch's fence. It outlives a take-over, since it is what keeps the late work from being pushed. */
export type PublishedRecord = z.infer<typeof published>;

export const PUBLISHED_FORMAT: RecordFormat<PublishedRecord> = { version: 1, schema: published };
