import { invalidArgument } from '@coppice/core';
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

/** Returns commander's parser for a flag whose value is a whole number. */
export function wholeNumber(flag: string, hint: string): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text)) return Number(text);
    throw invalidArgument(`${flag} must be a number, not "${text}".`, hint);
  };
}

/** Commander's parser for a flag that can be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
