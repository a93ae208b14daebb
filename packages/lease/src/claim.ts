import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const processId = z.object({ pid: z.int().check(z.positive()), started: z.nullable(z.string()) });

const schema = z.object({
  runId: z.string(),
  /** A label for people: the holder's command line, or a short lock's purpose. */
  command: z.string(),
  /** The integration that holds the lease, such as Archon's adapter. The first version said this only in `command`. */
  client: z.optional(z.string()),
  /** In a follower: the slot whose holder it follows. */
  leader: z.optional(z.string()),
  since: z.string(),
  machine: z.object({ host: z.string(), boot: z.string(), pidSpace: z.string() }),
  /** The holder's process. Null for a lease that is held without one. */
  owner: z.nullable(processId),
  /** The process that handed the lease over, until it lets go. It has a handle, but does not keep the lease live. */
  handedOverBy: z.optional(processId),
  /** Whether it has a heartbeat. False once the lease was handed over, since the owner is then not Coppice. */
  beats: z.boolean(),
  expiresAt: z.nullable(z.string()),
  /** How long the lease was given for, which a renewal repeats. */
  ttlMs: z.optional(z.number()),
  /** Set while the holder ends a run, so that a caller who repeats that ending can wait for it. */
  ending: z.optional(z.object({ runId: z.string(), by: z.string() })),
  /** The owner has let go, and left the lease to the run's commands and its other holders. */
  left: z.optional(z.boolean()),
  /** Held for a moment, for housekeeping. Others wait up to 60 seconds for it, even without --wait. */
  brief: z.boolean(),
  /** The processes of the run's commands, which keep the lease live after its owner has died. */
  commands: z.array(processId),
  /** Set while a command is being started and has no PID yet: a `NAME=value` pair in its environment. */
  starting: z.nullable(z.string()),
  /** Process groups that work for the owner, such as a checkout. A successor ends them. */
  workers: z.array(processId),
});

/** What a holder writes into a lease. */
export type HolderRecord = z.infer<typeof schema>;

export const CLAIM_FORMAT: RecordFormat<HolderRecord> = { version: 1, schema };
