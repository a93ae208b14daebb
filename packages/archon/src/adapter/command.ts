/** What the adapter gives as its holder's command, and so how the records of its worktrees are known. */
export const ADAPTER_COMMAND = "Archon's provider";
