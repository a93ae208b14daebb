import { randomId } from '@coppice/core';

/** The program that an adapter serves. */
export interface Client {
  /** Marks its leases and the records of its worktrees. */
  name: string;
  /** What a user is shown as the holder's command. */
  command: string;
  /** Whether a worktree that the client made on this branch holds code that anyone may have written. */
  isUntrusted?(branch: string): boolean;
}

/** For a worktree's record or a holder. The first release wrote no `client`, and only the command told. */
export function isFromClient(subject: { client?: string | undefined; command: string }, client: Client): boolean {
  return subject.client === undefined ? subject.command === client.command : subject.client === client.name;
}

export function leaseRequestFor({ name, command }: Client): { runId: string; command: string; client: string } {
  return { runId: randomId(), command, client: name };
}
