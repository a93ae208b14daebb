/** The keys of `.coppice.yaml`. Patterns have gitignore syntax. */
export interface Settings {
  replay?: {
    /** Uncommitted changes that are left out of the baseline. */
    exclude?: string[];
    /** The most untracked files that are replayed. Default: 10,000. */
    maxFiles?: number;
    /** The most bytes of untracked files that are replayed. Default: 512 MiB. */
    maxBytes?: number;
  };
  /** Untracked paths that belong to the engine, besides `.agent_context/` and `.multica/`. */
  sidecars?: string[];
  /** Ignored paths that are deleted with a worktree and not kept in the trash, besides the well-known ones. */
  caches?: string[];
  /** `local` (the default) uses only the source's objects, `fetch` clones the rest, `none` leaves all empty. */
  submodules?: 'local' | 'fetch' | 'none';
}
