// The git directory of a sandboxed run.
import type { Mount } from '@coppice/sandbox';
import type { Found } from '@coppice/store';

export interface SandboxGit {
  mounts: Mount[];
  /** For each command. */
  env: Record<string, string>;
  /** Folders that git must be able to read, even in /tmp. */
  reads: string[];
}

/** Called before each command. The mounts count only when the sandbox starts. */
export async function enterGit({ clone }: Found): Promise<SandboxGit> {
  return { mounts: [{ source: clone.commonDir, target: clone.commonDir, writable: false }], env: {}, reads: [] };
}

/** Called after each command, and once the sandbox has been stopped. */
export async function collectGit(_found: Found): Promise<void> {}
