import type { HooksChanged } from '@coppice/claude';
import { Argument } from 'commander';
import type { CommandSpec } from '../invocation/invocation.ts';
import { note, shortPath } from '../terminal/print.ts';

export const claude: CommandSpec<{ user?: boolean }> = {
  name: 'claude',
  summary: 'have Claude Code get its worktrees from Coppice',
  description:
    "Adds hooks to Claude Code's settings, or takes them out. With them, `claude --worktree NAME` and isolated subagents get Coppice's worktrees.",
  define: (command) =>
    command
      .addArgument(new Argument('<action>', 'what to do with the hooks').choices(['install', 'uninstall']))
      .option('--user', "change your settings for all projects, not this project's local ones"),
  examples: ['coppice claude install', 'coppice claude install --user', 'coppice claude uninstall'],
  async handle({ repo }, { user }, [action]) {
    const { install, uninstall } = await import('@coppice/claude');
    const result = await (action === 'install' ? install : uninstall)({ repo, user });
    const print = (): void => (action === 'install' ? printInstalled(result) : printUninstalled(result));
    return { document: result, warnings: result.warnings, print };
  },
};

function printInstalled({ path, changed }: HooksChanged): void {
  note(`${changed ? 'added the hooks to' : 'the hooks are already in'} ${shortPath(path)}`);
  note('`claude --worktree NAME` now works on the branch worktree-NAME, and `coppice status` shows it');
}

function printUninstalled({ path, changed }: HooksChanged): void {
  note(`${changed ? 'took the hooks out of' : 'there are no hooks of Coppice in'} ${shortPath(path)}`);
}
