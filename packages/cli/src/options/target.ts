import type { Command } from 'commander';

/** The flags of every command that ends a worktree by name. */
export interface TargetFlags {
  runId?: string;
}

export function addTarget(command: Command): Command {
  return command
    .argument('<branch or path>', 'the worktree')
    .option('--run-id <id>', 'the run that holds it; needed if a process does');
}
