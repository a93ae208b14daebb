import type { Client } from '@coppice/provider/adapter';

/** The commands are also how the first version marked its leases and records, so they cannot change. */
export const ARCHON: Client = {
  name: 'archon',
  command: "Archon's provider",
  isUntrusted: (branch) => /^(archon\/)?pr-\d+-review$/.test(branch),
};

/** Holds a worktree only while it sees a step working there. */
export const ARCHON_SERVER: Client = { name: 'archon-server', command: "Archon's server" };

/** If this is in Archon's own environment, Archon keeps its runs in that database. A run's value is the project's. */
export const DATABASE_VARIABLE = 'DATABASE_URL';
