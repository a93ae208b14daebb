import { hasCode, printable } from '@coppice/core';
import { Argument, type Command } from 'commander';
import { type Completion, complete } from '../completion/candidates.ts';
import { SCRIPTS } from '../completion/scripts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';

export const completion: CommandSpec<object> = {
  name: 'completion',
  summary: 'print the completion script for bash, zsh or fish',
  description: "Prints a script that completes commands, flags and branches. Load it in your shell's start-up file.",
  define: (command) => command.addArgument(new Argument('<shell>', 'the shell').choices(Object.keys(SCRIPTS))),
  examples: [
    'eval "$(coppice completion bash)"    # in ~/.bashrc',
    'eval "$(coppice completion zsh)"     # in ~/.zshrc',
    'coppice completion fish | source     # in ~/.config/fish/config.fish',
  ],
  async handle(_invocation, _flags, [shell = '']) {
    const script = SCRIPTS[shell] ?? '';
    return { document: { shell, script }, print: () => void process.stdout.write(script) };
  },
};

/** Answers the scripts. `words` are those after `coppice`, up to the cursor. */
export async function printCandidates(program: Command, words: readonly string[]): Promise<void> {
  const found = await complete(program, words, async (repo) => {
    const { WorktreeProvider } = await import('@coppice/provider');
    return new WorktreeProvider().listBranches({ repo }).catch((error: unknown) => {
      if (hasCode(error, 'NOT_A_REPOSITORY')) return [];
      throw error;
    });
  });
  process.stdout.write(`${toLines(found).join('\n')}\n`);
}

function toLines(found: Completion): string[] {
  if (typeof found === 'string') return [found];
  const safe = found.filter(({ word }) => printable(word) === word);
  return ['words', ...safe.map(({ word, description }) => (description ? `${word}\t${description}` : word))];
}
